"""Fit a network: seeded, resumable, on a GPU if there is one."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from .checkpoints import save
from .devices import best_device, mixed_precision, side_by_side
from .word_encoder import WordEncoder

_BATCH_SIZE = 480
_WARM_UP = 0.05
_HEAD_RATE = 2e-3
_TABLE_RATE = 2e-3  # for each use of a row, since the loss is a sum
_CHECKPOINT_SECONDS = 240

Item = TypeVar("Item")


def fit(
    network: WordEncoder,
    epochs: Sequence[Callable[[], Sequence[Item]]],
    *,
    steps: Callable[[Sequence[Item], int, random.Random], list[list[list[Item]]]],
    loss: Callable[[Sequence[Item], int], Tensor],
    rate: float,
    seed: int,
    checkpoint: Path,
    after_epoch: Callable[[int], None],
) -> None:
    """Train on each epoch's items in turn, going on from `checkpoint` if it exists.

    `steps` makes pairs of batches of a size, and `loss` takes a batch and a seed for its dropout.
    """
    device = best_device()
    network.to(device)
    tables = [layer.weight for layer in network.modules() if isinstance(layer, nn.Embedding) and layer.sparse]
    optimizer = _optimizer(network, rate, tables)
    dense = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    peaks = [group["lr"] for group in optimizer.param_groups]
    done = (0, 0)
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]

    def save_at(position: tuple[int, int]) -> float:
        save({"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": position}, checkpoint)
        return time.monotonic()

    def add_gradients(batch: Sequence[Item], dropout_seed: int) -> None:
        with mixed_precision(device):
            total = loss(batch, dropout_seed)
        (total / (2 * _BATCH_SIZE)).backward()

    def update(share: float) -> None:
        for group, peak in zip(optimizer.param_groups, peaks):
            group["lr"] = peak * share
        nn.utils.clip_grad_norm_(dense, 2.0, foreach=True)
        optimizer.step()
        for table in tables:  # plain SGD, which touches only the rows that were used
            if table.grad is not None:
                table.detach().sub_(table.grad, alpha=share * _TABLE_RATE * 2 * _BATCH_SIZE)
        network.zero_grad()

    saved_at = time.monotonic()
    with side_by_side() as pool:
        for epoch in range(done[0], len(epochs)):
            pairs = steps(epochs[epoch](), _BATCH_SIZE, random.Random(f"{seed} {epoch}"))
            first = done[1] if epoch == done[0] else 0
            network.train()
            for step in tqdm(range(first, len(pairs)), f"Epoch {epoch + 1}/{len(epochs)}", unit="step", mininterval=2):
                list(pool.map(add_gradients, pairs[step], (hash((seed, epoch, step, half)) for half in range(2))))
                progress = (epoch + (step + 0.5) / len(pairs)) / len(epochs)
                update(min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP)))
                if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    saved_at = save_at((epoch, step + 1))
            saved_at = save_at((epoch + 1, 0))
            network.eval()
            after_epoch(epoch + 1)
    network.eval()


def _optimizer(network: WordEncoder, rate: float, tables: Sequence[Tensor]) -> torch.optim.Optimizer:
    body = [parameter for parameter in network.encoder.parameters() if parameter.requires_grad]
    heads = [
        parameter
        for name, parameter in network.named_parameters()
        if not name.startswith("encoder.") and not any(parameter is table for table in tables)
    ]
    groups = [{"params": body, "lr": rate}, {"params": heads, "lr": _HEAD_RATE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
