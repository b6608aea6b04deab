"""Rewrites one of EasyOCR's second-generation recognisers in 8-bit integers, which a processor runs twice as fast."""

from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from pdfq.ocr.engines.eight_bit import CONTRIBUTED, rounded
from pdfq.ocr.engines.sessions import OnnxNetwork

SAMPLE_TEXT = "Quick brown Fox, jumps (over) 1,234.50 & WAY #7 @lazy%"
GATE_ORDER = (0, 3, 1, 2)
"""Of torch's LSTM gates, in ONNX."""


class OnnxGraph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An operation on named values and on arrays. Returns the name of its result."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(kind, names, [f"value{len(self._nodes)}"], **attributes))
        return self._nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def network(self, result: str) -> OnnxNetwork:
        ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("x", result)]
        graph = helper.make_graph(self._nodes, "recogniser", ends[0], ends[1], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIBUTED, 1)]
        return OnnxNetwork(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())


def in_eight_bits(network: Any) -> OnnxNetwork:
    """From a batch of lines to each frame's logits. The network's normalisation is already folded in."""
    graph = OnnxGraph()
    value = _add_convolutions(graph, network.FeatureExtraction.ConvNet)
    value = graph.add("Transpose", graph.add("ReduceMean", value, axes=[1], keepdims=0), perm=[1, 0, 2])
    for block in network.SequenceModeling:
        value = _add_linear(graph, _add_lstm(graph, value, block.rnn), block.linear)
    return graph.network(graph.add("Transpose", _add_linear(graph, value, network.Prediction), perm=[1, 0, 2]))


def _add_convolutions(graph: OnnxGraph, layers: Any) -> str:
    """Each layer's range is what it gives for a sample line. It starts at zero, which does the work of the ReLU.

    Channels come last, for the sake of the pooling, which is many times as quick so.
    """
    line = np.full((64, 1100), 255, np.uint8)
    cv2.putText(line, SAMPLE_TEXT, (5, 45), cv2.FONT_HERSHEY_COMPLEX, 1.1, (0,), 2, cv2.LINE_AA)
    sample = torch.from_numpy(line[None, None]) / 127.5 - 1
    scale, zero = np.float32(1 / 127.5), np.uint8(128)
    value = graph.add("Transpose", graph.add("QuantizeLinear", "x", scale, zero), perm=[0, 2, 3, 1])
    for layer in layers:
        sample = layer(sample)
        if isinstance(layer, torch.nn.Conv2d):
            weights = rounded(layer.weight.numpy(), (1, 2, 3))
            biases = np.round(np.asarray(layer.bias) / weights[1] / scale).clip(-(2**30), 2**30).astype(np.int32)
            before, scale, zero = (scale, zero), np.float32(sample.max().item() / 255), np.uint8(0)
            inputs = (value, *before, *weights, scale, zero, biases)
            value = graph.add("QLinearConv", *inputs, pads=layer.padding * 2, channels_last=1, domain=CONTRIBUTED)
        elif isinstance(layer, torch.nn.MaxPool2d):
            size = np.broadcast_to(layer.kernel_size, 2).tolist()
            value = graph.add("NhwcMaxPool", value, kernel_shape=size, strides=size, ceil_mode=1, domain=CONTRIBUTED)
    return graph.add("DequantizeLinear", value, scale, zero)


def _add_linear(graph: OnnxGraph, value: str, layer: Any) -> str:
    weights = rounded(layer.weight.numpy().T, 0)
    return graph.add("DynamicQuantizeMatMul", value, *weights, layer.bias.numpy(), domain=CONTRIBUTED)


def _add_lstm(graph: OnnxGraph, value: str, lstm: Any) -> str:
    def both_ways(name: str) -> NDArray[np.float32]:
        ways = [np.split(getattr(lstm, f"{name}_l0{way}").numpy(), 4) for way in ("", "_reverse")]
        return np.stack([np.concatenate([gates[index] for index in GATE_ORDER]).T for gates in ways])

    (inputs, *input_scales), (states, *state_scales) = (rounded(both_ways(f"weight_{n}"), 1) for n in ("ih", "hh"))
    biases, unused = np.hstack([both_ways("bias_ih"), both_ways("bias_hh")]), [""] * 4
    arguments = (value, inputs, states, biases, *unused, *input_scales, *state_scales)
    value = graph.add(
        "DynamicQuantizeLSTM", *arguments, domain=CONTRIBUTED, direction="bidirectional", hidden_size=lstm.hidden_size
    )
    return graph.add("Reshape", graph.add("Transpose", value, perm=[0, 2, 1, 3]), np.array([0, 0, -1], np.int64))
