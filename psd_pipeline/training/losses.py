"""The training objective. Each loss is a sum, so that a word counts the same in any batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..decoding import allowed_ends
from .batches import UNKNOWN, Instance
from .network import Network
from .word_encoder import DROPOUT, padded

_TAG_WEIGHT, _DEP_WEIGHT, _COVER_WEIGHT, _SENSE_WEIGHT = 0.3, 0.2, 0.15, 2.0
_IMPOSSIBLE = -1e4


def batch_loss(network: Network, batch: Sequence[Instance], seed: int) -> Tensor:
    """`seed` draws the dropout, so that it is the same on any thread and in a resumed run."""
    device = network.norm.weight.device
    chance = torch.Generator(device).manual_seed(seed)
    states = network.dropped_states([instance.pieces for instance in batch], chance)
    return (
        _word_loss(network, states, batch)
        + _role_loss(network, states, batch, chance)
        + _sense_loss(network, states, batch)
    )


def _word_loss(network: Network, states: Tensor, batch: Sequence[Instance]) -> Tensor:
    tags, deps, predicates = network.word_head(states).float().flatten(0, 1).split(network.word_sizes, -1)
    true_tags, true_deps, true_predicates = (
        torch.as_tensor(np.concatenate(column), device=states.device)
        for column in zip(*((instance.tags, instance.deps, instance.predicates) for instance in batch))
    )
    known = true_predicates != UNKNOWN
    return (
        _TAG_WEIGHT * functional.cross_entropy(tags, true_tags, reduction="sum")
        + _DEP_WEIGHT * functional.cross_entropy(deps, true_deps, reduction="sum")
        + functional.binary_cross_entropy_with_logits(predicates[known, 0], true_predicates[known], reduction="sum")
    )


def _role_loss(network: Network, states: Tensor, batch: Sequence[Instance], chance: torch.Generator) -> Tensor:
    owned = [(row, frame) for row, instance in enumerate(batch) for frame in instance.frames]
    if not owned:
        return states.new_zeros(())

    def tensor(values: Any) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=states.device)

    places = np.array([frame.place for _, frame in owned])
    profiles = tensor([frame.profile for _, frame in owned])
    # Whole profiles are dropped, so that unknown lemmas work too.
    profiles = profiles * (torch.rand(len(owned), 1, generator=chance, device=states.device) > DROPOUT)
    scores = network.role_head(states, tensor([row for row, _ in owned]), tensor(places), profiles)
    starts, covers = np.zeros((2, *scores.starts.shape), np.float32)
    spans = [(owner, *span) for owner, (_, frame) in enumerate(owned) for span in frame.spans]
    for owner, role, start, last, probability in spans:
        starts[owner, start, role] += probability
        covers[owner, start : last + 1, role] += probability
    for targets in (starts, covers):
        targets[..., 0] = np.maximum(0, 1 - targets.sum(-1))
    loss = _soft_loss(scores.starts, tensor(starts)) + _COVER_WEIGHT * _soft_loss(scores.covers, tensor(covers))
    if not spans:
        return loss
    owners, _, firsts, lasts, weights = map(np.array, zip(*spans))
    pointers = (scores.queries @ scores.keys.mT)[tensor(owners), tensor(firsts)].float()
    pointers = pointers.masked_fill(~tensor(allowed_ends(firsts, places[owners], states.shape[1])), _IMPOSSIBLE)
    return loss + (functional.cross_entropy(pointers, tensor(lasts), reduction="none") * tensor(weights).float()).sum()


def _sense_loss(network: Network, states: Tensor, batch: Sequence[Instance]) -> Tensor:
    owned = [(row, *choice) for row, instance in enumerate(batch) for choice in instance.choices]
    if not owned:
        return states.new_zeros(())
    rows, places, rolesets, matches, priors, targets = zip(*owned)
    device = states.device
    scores = network.sense_head(states[rows, places], padded(rolesets, 0, device), padded(matches, 0, device))
    scores = scores + padded(priors, _IMPOSSIBLE, device).float()
    return _SENSE_WEIGHT * _soft_loss(scores, padded(targets, 0.0, device).float())


def _soft_loss(scores: Tensor, targets: Tensor) -> Tensor:
    return -(scores.float().log_softmax(-1) * targets).sum()
