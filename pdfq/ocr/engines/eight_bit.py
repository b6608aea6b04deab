"""Weights as 8-bit integers, which a processor multiplies twice as fast."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

LARGEST_WEIGHT = 63
"""With larger ones, the instruction that adds two products overflows on processors that lack VNNI."""
CONTRIBUTED = "com.microsoft"
FEWEST_WEIGHTS = 18_000
"""Smaller products gain nothing."""


def rounded(weights: NDArray[np.float32], axis: Any) -> tuple[NDArray[np.int8], NDArray[np.float32], NDArray[np.int8]]:
    """The weights as integers, with a scale and a zero for each output."""
    scales = np.abs(weights).max(axis, keepdims=True).clip(1e-8) / np.float32(LARGEST_WEIGHT)
    integers, scales = np.round(weights / scales).astype(np.int8), scales.squeeze(axis)
    return integers, scales, np.zeros(scales.shape, np.int8)


def with_eight_bit_products(path: Path) -> bytes:
    """An ONNX model whose large matrix products and 1 x 1 convolutions, which have no bias, are in 8 bits."""
    model = onnx.load(path)
    constants = {each.name: each for each in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        if node.op_type == "Identity" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]]
        weights = constants.get(node.input[1]) if node.op_type in ("Conv", "MatMul") else None
        if weights is None or math.prod(weights.dims) < FEWEST_WEIGHTS or math.prod(weights.dims[2:]) > 1:
            nodes.append(node)
            continue
        matrix, result = numpy_helper.to_array(weights), node.output[0]
        parts = rounded(matrix if node.op_type == "MatMul" else matrix[:, :, 0, 0].T, 0)
        names = [f"{result}.{part}" for part in ("weights", "scales", "zeros")]
        model.graph.initializer.extend(map(numpy_helper.from_array, parts, names))
        nodes += _product(node.input[0], names, result, has_channels_first=node.op_type == "Conv")
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid(CONTRIBUTED, 1))
    return model.SerializeToString()


def _product(value: str, weights: list[str], result: str, has_channels_first: bool) -> list[onnx.NodeProto]:
    """onnxruntime cancels the transpositions between one product and the next."""
    if not has_channels_first:
        return [helper.make_node("DynamicQuantizeMatMul", [value, *weights], [result], domain=CONTRIBUTED)]
    return [
        helper.make_node("Transpose", [value], [f"{result}.before"], perm=[0, 2, 3, 1]),
        *_product(f"{result}.before", weights, f"{result}.after", has_channels_first=False),
        helper.make_node("Transpose", [f"{result}.after"], [result], perm=[0, 3, 1, 2]),
    ]
