"""What happens between steps: progress, checkpoints and stopping."""

import math
import signal
import time
from collections.abc import Sequence
from typing import Any

import torch
from accelerate.utils import reduce
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from report import Failure, emit


class Progress(TrainerCallback):
    """Reports each step, and stops a training that has diverged."""

    def __init__(self, step_tokens: Sequence[int]) -> None:
        self.step_tokens = step_tokens
        self.began = 0.0
        self.tokens_done = 0

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self.began = time.monotonic()

    def on_log(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **more: Any) -> None:
        logs = more["logs"]
        if "loss" not in logs:
            return
        if not math.isfinite(logs["loss"]):
            raise Failure(
                f"the loss is no longer a number at step {state.global_step}", "Lower --rate, and add --fresh."
            )
        self.tokens_done += self.step_tokens[state.global_step - 1]
        speed = self.tokens_done / (time.monotonic() - self.began)
        emit(
            "step",
            step=state.global_step,
            steps=state.max_steps,
            loss=round(logs["loss"], 4),
            replyLoss=logs.get("reply_loss"),
            rankingLoss=logs.get("ranking_loss"),
            tokensPerSecond=round(speed, 1),
            secondsLeft=round(sum(self.step_tokens[state.global_step :]) / speed),
        )


class Checkpoints(TrainerCallback):
    """Saves every so often. On a signal, ends the step, saves and stops."""

    def __init__(self, minutes: float) -> None:
        self.seconds = 60 * minutes
        self.saved = time.monotonic()
        self.signalled = False

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._note_signal)

    def _note_signal(self, *_: object) -> None:
        self.signalled = True

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        votes = torch.tensor([self.signalled, time.monotonic() - self.saved >= self.seconds], device=args.device)
        stop, due = reduce(votes.int(), "sum").bool().tolist()  # all processes must do the same
        control.should_save = (stop or due) and state.global_step < state.max_steps
        control.should_training_stop |= stop

    def on_save(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        self.saved = time.monotonic()
        emit("checkpoint", step=state.global_step)
