"""Fit a network: seeded, resumable, on a GPU if there is one."""

import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from joblib import cpu_count
from tqdm import tqdm

from .batches import Instance, steps
from .losses import batch_loss
from .network import Network

_BATCH_SIZE = 480
_WARM_UP = 0.05
_HEAD_RATE = 2e-3
_CHECKPOINT_SECONDS = 240


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fit(
    network: Network,
    epochs: Sequence[Callable[[], Sequence[Instance]]],
    *,
    rate: float,
    seed: int,
    checkpoint: Path,
    after_epoch: Callable[[int], None],
) -> None:
    """Train on each epoch's instances in turn, going on from `checkpoint` if it exists."""
    device = best_device()
    network.to(device)
    optimizer = _optimizer(network, rate)
    peaks = [group["lr"] for group in optimizer.param_groups]
    done = (0, 0)
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device, weights_only=True)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]

    def save(position: tuple[int, int]) -> float:
        partial = checkpoint.with_suffix(".partial")
        torch.save({"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": position}, partial)
        partial.replace(checkpoint)
        return time.monotonic()

    def add_gradients(batch: Sequence[Instance], dropout_seed: int) -> None:
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            loss = batch_loss(network, batch, dropout_seed)
        (loss / (2 * _BATCH_SIZE)).backward()

    # A step's two batches run side by side, on half the cores each: on small matrices that is faster.
    torch.set_num_threads(max(1, cpu_count() // 2))
    pool = ThreadPoolExecutor(2)
    saved_at = time.monotonic()
    for epoch in range(done[0], len(epochs)):
        pairs = steps(epochs[epoch](), _BATCH_SIZE, random.Random(f"{seed} {epoch}"))
        first = done[1] if epoch == done[0] else 0
        network.train()
        for step in tqdm(range(first, len(pairs)), f"Epoch {epoch + 1}/{len(epochs)}", unit="step", mininterval=2):
            progress = (epoch + (step + 0.5) / len(pairs)) / len(epochs)
            for group, peak in zip(optimizer.param_groups, peaks):
                group["lr"] = peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            list(pool.map(add_gradients, pairs[step], (hash((seed, epoch, step, half)) for half in range(2))))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                saved_at = save((epoch, step + 1))
        saved_at = save((epoch + 1, 0))
        network.eval()
        after_epoch(epoch + 1)
    pool.shutdown()
    network.eval()


def _optimizer(network: Network, rate: float) -> torch.optim.Optimizer:
    body = [parameter for parameter in network.encoder.parameters() if parameter.requires_grad]
    heads = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": body, "lr": rate}, {"params": heads, "lr": _HEAD_RATE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.01, fused=True)


def _has_bfloat16(device: torch.device) -> bool:
    return torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
