"""What the runner tells its caller: one JSON object a line on standard output."""

import json
import os


class Failure(Exception):
    """A failure that the user can act on."""

    exit_code = 1

    def __init__(self, problem: str, fix: str | None = None, *, file: object = None, line: int | None = None):
        super().__init__(problem)
        self.facts = {"problem": problem, "fix": fix, "file": file and str(file), "line": line}


class InputError(Failure):
    """Bad usage or bad input."""

    exit_code = 2


def emit(event: str, **facts: object) -> None:
    """Of several processes only the first reports, but any may fail alone."""
    if event == "error" or os.environ.get("RANK", "0") == "0":
        known = {name: value for name, value in facts.items() if value is not None}
        print(json.dumps({"event": event, **known}) + "\n", end="", flush=True)
