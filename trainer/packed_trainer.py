"""TRL's trainer, on batches that are already planned and with a loss that also ranks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import PeftModel
from transformers import PreTrainedTokenizerBase, PrinterCallback
from trl.trainer.sft_config import SFTConfig
from trl.trainer.sft_trainer import SFTTrainer

from adapter import save_adapter
from examples import Example
from loss import losses_of
from packing import pack
from settings import Settings

WARM_UP = 0.05


def _has_fast_bf16() -> bool:
    """In hardware it doubles the speed, and emulated it is slower than F32."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def training_arguments(settings: Settings, checkpoints: Path) -> SFTConfig:
    return SFTConfig(
        output_dir=str(checkpoints),
        learning_rate=settings.rate,
        lr_scheduler_type="linear",
        warmup_steps=WARM_UP if settings.warm_up is None else settings.warm_up,
        seed=settings.seed,
        use_cpu=not (torch.cuda.is_available() or torch.backends.mps.is_available()),
        bf16=_has_fast_bf16(),
        activation_checkpointing=False,
        ddp_find_unused_parameters=False,
        # The data set is the plan: one item a batch, every epoch in order.
        num_train_epochs=1,
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        dataset_kwargs={"skip_prepare_dataset": True},
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        save_strategy="no",
        save_total_limit=1,
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
    )


class PackedTrainer(SFTTrainer):
    def __init__(
        self,
        model: PeftModel,
        args: SFTConfig,
        settings: Settings,
        tokenizer: PreTrainedTokenizerBase,
        examples: Sequence[Example],
        batches: list[list[int]],
    ) -> None:
        super().__init__(
            model=model,
            args=args,
            processing_class=tokenizer,
            train_dataset=Dataset.from_dict({"indices": batches}),
            data_collator=lambda items: dict(pack([examples[index] for index in items[0]["indices"]])),
        )
        self.remove_callback(PrinterCallback)
        self.tuned = model
        self.settings = settings
        self.loss_parts: dict[str, float] = {}

    def compute_loss(self, model: torch.nn.Module, inputs: Any, *_: Any, **__: Any) -> torch.Tensor:
        losses = losses_of(model, inputs)
        parts = {"reply_loss": losses.replies, "ranking_loss": losses.rankings}
        self.loss_parts = {name: round(part.mean().item(), 4) for name, part in parts.items() if len(part)}
        return losses.mean()

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        super().log({**logs, **self.loss_parts}, start_time)

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """A checkpoint is itself an adapter that can be run."""
        if self.args.should_save and output_dir:
            save_adapter(self.tuned, Path(output_dir), self.settings, torch.float32)
        self.accelerator.wait_for_everyone()

    def create_model_card(self, *_: Any, **__: Any) -> None:
        """TRL would write one with each checkpoint."""
