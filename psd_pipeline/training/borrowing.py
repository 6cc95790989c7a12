"""Let rolesets with few examples borrow from their definitions and, by PageRank, from their neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from ..classifiers import Classifiers
from ..corpora.verbnet import rolesets_by_key
from ..encoder import Encoder
from ..evidence import Evidence
from ..inventory import sense_number
from ..labeller import WINDOW
from .definitions import definition_vectors, synset_text
from .devices import side_by_side
from .pagerank import PageRank
from .roleset_graph import RolesetGraph, build_graph, verb_synsets
from .sources import Sources

# All tuned on the dev words of benchmarks/unseen_rolesets.py.
_RIDGE = 0.5
_GLOSS_WEIGHT, _SEMCOR_WEIGHT = 0.25, 0.5  # of a synset's definition and its uses in SemCor, beside its examples
_GRAPH_WEIGHT = 10.0
_NUMBER_WEIGHT = 1.4  # lower numbers tend to be commoner, which is all there is for a roleset that was never counted
_ENOUGH_ROWS = 4


@dataclass
class Lender:
    """What there is to borrow, as directions among one encoder's context vectors.

    `definitions` are the rolesets' vectors from `sentence_model`.
    """

    sources: Sources
    encoder: Encoder
    evidence: Sequence[Evidence]
    definitions: Tensor
    sentence_model: str

    def lend(self, classifiers: Classifiers, steps: int = 10) -> Classifiers:
        """The classifiers with it folded into their vectors, the more so the fewer rows a roleset has."""
        edges, weights, nodes = self._graph
        rolesets, (centres, counts) = self.sources.inventory.rolesets, self._roleset_centres
        seen = self._definitions[: len(rolesets)][counts > 0]
        # A ridge regression from a definition to where its examples lie.
        to_context = torch.linalg.solve(seen.T @ seen + _RIDGE * torch.eye(seen.shape[1]), seen.T @ centres[counts > 0])
        defined, glossed = normalize(self._definitions @ to_context).split([len(rolesets), len(self._synset_centres)])
        start = torch.cat([centres, normalize(self._synset_centres + _GLOSS_WEIGHT * glossed)])
        with torch.no_grad():
            spread = PageRank(edges, nodes=nodes, steps=steps, weights=weights)(
                pad(start, (0, 0, 0, nodes - len(start)))
            )
        loans = (defined + _GRAPH_WEIGHT * spread[: len(rolesets)]).numpy()
        changed = {}
        for roleset, loan, rows, uses in zip(rolesets, loans, counts.tolist(), self.sources.counts.sum(1)):
            if rows < _ENOUGH_ROWS:
                own = classifiers.weights[roleset]
                length = np.linalg.norm(own.vector)
                mixed = own.vector / length + loan / (1 + rows) ** 2
                handicap = 0 if rows or uses else _NUMBER_WEIGHT * np.log(np.clip(sense_number(roleset)[0], 1, 30))
                changed[roleset] = replace(
                    own, vector=mixed * length / np.linalg.norm(mixed), priors=own.priors - handicap
                )
        return replace(classifiers, weights={**classifiers.weights, **changed})

    def unexampled(self) -> list[str]:
        return sorted(self.sources.inventory.rolesets.keys() - {row.roleset for row in self.evidence})

    @cached_property
    def _graph(self) -> RolesetGraph:
        inventory = self.sources.inventory
        keys = rolesets_by_key(self.sources.data, inventory)
        return build_graph(inventory, self.sources.senses.index, keys, self._definitions)

    @cached_property
    def _definitions(self) -> Tensor:
        senses = self.sources.senses
        texts = [synset_text(senses.wordnet.synsets[synset]) for synset in verb_synsets(senses.index)]
        # A roleset is also put as a synset is, by its word and definition without the roles.
        frames = self.sources.frames.values()
        alike = [f"{frame.id.rpartition('.')[0].replace('_', ' ')}: {frame.definition}" for frame in frames]
        rolesets = normalize(self.definitions + definition_vectors(alike, self.sentence_model))
        return torch.cat([rolesets, definition_vectors(texts, self.sentence_model)])

    @cached_property
    def _roleset_centres(self) -> tuple[Tensor, Tensor]:
        places = {roleset: place for place, roleset in enumerate(self.sources.inventory.rolesets)}
        owners = [places[row.roleset] for row in self.evidence]
        centres = self._centres([row.vector for row in self.evidence], owners, len(places))
        return centres, torch.tensor(owners).bincount(minlength=len(places))

    @cached_property
    def _synset_centres(self) -> Tensor:
        picked, running = self._centres_in("examples", "written"), self._centres_in("semcor")
        return normalize(picked + _SEMCOR_WEIGHT * running)

    def _centres_in(self, *sources: str) -> Tensor:
        places = verb_synsets(self.sources.senses.index)
        examples = [example for example in self.sources.verb_examples(*sources) if len(example.words) <= WINDOW]
        with side_by_side() as pool:
            vectors = list(pool.map(lambda each: self.encoder.encode(each.words).vectors[each.place].copy(), examples))
        return self._centres(vectors, [places[synset] for _, _, synset in examples], len(places))

    def _centres(self, vectors: Sequence[np.ndarray], owners: Sequence[int], size: int) -> Tensor:
        """Each owner's direction from the mean of all contexts, or zeros."""
        mean = np.mean([row.vector for row in self.evidence], 0)
        table = torch.tensor(np.reshape(vectors, (-1, len(mean))) - mean).float()
        return normalize(torch.zeros(size, len(mean)).index_add_(0, torch.tensor(owners, dtype=torch.int64), table))
