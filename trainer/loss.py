"""The loss of a packed batch: on reply tokens, and on the order of ranked replies."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from packing import Batch

# Mean log-probabilities lie close together, so their differences are stretched.
RANKING_SCALE = 4.0
# A ranking row counts as this many reply tokens.
RANKING_WEIGHT = 6.0


@dataclass(frozen=True)
class Losses:
    replies: Tensor  # [reply tokens of chat rows]
    rankings: Tensor  # [ranking rows]

    def mean(self) -> Tensor:
        total = self.replies.sum() + RANKING_WEIGHT * self.rankings.sum()
        return total / (len(self.replies) + RANKING_WEIGHT * len(self.rankings))


def losses_of(model: torch.nn.Module, batch: Batch) -> Losses:
    logits = model(
        input_ids=batch["input_ids"],
        position_ids=batch["position_ids"],
        block_masks=batch["block_masks"],
        logits_to_keep=batch["sources"],
        use_cache=False,
    ).logits[0]  # [reply tokens, vocabulary]
    surprises = cross_entropy(logits.float(), batch["targets"], reduction="none")
    replies = list(zip(surprises.split(batch["reply_lengths"]), batch["ranked"], strict=True))
    nothing = surprises[:0]
    means = torch.cat([nothing, *(reply.mean()[None] for reply, ranked in replies if ranked)])
    return Losses(
        replies=torch.cat([nothing, *(reply for reply, ranked in replies if not ranked)]),
        rankings=softplus(RANKING_SCALE * (means[0::2] - means[1::2])),  # cross-entropy over the two
    )
