"""Trains a LoRA adapter. Exits with 0 when done, 2 for bad input and 130 when interrupted."""

import os
import signal
import sys

from output import Output, recipe_of
from report import InputError, emit
from rows import read_rows
from settings import Settings, parse_settings


def run(settings: Settings) -> None:
    rows = read_rows(settings.data)
    output = Output(settings.out, recipe_of(settings, devices=int(os.environ.get("WORLD_SIZE", "1"))))
    if not settings.fresh:
        output.check_recipe()
        if result := output.result():
            emit("done", **result, resumedFrom=result["steps"])
            return
    from training import train  # takes seconds, so it comes after the quick checks

    emit("done", **train(settings, rows, output))


def main() -> int:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # A thread that spins for long while it waits halves the speed on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(parse_settings())
    except InputError as error:
        emit("error", **error.facts)
        return 2
    except KeyboardInterrupt:
        emit("interrupted")
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
