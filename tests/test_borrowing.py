"""Rolesets without examples, on a made-up graph."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tiny_data import make_data

from psd_pipeline.aliases import AliasIndex
from psd_pipeline.classifiers import Classifiers, Weights
from psd_pipeline.evidence import Evidence
from psd_pipeline.features import FeatureSet
from psd_pipeline.frames import Alias
from psd_pipeline.inventory import Inventory, Roleset
from psd_pipeline.records import Predicate, Sentence
from psd_pipeline.senses import SenseChooser
from psd_pipeline.training.borrowing import Lender
from psd_pipeline.training.roleset_graph import build_graph
from psd_pipeline.training.wsd.sources import SenseSources

SHOOTING, SACKING, OTHER = np.eye(3, dtype=np.float32)
LINKS = {
    "fire.01": {"verbnet": ("shoot-1",)},
    "fire.02": {"framenet": ("Firing",)},
    "launch.01": {"verbnet": ("shoot-1",)},
    "dismiss.01": {"framenet": ("Firing",)},
}
INVENTORY = Inventory(
    {name: Roleset(name, name[:-3], (Alias(name[:-3], "v"),), (), **links) for name, links in LINKS.items()}
)
START = Classifiers({name: Weights(16 * OTHER, np.zeros(4, np.float32)) for name in LINKS}, [0.0] * 4)


@pytest.fixture(scope="module")
def lender(tmp_path_factory):
    """Only the neighbours of "fire" have examples, and no definition says anything."""
    data = make_data(tmp_path_factory.mktemp("data"))
    sources = SimpleNamespace(
        inventory=INVENTORY, data=data, senses=SenseSources(data), counts=np.zeros((4, 4)), verb_examples=lambda *_: []
    )
    rows = [Evidence("launch.01", "launch", 0, [], SHOOTING), Evidence("dismiss.01", "dismiss", 0, [], SACKING)]
    lender = Lender(sources, None, rows * 4, torch.zeros(4, 2), "")
    lender._definitions = torch.zeros(8, 2)
    return lender


def answers(chooser):
    sentences = [
        Sentence(["fired"], [Predicate(0, "fire", vector=each)], ["VBD"], ["ROOT"]) for each in (SHOOTING, SACKING)
    ]
    for sentence in sentences:
        chooser.choose(sentence)
    return [(sentence.predicates[0].roleset, sentence.predicates[0].source) for sentence in sentences]


def test_a_roleset_without_examples_borrows_from_its_class_and_frame(lender):
    chooser = SenseChooser(INVENTORY, AliasIndex(INVENTORY), lender.lend(START), FeatureSet())
    assert answers(chooser) == [("fire.01", "classifier"), ("fire.02", "classifier")]
    marked = replace(chooser, unexampled=frozenset(lender.unexampled()))
    assert answers(marked) == [("fire.01", "graph"), ("fire.02", "graph")]
    without_graph = replace(marked, classifiers=lender.lend(START, steps=0))
    assert [roleset for roleset, _ in answers(without_graph)] == ["fire.01", "fire.01"]


def test_a_roleset_with_enough_examples_keeps_its_weights(lender):
    assert lender.lend(START).weights["launch.01"] is START.weights["launch.01"]


def test_a_verbs_synset_goes_mostly_to_the_roleset_that_its_key_leads_to(lender):
    graph = build_graph(INVENTORY, lender.sources.senses.index, {"fire%2:00:01::": {"fire.02"}}, torch.zeros(8, 2))
    weights, sack = dict(zip(map(tuple, graph.edges.tolist()), graph.weights)), 5
    assert weights[sack, 1] > 3 * weights[sack, 0] > 0
    assert (sack, 2) not in weights
