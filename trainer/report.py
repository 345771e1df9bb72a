"""What the runner tells its caller: one JSON object a line on standard output."""

import json
import os


class InputError(Exception):
    """Something that the user can put right."""

    def __init__(self, problem: str, fix: str | None = None, *, file: str | None = None, line: int | None = None):
        super().__init__(problem)
        self.facts = {"problem": problem, "fix": fix, "file": file, "line": line}


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def emit(event: str, **facts: object) -> None:
    if is_main_process():
        known = {name: value for name, value in facts.items() if value is not None}
        print(json.dumps({"event": event, **known}), flush=True)
