"""Reads and checks the rows of a training file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from report import InputError

Message = dict[str, str]

ROLES = ("system", "user", "assistant")
SHAPES = 'A row is {"messages": [...]} or {"prompt": ..., "chosen": ..., "rejected": ...}.'


@dataclass(frozen=True)
class Chat:
    messages: list[Message]


@dataclass(frozen=True)
class Ranking:
    prompt: list[Message]
    chosen: Message
    rejected: Message


Row = Chat | Ranking


def _messages(row: dict[str, Any], field: str, role_of_text: str | None = None) -> list[Message]:
    if field not in row:
        raise ValueError(f'"{field}" is missing')
    value = row[field]
    if role_of_text and isinstance(value, str):
        return [{"role": role_of_text, "content": value}]
    if not isinstance(value, list) or not value:
        raise ValueError(f'"{field}" must be a list of one or more messages')
    for number, message in enumerate(value, 1):
        if not isinstance(message, dict) or message.get("role") not in ROLES:
            raise ValueError(f'message {number} of "{field}" needs a "role" of system, user or assistant')
        if not isinstance(message.get("content"), str):
            raise ValueError(f'message {number} of "{field}" needs text as its "content"')
    return [{"role": message["role"], "content": message["content"]} for message in value]


def _reply(row: dict[str, Any], field: str) -> Message:
    reply, *more = _messages(row, field, "assistant")
    if more or reply["role"] != "assistant":
        raise ValueError(f'"{field}" must be one assistant message')
    return reply


def parse_row(row: object) -> Row:
    if not isinstance(row, dict):
        raise ValueError("the row is not a JSON object")
    if "chosen" in row or "rejected" in row:
        ranking = Ranking(_messages(row, "prompt", "user"), _reply(row, "chosen"), _reply(row, "rejected"))
        if ranking.chosen == ranking.rejected:
            raise ValueError('"chosen" and "rejected" are the same')
        return ranking
    messages = _messages(row, "messages")
    roles = [message["role"] for message in messages]
    if "assistant" not in roles:
        raise ValueError("there is no assistant message to learn from")
    if roles[0] == "assistant":
        raise ValueError("the first message is the assistant's, so it has no prompt")
    return Chat(messages)


def read_rows(path: Path) -> dict[int, Row]:
    """The rows by their line numbers."""
    rows: dict[int, Row] = {}
    for line, data in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if text := data.decode("utf-8-sig").strip():
                row = json.loads(text)
                json.dumps(row, ensure_ascii=False).encode()  # JSON can spell half a surrogate pair
                rows[line] = parse_row(row)
        except UnicodeError as error:
            raise InputError("the text is not UTF-8", file=path, line=line) from error
        except json.JSONDecodeError as error:
            problem = f"this is not JSON ({error.msg}, column {error.colno})"
            raise InputError(problem, "Write one JSON object a line.", file=path, line=line) from error
        except ValueError as error:
            raise InputError(str(error), SHAPES, file=path, line=line) from error
    if not rows:
        raise InputError("there are no rows to train on", SHAPES, file=path)
    return rows
