"""The network that training fits: a BERT-family encoder with heads for words, roles and senses."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..aliases import Match
from .word_encoder import WordEncoder

VECTOR_WIDTH = 128
MAX_DISTANCE = 24
SENSE_SCALE = 16.0
_PAIR_WIDTH, _LSTM_WIDTH, _POINTER_WIDTH = 192, 128, 48


class RoleScores(NamedTuple):
    """For each predicate and word: which role starts there, which covers it, and where that argument ends."""

    starts: Tensor  # (predicates, words, 1 + roles); class 0 is "none"
    covers: Tensor  # the same shape; it only helps training
    queries: Tensor  # (predicates, words, pointer width): the score of start i and end j is queries[i]·keys[j]
    keys: Tensor


class RoleHead(nn.Module):
    """A BiLSTM over (word, predicate, distance, the lemma's usual roles), read out as start labels and end pointers."""

    def __init__(self, *, width: int, roles: int, profile_width: int, layers: int) -> None:
        super().__init__()
        self.word = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.predicate = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.profile = nn.Linear(profile_width, _PAIR_WIDTH)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, _PAIR_WIDTH)
        nn.init.normal_(self.distance.weight, std=0.3)
        sizes = [_PAIR_WIDTH] + [2 * _LSTM_WIDTH] * (layers - 1)
        self.lstms = nn.ModuleList(nn.LSTM(size, _LSTM_WIDTH, bidirectional=True) for size in sizes)
        self.output_sizes = [1 + roles, _POINTER_WIDTH, _POINTER_WIDTH]
        self.output = nn.Linear(2 * _LSTM_WIDTH + _PAIR_WIDTH, sum(self.output_sizes))
        self.cover = nn.Linear(2 * _LSTM_WIDTH + _PAIR_WIDTH, 1 + roles)
        with torch.no_grad():
            self.output.bias[0] = self.cover.bias[0] = 5.0

    def forward(self, states: Tensor, sentences: Tensor, places: Tensor, profiles: Tensor) -> RoleScores:
        """`states` is (sentences, words, width), without padding. The others have one row a predicate."""
        word_sum, word_product = self.word(states)[sentences].chunk(2, -1)
        own_sum, own_product = self.predicate(states[sentences, places])[:, None].chunk(2, -1)
        offsets = torch.arange(states.shape[1], device=states.device) - places[:, None]
        distances = self.distance(offsets.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE)
        own = own_sum + self.profile(profiles)[:, None]
        pairs = torch.relu(word_sum + own + word_product * own_product + distances.to(own.dtype))
        hidden = pairs.transpose(0, 1)
        for lstm in self.lstms:
            hidden = lstm(hidden)[0]
        features = torch.cat([hidden.transpose(0, 1).to(pairs.dtype), pairs], -1)
        starts, queries, keys = self.output(features).split(self.output_sizes, -1)
        return RoleScores(starts, self.cover(features), queries, keys)


class SenseHead(nn.Module):
    """The shared part of a sense's score: scale·cos(context, roleset) + the kind of alias match.

    A roleset's vector is a projection of its definition's, plus an offset that its examples train.
    """

    def __init__(self, *, width: int, definitions: Tensor) -> None:
        super().__init__()
        self.context = nn.Linear(width, VECTOR_WIDTH)
        self.definitions = nn.Buffer(definitions, persistent=False)
        self.project = nn.Linear(definitions.shape[1], VECTOR_WIDTH)
        self.offsets = nn.Parameter(torch.zeros(len(definitions), VECTOR_WIDTH))
        nn.init.normal_(self.project.weight, std=VECTOR_WIDTH**-0.5)
        start = {Match.PHRASE: 3.0, Match.WORD: 0.0, Match.LOOSE_PHRASE: -1.5, Match.OTHER_POS: -3.0}
        self.match = nn.Parameter(torch.tensor([start[match] for match in Match]))

    def vectors(self, rolesets: Tensor) -> Tensor:
        vectors = self.project(self.definitions[rolesets]) + self.offsets[rolesets]
        return SENSE_SCALE * functional.normalize(vectors.float(), dim=-1)

    def forward(self, states: Tensor, rolesets: Tensor, matches: Tensor) -> Tensor:
        """`states` is (predicates, width), and the others (predicates, candidates)."""
        context = functional.normalize(self.context(states).float(), dim=-1)
        return (self.vectors(rolesets) * context[:, None]).sum(-1) + self.match[matches]


class Network(WordEncoder):
    """The encoder and its heads. The word head scores tags, dependency labels, and being a predicate."""

    def __init__(
        self,
        *,
        base: str,
        tags: int,
        deps: int,
        roles: int,
        profile_width: int,
        role_layers: int,
        definitions: Tensor,
        frozen_layers: int = 0,
    ) -> None:
        super().__init__(base, frozen_layers)
        width = self.width
        self.word_sizes = [tags, deps, 1]
        self.word_head = nn.Linear(width, sum(self.word_sizes))
        self.role_head = RoleHead(width=width, roles=roles, profile_width=profile_width, layers=role_layers)
        self.sense_head = SenseHead(width=width, definitions=definitions)
