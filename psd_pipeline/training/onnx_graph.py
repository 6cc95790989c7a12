"""Build fused int8 ONNX graphs from PyTorch layers."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..pieces import Pieces

_FUSED = {"DynamicQuantizeMatMul", "DynamicQuantizeLSTM", "MultiHeadAttention"}


@torch.no_grad()
def input_peaks(encoder: Any, sample: Iterable[Pieces]) -> dict[nn.Module, Tensor]:
    """For each of the encoder's linear layers, the largest size of each input channel."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().amax((0, 1))
        peaks[layer] = torch.maximum(peak, peaks.get(layer, peak))

    with ExitStack() as hooks:
        for layer in encoder.modules():
            if isinstance(layer, nn.Linear):
                hooks.enter_context(layer.register_forward_pre_hook(note))
        for pieces in sample:
            ids = torch.tensor(pieces.ids, device=encoder.device)[None]
            encoder(input_ids=ids, attention_mask=torch.zeros_like(ids, dtype=torch.float32)[:, None, None])
    return peaks


class Graph:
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
        integers, scales = to_int8(weight)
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
                to_int8(stacked("weight_ih")),
                to_int8(stacked("weight_hh")),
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


def to_int8(weight: Tensor, largest: int = 64) -> tuple[Tensor, Tensor]:
    """Integers, and one scale a row. Above 64, products would overflow on x86 CPUs without VNNI."""
    scales = weight.abs().amax(-1).clamp(min=1e-8) / largest
    return (weight / scales[..., None]).round().to(torch.int8), scales


def encoder_layers(graph: Graph, encoder: Any, pieces: str) -> list[str]:
    """The output of each layer of a BERT-family encoder. `pieces` is (sentences, pieces), without padding."""
    hidden, outputs = _embeddings(graph, encoder.embeddings, pieces), []
    for layer in encoder.encoder.layer:
        attention, merge = layer.attention.self, layer.attention.output
        projected = graph.linear(hidden, attention.query, attention.key, attention.value)
        heads = graph.split(projected, [encoder.config.hidden_size] * 3)
        attended = graph("MultiHeadAttention", *heads, num_heads=encoder.config.num_attention_heads)
        hidden = graph.add_and_normalize(graph.linear(attended, merge.dense), hidden, merge.LayerNorm)
        wide = graph("Gelu", graph.linear(hidden, layer.intermediate.dense))
        hidden = graph.add_and_normalize(graph.linear(wide, layer.output.dense), hidden, layer.output.LayerNorm)
        outputs.append(hidden)
    return outputs


def word_states(graph: Graph, encoder: Any, norm: nn.LayerNorm) -> str:
    """`WordEncoder.forward` for one sentence, whose inputs this adds to the graph: (words, width)."""
    pieces = graph.input("pieces", TensorProto.INT64, "pieces")
    first, last = (graph.input(name, TensorProto.INT64, "words") for name in ("first", "last"))
    hidden = encoder_layers(graph, encoder, graph("Unsqueeze", pieces, [0]))[-1]
    starts, ends = (graph("Gather", hidden, places, axis=1) for places in (first, last))
    return graph("Squeeze", graph.add_and_normalize(starts, ends, norm), [0])


def _embeddings(graph: Graph, embeddings: Any, pieces: str) -> str:
    table = embeddings.word_embeddings.weight
    if graph.quantize:
        integers, scales = to_int8(table, 127)
        rows = graph("Cast", graph("Gather", integers, pieces), to=TensorProto.FLOAT)
        words = graph("Mul", rows, graph("Gather", scales[:, None], pieces))
    else:
        words = graph("Gather", table, pieces)
    start = getattr(embeddings, "padding_idx", -1) + 1  # RoBERTa counts positions from 2
    places = embeddings.position_embeddings.weight[start:] + embeddings.token_type_embeddings.weight[0]
    used = graph("Slice", places, [0], graph("Shape", pieces, start=1), [0])
    return graph.add_and_normalize(words, used, embeddings.LayerNorm)
