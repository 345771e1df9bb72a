"""The paper's transformer in stock PyTorch: the baseline of standoff.js, and an independent check of our gradients.

Reads one request as JSON on standard input, and prints one JSON value.
"""

import json
import sys
import time
from typing import Any

import torch
from torch import Tensor, nn

TARGETS = {"myDecision": (1, 5), "opponentDecision": (5, 6), "myBelief": (10, 6), "opponentBelief": (10, 6)}


class Transformer(nn.Module):
    def __init__(self, dropout: float) -> None:
        super().__init__()
        layer = nn.TransformerEncoderLayer(128, 4, 512, dropout, "gelu", batch_first=True)
        self.embed = nn.Linear(14, 128)
        self.positions = nn.Parameter(0.02 * torch.randn(5, 128))
        self.encoder = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
        self.heads = nn.ModuleDict({name: nn.Linear(128, g * c) for name, (g, c) in TARGETS.items()})
        self.mask = nn.Transformer.generate_square_subsequent_mask(5)

    def forward(self, features: Tensor, labels: dict[str, Tensor]) -> Tensor:
        last = self.encoder(self.embed(features) + self.positions, self.mask, is_causal=True)[:, -1]
        losses = [
            nn.functional.cross_entropy(self.heads[name](last).view(-1, classes), labels[name].view(-1))
            for name, (_, classes) in TARGETS.items()
        ]
        return torch.stack(losses).sum()


def by_our_names(state: dict[str, Tensor]) -> dict[str, Tensor]:
    """Views of the tensors, under the names and in the layout that mentalize uses."""
    layers = {"embed": "embed", **{name: f"heads.{name}" for name in TARGETS}}
    views = {"positions": state["positions"]}
    for index in range(2):
        ours, theirs = f"layer{index + 1}", f"encoder.layers.{index}"
        for name, module in {"out": "self_attn.out_proj", "widen": "linear1", "narrow": "linear2"}.items():
            layers[f"{ours}.{name}"] = f"{theirs}.{module}"
        for third, name in enumerate(["query", "key", "value"]):
            views[f"{ours}.{name}.weight"] = state[f"{theirs}.self_attn.in_proj_weight"].chunk(3)[third].T
            views[f"{ours}.{name}.bias"] = state[f"{theirs}.self_attn.in_proj_bias"].chunk(3)[third]
        for norm in ["norm1", "norm2"]:
            views[f"{ours}.{norm}.gain"] = state[f"{theirs}.{norm}.weight"]
            views[f"{ours}.{norm}.bias"] = state[f"{theirs}.{norm}.bias"]
    for ours, theirs in layers.items():
        views[f"{ours}.weight"] = state[f"{theirs}.weight"].T
        views[f"{ours}.bias"] = state[f"{theirs}.bias"]
    return views


def answer(request: dict[str, Any]) -> dict[str, Any]:
    """Trains on the one batch from the given weights. Gives each step's loss and time, and the first gradient."""
    torch.set_num_threads(request["threads"])
    model = Transformer(request["dropout"])
    for name, view in by_our_names(model.state_dict()).items():
        view.copy_(torch.tensor(request["weights"][name]).view(view.shape))
    features = torch.tensor(request["features"], dtype=torch.float32).view(-1, 5, 14)
    labels = {name: torch.tensor(values) for name, values in request["labels"].items()}
    optimizer = torch.optim.AdamW(model.parameters())
    losses, times, gradients = [], [], {}
    for step in range(request["steps"]):
        start = time.perf_counter()
        optimizer.zero_grad()
        loss = model(features, labels)
        loss.backward()
        optimizer.step()
        times.append(1000 * (time.perf_counter() - start))
        losses.append(loss.item())
        if step == 0:
            slopes = {name: weight.grad for name, weight in model.named_parameters() if weight.grad is not None}
            gradients = {name: view.flatten().tolist() for name, view in by_our_names(slopes).items()}
    return {"version": torch.__version__, "losses": losses, "times": times, "gradients": gradients}


if __name__ == "__main__":
    json.dump(answer(json.load(sys.stdin)), sys.stdout)
