"""The paper's experiment: fit a head and synset rows on a frozen encoder's cached features."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...corpora.raganato import Text
from ...folders import Files, with_manifest
from ...wsd.index import INDEX_FILE, WORDNET_POS, SenseIndex
from ...wsd.rows import ROWS_FILE, SenseRows
from ..devices import best_device, mixed_precision
from ..pagerank import ALPHA, PageRank
from .choices import IMPOSSIBLE, Choices
from .features import FrozenEncoder
from .head import HEAD_FILE, Head, SynsetRows
from .output import ambiguous_synsets, output_rows, sense_counts
from .sources import SenseSources

logger = logging.getLogger(__name__)
_BATCH = 256
_RANDOM_SYNSETS = 64
_KEPT_SHARES = 10


class Variant(NamedTuple):
    """One row of the paper's table. `steps` is its K, and the defaults are its main model."""

    steps: int = 10
    alpha: float = ALPHA
    sources: tuple[str, ...] = ("semcor", "definitions")
    syntagnet: bool = False
    precomputed: bool = False
    all_relations: bool = False
    hidden: int = 512
    rank: int | None = None
    train_projection: bool = False
    prior_weight: float = 0.0
    epochs: int = 5
    spreads: int = 8  # how often in an epoch the rows are spread and updated
    head_rate: float = 1e-3
    row_rate: float = 5e-3
    edge_rate: float = 2e-3
    encoder: str = "google-bert/bert-large-cased"
    definition_encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    seed: int = 0


@dataclass
class FrozenRun:
    """One variant's training. `definitions` has a vector for every synset."""

    variant: Variant
    sources: SenseSources
    encoder: FrozenEncoder
    definitions: Tensor

    def fit(self) -> tuple[Head, Tensor]:
        """The head and the spread rows of the ambiguous synsets. A run takes minutes, so it has no checkpoint."""
        variant, device = self.variant, best_device()
        features, choices = self._instances([(name, getattr(self.sources, name)) for name in variant.sources])
        dev = self._instances([("dev", self.sources.dev)])
        torch.manual_seed(variant.seed)
        chance = np.random.default_rng(variant.seed)
        head = Head(features=features.shape[1], hidden=variant.hidden, rank=variant.rank).to(device)
        width = variant.rank or variant.hidden
        rows = SynsetRows(self.definitions, width, self._pagerank(), train_projection=variant.train_projection).to(
            device
        )
        of_head = torch.optim.Adam(head.parameters(), variant.head_rate, fused=True)
        groups: list[dict[str, Any]] = [
            {"params": [rows.offsets, rows.projection]},
            {"params": rows.pagerank.parameters(), "lr": variant.edge_rate},
        ]
        of_rows = torch.optim.Adam(groups, variant.row_rate, betas=(0.5, 0.99), fused=True)
        rounds = variant.epochs * variant.spreads
        schedules = [torch.optim.lr_scheduler.LinearLR(each, 1.0, 0.0, rounds) for each in (of_head, of_rows)]
        for epoch in range(variant.epochs):
            head.train()
            # Spreading costs as much as a hundred batches, so the head takes many steps for each of the rows'.
            for share in np.array_split(chance.permutation(len(features)), variant.spreads):
                spread = rows()
                gradient = torch.zeros_like(spread)
                for batch in np.array_split(share, -(-len(share) // _BATCH)):
                    chosen = choices.take(batch)
                    synsets, places = self._rivals(chosen, chance)
                    used = spread.detach()[synsets].requires_grad_()
                    with mixed_precision(device):
                        scores = head(features[batch].to(device).float(), chance) @ used.T
                    _loss(scores.float() * rows.gain, places, chosen.to(device)).backward()
                    of_head.step()
                    of_head.zero_grad()
                    gradient.index_add_(0, synsets.to(device), used.grad)  # type: ignore[arg-type]
                spread.backward(gradient)
                of_rows.step()
                of_rows.zero_grad()
                for schedule in schedules:
                    schedule.step()
            self._report(epoch, head, spread.detach().cpu() * rows.gain, *dev)
        with torch.no_grad():
            return head.eval(), rows.gain * rows().cpu()[self._ambiguous[0]]

    def model_files(self, recipe: str) -> Files:
        head, rows = self.fit()
        files = {
            INDEX_FILE: self.sources.index.to_bytes(),
            ROWS_FILE: output_rows(
                rows, self._ambiguous[1], self.variant.prior_weight * np.log(self._counts)
            ).to_bytes(),
            HEAD_FILE: head.to_bytes(),
        }
        licence = {"non_commercial": True} if self.variant.syntagnet else {}
        return with_manifest(files, {"recipe": recipe, "frozen_encoder": self.variant.encoder, **licence})

    def _pagerank(self) -> PageRank:
        variant, wordnet = self.variant, self.sources.wordnet
        pairs = wordnet.edges(all_relations=variant.all_relations)
        if variant.syntagnet:
            pairs += self.sources.syntagnet
        edges = np.unique([*pairs, *(pair[::-1] for pair in pairs)], axis=0)
        layer = PageRank(edges, nodes=len(wordnet.synsets), steps=variant.steps, alpha=variant.alpha)
        return layer.precomputed(_KEPT_SHARES) if variant.precomputed else layer

    def _instances(self, sources: Sequence[tuple[str, Sequence[Text]]]) -> tuple[Tensor, Choices]:
        """The features and candidates of the instances that have more than one."""
        features, choices = [], []
        for name, texts in sources:
            sentences = [sentence for text in texts for sentence in text]
            kept = (name == "dev" or not self.sources.is_held_out(sentence) for sentence in sentences)
            words = ((word, is_kept) for sentence, is_kept in zip(sentences, kept) for word in sentence)
            found = {
                row: self.sources.labelled(word) for row, (word, is_kept) in enumerate(words) if word.keys and is_kept
            }
            found = {row: choice for row, choice in found.items() if len(choice[0]) > 1}
            features.append(torch.from_numpy(self.encoder.features(name, texts)[list(found)]))
            choices.append(Choices.of(list(found.values()), name, self._counts, self.variant.prior_weight))
        return torch.cat(features), Choices.join(choices)

    def _rivals(self, choices: Choices, chance: np.random.Generator) -> tuple[Tensor, Tensor]:
        """The synsets that a batch scores, and the places among them of its candidates and then of the random ones."""
        own = self._synsets[choices.senses]
        others = np.setdiff1d(chance.integers(len(self.definitions), size=_RANDOM_SYNSETS), own)
        return torch.cat([own, torch.as_tensor(others)]).unique(return_inverse=True)

    def _report(self, epoch: int, head: Head, rows: Tensor, features: Tensor, choices: Choices) -> None:
        contexts = head.vectors(features.numpy()).float()[choices.owners]
        scores = choices.table((contexts * rows[self._synsets[choices.senses]]).sum(1) + choices.priors, IMPOSSIBLE)
        right = choices.table(choices.targets, 0.0) > 0
        accuracy = right.gather(1, scores.argmax(1, keepdim=True)).float().mean()
        loss = -(scores.softmax(1) * right).sum(1).log().mean()
        logger.info(f"Epoch {epoch + 1}: {accuracy:.1%} right and loss {loss:.3f} on SemEval-2007's ambiguous words")

    @cached_property
    def _synsets(self) -> Tensor:
        return torch.as_tensor(self.sources.index.synsets)

    @cached_property
    def _counts(self) -> np.ndarray:
        return sense_counts(self.sources)

    @cached_property
    def _ambiguous(self) -> tuple[np.ndarray, np.ndarray]:
        return ambiguous_synsets(self.sources)


def frozen_answers(files: Files, encoder: str, texts: Sequence[Text]) -> dict[str, list[str]]:
    """A frozen-encoder model's sense key for each instance."""
    index, rows = SenseIndex.from_bytes(files[INDEX_FILE]), SenseRows.from_bytes(files[ROWS_FILE])
    contexts = (
        Head.from_bytes(files[HEAD_FILE])
        .vectors(FrozenEncoder(encoder).features("the test set", texts))
        .float()
        .numpy()
    )
    words = (word for text in texts for sentence in text for word in sentence)
    return {
        word.id: [index.keys[rows.best(senses, context)]]
        for word, context in zip(words, contexts)
        if word.id and (senses := index.senses(word.lemma, WORDNET_POS.get(word.pos, "")))
    }


def _loss(scores: Tensor, places: Tensor, choices: Choices) -> Tensor:
    """Cross-entropy over each word's candidates and the random synsets, whose columns are the last `places`."""
    own = choices.table(scores[choices.owners, places[: len(choices.senses)]] + choices.priors, IMPOSSIBLE)
    shares = torch.cat([own, scores[:, places[len(choices.senses) :]]], 1).log_softmax(1)
    return -(shares[choices.owners, choices.slots] * choices.targets).sum() / len(scores)
