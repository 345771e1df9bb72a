"""Deals the examples into steps of about the same number of tokens."""

import itertools
import random
from collections.abc import Iterator, Sequence


def _shuffled_passes(count: int, seed: int) -> Iterator[int]:
    generator = random.Random(seed)
    while True:
        yield from generator.sample(range(count), count)


def _batches(order: Iterator[int], lengths: Sequence[int], batch_tokens: int) -> Iterator[list[int]]:
    batch: list[int] = []
    tokens = 0
    for index in order:
        if batch and tokens + lengths[index] / 2 > batch_tokens:
            yield batch
            batch, tokens = [], 0
        batch.append(index)
        tokens += lengths[index]
    yield batch


def plan_batches(
    lengths: Sequence[int], *, batch_tokens: int, epochs: float, max_steps: int | None, devices: int, seed: int
) -> list[list[int]]:
    """Every batch of the training, as indices of examples. Each device takes one batch a step."""
    order = _shuffled_passes(len(lengths), seed)
    if max_steps:
        return list(itertools.islice(_batches(order, lengths, batch_tokens), max_steps * devices))
    rows = max(1, round(epochs * len(lengths)))
    batches = list(_batches(itertools.islice(order, rows), lengths, batch_tokens))
    return batches + list(itertools.islice(_batches(order, lengths, batch_tokens), -len(batches) % devices))
