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
    """An ONNX model in which each large matrix product or 1 x 1 convolution that has a bias added is in 8 bits."""
    model = onnx.load(path)
    constants = {each.name: each for each in model.graph.initializer}
    producers: dict[str, onnx.NodeProto] = {}
    nodes: dict[str, list[onnx.NodeProto]] = {}
    for node in model.graph.node:
        if node.op_type == "Identity" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]]
        # An identity's result is traced to the node before it.
        producers[node.output[0]] = producers.get(node.input[0], node) if node.op_type == "Identity" else node
        nodes[node.output[0]] = [node]
        product = producers.get(node.input[0]) if node.op_type == "Add" and node.input[1] in constants else None
        if product is not None and _is_large_product(product, constants):
            matrix, bias = (numpy_helper.to_array(constants[each.input[1]]) for each in (product, node))
            is_convolution, result = product.op_type == "Conv", node.output[0]
            parts = (*rounded(matrix[:, :, 0, 0].T if is_convolution else matrix, 0), bias.ravel())
            names = [f"{result}.{part}" for part in ("weights", "scales", "zeros", "bias")]
            model.graph.initializer.extend(
                numpy_helper.from_array(np.asarray(part), name) for part, name in zip(parts, names, strict=True)
            )
            nodes[result] = _product(product.input[0], names, result, is_convolution)
    model.graph.ClearField("node")
    model.graph.node.extend(_needed([each for group in nodes.values() for each in group], model.graph.output[0].name))
    model.opset_import.append(helper.make_opsetid(CONTRIBUTED, 1))
    return model.SerializeToString()


def _is_large_product(node: onnx.NodeProto, constants: dict[str, onnx.TensorProto]) -> bool:
    if node.op_type not in ("Conv", "MatMul") or node.input[1] not in constants:
        return False
    shape = constants[node.input[1]].dims
    return math.prod(shape) >= FEWEST_WEIGHTS and math.prod(shape[2:]) == 1


def _needed(nodes: list[onnx.NodeProto], result: str) -> list[onnx.NodeProto]:
    wanted, needed = {result}, []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            needed.append(node)
    return needed[::-1]


def _product(value: str, weights: list[str], result: str, has_channels_first: bool) -> list[onnx.NodeProto]:
    """onnxruntime cancels the transpositions between one product and the next."""
    if not has_channels_first:
        return [helper.make_node("DynamicQuantizeMatMul", [value, *weights], [result], domain=CONTRIBUTED)]
    return [
        helper.make_node("Transpose", [value], [f"{result}.before"], perm=[0, 2, 3, 1]),
        *_product(f"{result}.before", weights, f"{result}.after", has_channels_first=False),
        helper.make_node("Transpose", [f"{result}.after"], [result], perm=[0, 3, 1, 2]),
    ]
