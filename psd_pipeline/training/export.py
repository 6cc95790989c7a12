"""Write a trained network as two fused int8 ONNX graphs, each of which takes one sentence a call."""

from collections.abc import Sequence

import torch
from onnx import TensorProto

from ..encoder import ROLES_FILE, WORDS_FILE
from ..pieces import Pieces
from .network import MAX_DISTANCE, Network
from .onnx_graph import Graph, input_peaks, word_states


def export(network: Network, sample: Sequence[Pieces], *, quantize: bool = True) -> dict[str, bytes]:
    """The graphs that `Encoder` loads, by file name. The `sample` sentences show which channels run large."""
    with torch.no_grad():
        peaks = input_peaks(network.encoder, sample)
        return {
            WORDS_FILE: _words_graph(network, Graph(quantize, peaks)).to_bytes(),
            ROLES_FILE: _roles_graph(network, Graph(quantize, peaks)).to_bytes(),
        }


def _words_graph(network: Network, graph: Graph) -> Graph:
    states = word_states(graph, network.encoder, network.norm)
    context = network.sense_head.context
    scores = graph.linear(states, network.word_head, context)
    tags, deps, predicate, vectors = graph.split(scores, [*network.word_sizes, context.out_features])
    graph.output("tags", graph("ArgMax", tags, axis=-1, keepdims=0), TensorProto.INT64)
    graph.output("deps", graph("ArgMax", deps, axis=-1, keepdims=0), TensorProto.INT64)
    graph.output("confidences", graph("Squeeze", graph("Sigmoid", predicate), [1]))
    graph.output("vectors", graph("LpNormalization", vectors, axis=-1))
    graph.output("states", states)
    return graph


def _roles_graph(network: Network, graph: Graph) -> Graph:
    """`RoleHead.forward`, with words on the first axis and predicates on the second until the end."""
    head = network.role_head
    states = graph.input("states", TensorProto.FLOAT, "words", head.word.in_features)
    places = graph.input("places", TensorProto.INT64, "predicates")
    profiles = graph.input("profiles", TensorProto.FLOAT, "predicates", head.profile.in_features)
    halves = [head.distance.embedding_dim] * 2
    word_sum, word_product = graph.split(graph("Unsqueeze", graph.linear(states, head.word), [1]), halves)
    own_sum, own_product = graph.split(graph.linear(graph("Gather", states, places), head.predicate), halves)
    positions = graph("Range", 0, graph("Gather", graph("Shape", states), 0), 1)
    offsets = graph("Clip", graph("Sub", graph("Unsqueeze", positions, [1]), places), -MAX_DISTANCE, MAX_DISTANCE)
    distances = graph("Gather", head.distance.weight, graph("Add", offsets, MAX_DISTANCE))
    own = graph("Add", own_sum, graph.linear(profiles, head.profile))
    pairs = graph("Relu", graph("Sum", graph("Mul", word_product, own_product), word_sum, own, distances))
    hidden = pairs
    for lstm in head.lstms:
        hidden = graph.lstm(hidden, lstm)  # type: ignore[arg-type]
    scores = graph("Transpose", graph.linear(graph("Concat", hidden, pairs, axis=-1), head.output), perm=[1, 0, 2])
    starts, queries, keys = graph.split(scores, head.output_sizes)
    graph.output("starts", graph("Softmax", starts, axis=-1))
    graph.output("queries", queries)
    graph.output("keys", keys)
    return graph
