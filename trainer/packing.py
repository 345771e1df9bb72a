"""Lays a batch's examples end to end, with no padding, and keeps them from seeing each other."""

from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

import torch
from torch import Tensor
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from examples import Example

ATTENTION = "blocks"
# Attention costs the square of a block's length, and each block costs a call.
BLOCK_TOKENS = 256


class Batch(TypedDict):
    input_ids: Tensor  # [1, tokens]
    position_ids: Tensor  # [1, tokens]
    block_masks: list[Tensor]  # each [1, 1, block, block]
    sources: Tensor  # [reply tokens]: the position that predicts each
    targets: Tensor  # [reply tokens]
    reply_lengths: list[int]
    ranked: list[bool]  # by reply; ranked replies come in pairs, the chosen one first


def _blocks(examples: Sequence[Example]) -> Iterator[list[Example]]:
    block: list[Example] = []
    for example in examples:
        if block and sum(len(each.tokens) for each in [*block, example]) > BLOCK_TOKENS:
            yield block
            block = []
        block.append(example)
    yield block


def _mask(example: Example) -> Tensor:
    mask = torch.ones(len(example.tokens), len(example.tokens), dtype=torch.bool).tril()
    if example.ranked:
        chosen, rejected = example.replies
        mask[rejected.start :, chosen.start : chosen.stop] = False
    return mask


def _positions(example: Example) -> list[int]:
    if not example.ranked:
        return list(range(len(example.tokens)))
    chosen, rejected = example.replies
    return [*range(chosen.stop), *range(chosen.start, chosen.start + len(rejected))]


def pack(examples: Sequence[Example]) -> Batch:
    tokens: list[int] = []
    sources: list[int] = []
    targets: list[int] = []
    for example in examples:
        for reply in example.replies:
            prompt_end = (example.replies[0] if example.ranked else reply).start - 1
            sources += [len(tokens) + at for at in (prompt_end, *reply[:-1])]
            targets += example.tokens[reply.start : reply.stop]
        tokens += example.tokens
    return Batch(
        input_ids=torch.tensor([tokens]),
        position_ids=torch.tensor([[at for example in examples for at in _positions(example)]]),
        block_masks=[torch.block_diag(*map(_mask, block))[None, None] for block in _blocks(examples)],
        sources=torch.tensor(sources),
        targets=torch.tensor(targets),
        reply_lengths=[len(reply) for example in examples for reply in example.replies],
        ranked=[example.ranked for example in examples for _ in example.replies],
    )


def _attend_by_block(
    module: torch.nn.Module,
    query: Tensor,  # [1, heads, tokens, head size]
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    block_masks: list[Tensor],
    **options: Any,
) -> tuple[Tensor, None]:
    """The linear layers get the whole batch at once, which is faster; only attention goes block by block."""
    sizes = [mask.shape[-1] for mask in block_masks]
    dtype = query.dtype
    if query.is_cpu:  # where BF16 attention is the slower
        query, key, value = query.float(), key.float(), value.float()
    blocks = zip(query.split(sizes, 2), key.split(sizes, 2), value.split(sizes, 2), block_masks, strict=True)
    with torch.autocast("cpu", enabled=False):
        attended = [sdpa_attention_forward(module, *block, **options)[0] for block in blocks]
    return torch.cat(attended, dim=1).to(dtype), None


AttentionInterface.register(ATTENTION, _attend_by_block)
