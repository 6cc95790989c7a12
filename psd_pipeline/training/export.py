"""Write a trained network as two fused int8 ONNX graphs, each of which takes one sentence a call."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..encoder import ROLES_FILE, WORDS_FILE
from ..pieces import Pieces
from .network import MAX_DISTANCE, Network

_FUSED = {"DynamicQuantizeMatMul", "DynamicQuantizeLSTM", "MultiHeadAttention"}


def export(network: Network, sample: Sequence[Pieces], *, quantize: bool = True) -> dict[str, bytes]:
    """The graphs that `Encoder` loads, by file name. The `sample` sentences show which channels run large."""
    with torch.no_grad():
        peaks = _input_peaks(network, sample)
        return {
            WORDS_FILE: _words_graph(network, _Graph(quantize, peaks)).to_bytes(),
            ROLES_FILE: _roles_graph(network, _Graph(quantize, peaks)).to_bytes(),
        }


def _input_peaks(network: Network, sample: Sequence[Pieces]) -> dict[nn.Module, Tensor]:
    """For each of the encoder's linear layers, the largest size of each input channel."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().amax((0, 1))
        peaks[layer] = torch.maximum(peak, peaks.get(layer, peak))

    with ExitStack() as hooks:
        for layer in network.encoder.modules():
            if isinstance(layer, nn.Linear):
                hooks.enter_context(layer.register_forward_pre_hook(note))
        for pieces in sample:
            ids, first, last = (torch.tensor(row, device=network.norm.weight.device)[None] for row in pieces)
            network(ids, ids >= 0, first, last)
    return peaks


class _Graph:
    """Builds an ONNX graph. Values are referred to by name; anything else is stored as a constant."""

    def __init__(self, quantize: bool, peaks: Mapping[nn.Module, Tensor]) -> None:
        self.quantize, self.peaks = quantize, peaks
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, kind: int = TensorProto.FLOAT) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, kind, None))

    def many(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [f"v{len(self.nodes)}_{index}" for index in range(count)]
        domain = "com.microsoft" if operator in _FUSED else ""
        self.nodes.append(helper.make_node(operator, list(map(self._name, inputs)), names, domain=domain, **attributes))
        return names

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.many(1, operator, *inputs, **attributes)[0]

    def split(self, value: str, sizes: list[int]) -> list[str]:
        return self.many(len(sizes), "Split", value, sizes, axis=-1)

    def linear(self, value: str, *layers: nn.Linear) -> str:
        """The layers' outputs side by side."""
        weight, bias = (
            torch.cat([layer.weight for layer in layers]),
            torch.cat([layer.bias for layer in layers]),
        )
        if not self.quantize:
            return self("Add", self("MatMul", value, weight.T), bias)
        if layers[0] in self.peaks:
            # A few large channels would use up the input's 8 bits, so the weights take over half their size.
            damping = (self.peaks[layers[0]] / weight.abs().amax(0)).sqrt().clamp(min=1e-2)
            value, weight = self("Mul", value, 1 / damping), weight * damping
        integers, scales = _int8(weight)
        return self("DynamicQuantizeMatMul", value, integers.T, scales, "", bias)

    def add_and_normalize(self, value: str, skip: str, norm: nn.LayerNorm) -> str:
        return self("LayerNormalization", self("Add", value, skip), norm.weight, norm.bias, epsilon=norm.eps)

    def lstm(self, value: str, lstm: nn.LSTM) -> str:
        def stacked(name: str) -> Tensor:
            # PyTorch orders the gates i, f, c, o, and ONNX i, o, f, c.
            both = torch.stack([getattr(lstm, f"{name}_l0{suffix}") for suffix in ("", "_reverse")])
            return both.unflatten(1, (4, -1))[:, [0, 3, 1, 2]].flatten(1, 2)

        bias = torch.cat([stacked("bias_ih"), stacked("bias_hh")], 1)
        settings = {"direction": "bidirectional", "hidden_size": lstm.hidden_size}
        if self.quantize:
            (inward, inward_scales), (loop, loop_scales) = (
                _int8(stacked("weight_ih")),
                _int8(stacked("weight_hh")),
            )
            zeros = torch.zeros_like(loop_scales, dtype=torch.int8)
            weights = (inward.mT, loop.mT, bias, "", "", "", "", inward_scales, zeros, loop_scales, zeros)
            hidden = self("DynamicQuantizeLSTM", value, *weights, **settings)
        else:
            hidden = self("LSTM", value, stacked("weight_ih"), stacked("weight_hh"), bias, **settings)
        return self("Reshape", self("Transpose", hidden, perm=[0, 2, 1, 3]), [0, 0, -1])

    def to_bytes(self) -> bytes:
        graph = helper.make_graph(self.nodes, "psd", self.inputs, self.outputs, self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().cpu().numpy() if isinstance(value, Tensor) else np.array(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name


def _int8(weight: Tensor, largest: int = 64) -> tuple[Tensor, Tensor]:
    """Integers, and one scale a row. Above 64, products would overflow on x86 CPUs without VNNI."""
    scales = weight.abs().amax(-1).clamp(min=1e-8) / largest
    return (weight / scales[..., None]).round().to(torch.int8), scales


def _words_graph(network: Network, graph: _Graph) -> _Graph:
    pieces = graph.input("pieces", TensorProto.INT64, "pieces")
    first, last = (graph.input(name, TensorProto.INT64, "words") for name in ("first", "last"))
    hidden = _embeddings(network, graph, pieces)
    config = network.encoder.config
    for layer in network.encoder.encoder.layer:
        attention, merge = layer.attention.self, layer.attention.output
        projected = graph.linear(hidden, attention.query, attention.key, attention.value)
        heads = graph.split(projected, [config.hidden_size] * 3)
        attended = graph("MultiHeadAttention", *heads, num_heads=config.num_attention_heads)
        hidden = graph.add_and_normalize(graph.linear(attended, merge.dense), hidden, merge.LayerNorm)
        wide = graph("Gelu", graph.linear(hidden, layer.intermediate.dense))
        hidden = graph.add_and_normalize(graph.linear(wide, layer.output.dense), hidden, layer.output.LayerNorm)
    starts, ends = (graph("Gather", hidden, places, axis=1) for places in (first, last))
    states = graph("Squeeze", graph.add_and_normalize(starts, ends, network.norm), [0])
    context = network.sense_head.context
    scores = graph.linear(states, network.word_head, context)
    tags, deps, predicate, vectors = graph.split(scores, [*network.word_sizes, context.out_features])
    graph.output("tags", graph("ArgMax", tags, axis=-1, keepdims=0), TensorProto.INT64)
    graph.output("deps", graph("ArgMax", deps, axis=-1, keepdims=0), TensorProto.INT64)
    graph.output("confidences", graph("Squeeze", graph("Sigmoid", predicate), [1]))
    graph.output("vectors", graph("LpNormalization", vectors, axis=-1))
    graph.output("states", states)
    return graph


def _embeddings(network: Network, graph: _Graph, pieces: str) -> str:
    embeddings = network.encoder.embeddings
    table = embeddings.word_embeddings.weight
    if graph.quantize:
        integers, scales = _int8(table, 127)
        rows = graph("Cast", graph("Gather", integers, pieces), to=TensorProto.FLOAT)
        words = graph("Mul", rows, graph("Gather", scales[:, None], pieces))
    else:
        words = graph("Gather", table, pieces)
    start = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa counts positions from 2
    places = embeddings.position_embeddings.weight[start:] + embeddings.token_type_embeddings.weight[0]
    used = graph("Slice", places, [0], graph("Shape", pieces), [0])
    return graph.add_and_normalize(graph("Unsqueeze", words, [0]), graph("Unsqueeze", used, [0]), embeddings.LayerNorm)


def _roles_graph(network: Network, graph: _Graph) -> _Graph:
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
