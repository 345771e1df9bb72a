"""Puts LoRA on a model, and saves it as a PEFT adapter."""

import copy
import re
import shutil
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from report import InputError
from settings import TEMPLATE, WEIGHTS, Settings

DEFAULT_RANK = 8


def _layer_of(name: str) -> int | None:
    found = re.search(r"\.(\d+)\.", name)
    return int(found[1]) if found else None


def _new_config(model: PreTrainedModel, settings: Settings) -> LoraConfig:
    linears = [name for name, module in model.named_modules() if isinstance(module, torch.nn.Linear | Conv1D)]
    targets = {name.rpartition(".")[2] for name in linears if _layer_of(name) is not None}
    rank = settings.rank or DEFAULT_RANK
    return LoraConfig(task_type="CAUSAL_LM", r=rank, lora_alpha=settings.alpha or 2 * rank, target_modules=[*targets])


def _earlier_config(folder: Path, settings: Settings) -> LoraConfig:
    config = LoraConfig.from_pretrained(str(folder))
    if not isinstance(config, LoraConfig):
        raise InputError("this is not a LoRA adapter", file=folder)
    for name, wanted, found in (("rank", settings.rank, config.r), ("alpha", settings.alpha, config.lora_alpha)):
        if wanted not in (None, found):
            raise InputError(f"its {name} is {found}, not {wanted}", f"Leave out --{name}.", file=folder)
    config.inference_mode = False
    return config


def add_adapter(model: PreTrainedModel, settings: Settings) -> PeftModel:
    layers = model.config.num_hidden_layers
    trained = set(range(layers)[-(settings.top_layers or layers) :])
    folder = settings.from_adapter
    config = _earlier_config(folder, settings) if folder else _new_config(model, settings)
    earlier = load_file(folder / WEIGHTS) if folder else {}
    adapted = trained | {layer for layer in map(_layer_of, earlier) if layer is not None}
    config.layers_to_transform = sorted(adapted) if len(adapted) < layers else None
    config.base_model_name_or_path = None
    config.lora_dropout = settings.dropout or 0.0
    tuned = get_peft_model(model, config)
    assert isinstance(tuned, PeftModel)

    if earlier:
        shapes = {name: weight.shape for name, weight in _weights_of(tuned).items()}
        if any(shapes.get(name) != weight.shape for name, weight in earlier.items()):
            raise InputError(f"this adapter does not fit {settings.model}", file=folder)
        set_peft_model_state_dict(tuned, earlier)
    # With nothing to train in the lower layers, the backward pass stops above them.
    for name, parameter in tuned.named_parameters():
        if _layer_of(name) not in trained:
            parameter.requires_grad_(False)
    return tuned


def _weights_of(model: PeftModel) -> dict[str, torch.Tensor]:
    weights: dict[str, torch.Tensor] = get_peft_model_state_dict(model, save_embedding_layers=False)
    return weights


def save_adapter(model: PeftModel, folder: Path, settings: Settings, dtype: torch.dtype) -> None:
    """PEFT's own saving adds a model card, and names the base by the folder that it was read from."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: weight.to("cpu", dtype).contiguous() for name, weight in _weights_of(model).items()}
    (folder / WEIGHTS).write_bytes(save(weights, metadata={"format": "pt"}))
    if settings.chat_template:
        shutil.copyfile(settings.chat_template, folder / TEMPLATE)
    config = copy.copy(model.peft_config["default"])
    config.base_model_name_or_path, config.revision, config.inference_mode = settings.model, settings.revision, True
    if isinstance(config, LoraConfig) and isinstance(config.target_modules, set):
        config.target_modules = sorted(config.target_modules)  # the same bytes every time
    config.save_pretrained(str(folder))
