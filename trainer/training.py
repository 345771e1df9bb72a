"""One training, from checked rows to a saved adapter."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

import torch
import transformers
from trl.trainer.sft_config import SFTConfig

from adapter import add_adapter, save_adapter
from base_model import context_of, count_parameters, load_config, load_encoder, load_weights
from callbacks import Checkpoints, Progress
from examples import Example, check_lengths, encode_rows
from memory import USE_LESS, check_memory, free_bytes, keep_freed_memory, step_bytes
from output import Output
from packed_trainer import PackedTrainer, training_arguments
from report import Failure, emit
from rows import Row
from schedule import plan_batches
from settings import Settings


@dataclass(frozen=True)
class Plan:
    args: SFTConfig
    dtype: torch.dtype
    tokenizer: transformers.PreTrainedTokenizerBase
    examples: list[Example]
    batches: list[list[int]]
    step_tokens: list[int]


def prepare(settings: Settings, rows: dict[int, Row], output: Output) -> Plan:
    """Plans the steps, and makes every check that needs no weights."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = load_config(settings)
    encoder = load_encoder(settings)
    by_line = encode_rows(rows, encoder, settings.data)
    check_lengths(by_line, settings.data, context_of(config), settings.max_length)
    examples = list(by_line.values())

    args = training_arguments(settings, output.checkpoints)
    devices = args.world_size
    batches = plan_batches(
        [1 if settings.batch_rows else len(example.tokens) for example in examples],
        batch_tokens=settings.batch_rows or settings.batch_tokens,
        epochs=settings.epochs,
        max_steps=settings.max_steps,
        devices=devices,
        seed=settings.seed,
    )
    tokens = [sum(len(examples[index].tokens) for index in batch) for batch in batches]
    reply_tokens = [sum(len(reply) for index in batch for reply in examples[index].replies) for batch in batches]

    dtype = torch.bfloat16 if args.bf16 else torch.float32
    layers = min(settings.top_layers or config.num_hidden_layers, config.num_hidden_layers)
    weights = count_parameters(config) * dtype.itemsize
    check_memory(weights + step_bytes(config, layers, max(tokens), max(reply_tokens), dtype), free_bytes(args.device))
    step_tokens = [sum(tokens[at : at + devices]) for at in range(0, len(batches), devices)]
    return Plan(args, dtype, encoder.tokenizer, examples, batches, step_tokens)


def _loss_summary(history: list[dict[str, float]]) -> dict[str, float]:
    """Single steps are noisy, so each end is a mean over a tenth of the training."""
    losses = [entry["loss"] for entry in history if "loss" in entry]
    count = max(1, len(losses) // 10)
    return {"first": round(fmean(losses[:count]), 4), "last": round(fmean(losses[-count:]), 4)}


def train(settings: Settings, plan: Plan, output: Output) -> dict[str, Any]:
    """Raises KeyboardInterrupt once a signal has stopped it and its checkpoint is saved."""
    args = plan.args
    transformers.set_seed(settings.seed)
    model = add_adapter(load_weights(settings, plan.dtype, args.device), settings)
    keep_freed_memory()
    with args.main_process_first():
        if args.should_save:
            output.begin(fresh=settings.fresh)
    trainer = PackedTrainer(model, args, settings, plan.tokenizer, plan.examples, plan.batches)
    trainer.add_callback(Progress(plan.step_tokens))
    trainer.add_callback(Checkpoints(settings.checkpoint_minutes))

    checkpoint = output.last_checkpoint()
    resumed = int(checkpoint.name.rpartition("-")[2]) if checkpoint else 0
    facts = {
        "rows": len(plan.examples),
        "steps": len(plan.step_tokens),
        "tokens": sum(plan.step_tokens),
        "device": args.device.type,
        "devices": args.world_size,
    }
    emit("start", **facts, resumedFrom=resumed)
    try:
        trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    except torch.OutOfMemoryError as error:
        raise Failure("the GPU ran out of memory", USE_LESS) from error
    if trainer.state.global_step < len(plan.step_tokens):
        raise KeyboardInterrupt

    result = {**facts, "loss": _loss_summary(trainer.state.log_history)}
    if args.should_save:
        save_adapter(model, output.folder, settings, torch.float16 if settings.save_as == "f16" else torch.float32)
        output.finish(result)
    return {**result, "resumedFrom": resumed}
