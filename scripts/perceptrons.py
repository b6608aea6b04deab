"""Fits and saves the small networks that pdfq ships."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import torch

from pdfq.arrays import write_arrays
from pdfq.repair.audit.network import FORMAT_VERSION


def perceptron(*widths, seed=0):
    torch.manual_seed(seed)
    return [torch.nn.Linear(*pair) for pair in pairwise(widths)]


def fit(layers, inputs, loss, rows, epochs, batch, rate, decay=0.1):
    """`inputs(rows)` gives a batch, and `loss(outputs, rows)` its loss."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rows = torch.from_numpy(rows)
    model = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    # Centred inputs are learnt from faster. The centre goes into the first layer's biases afterwards.
    centre = inputs(rows[::50]).flatten(0, -2).mean(dim=0)
    layers[0].bias.data += layers[0].weight.data @ centre
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=decay, fused=True)
    steps = len(rows) // batch
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps * epochs, pct_start=0.1)
    for epoch in range(epochs):
        total = 0.0
        for chosen in rows[torch.randperm(len(rows))][: steps * batch].view(steps, batch):
            value = loss(model(inputs(chosen) - centre), chosen)
            optimiser.zero_grad()
            value.backward()
            optimiser.step()
            schedule.step()
            total += value.item()
        print(f"epoch {epoch + 1} of {epochs}: loss {total / steps:.4f}", flush=True)
    layers[0].bias.data -= layers[0].weight.data @ centre


def fitted(inputs, labels, widths, loss, *, spread=1.0, **settings):
    """For inputs that are all in one tensor. Training sees them divided by `spread`, and the layers take them whole."""
    layers = perceptron(inputs.shape[1], *widths)
    fit(
        layers,
        lambda rows: inputs[rows].float() / spread,
        lambda outputs, rows: loss(outputs, labels[rows]),
        np.arange(len(labels)),
        **settings,
    )
    layers[0].weight.data /= spread
    return layers


def averaged(members):
    """One perceptron whose output is the mean of several's."""
    first, second, last = zip(*members, strict=True)
    weights = (
        torch.cat([layer.weight for layer in first]),
        torch.block_diag(*(layer.weight for layer in second)),
        torch.cat([layer.weight for layer in last], dim=1) / len(members),
    )
    biases = (
        *(torch.cat([layer.bias for layer in layers]) for layers in (first, second)),
        sum(layer.bias for layer in last) / len(members),
    )
    return [SimpleNamespace(weight=weight, bias=bias) for weight, bias in zip(weights, biases, strict=True)]


def quantised(weights):
    """Bytes, and a scale for each row."""
    scales = np.abs(weights).max(axis=1).clip(1e-6) / 127
    return (weights / scales[:, None]).round().astype(np.int8), scales.astype(np.float32)


def layer_arrays(layers):
    arrays = {}
    for i, layer in enumerate(layers):
        arrays[f"weights{i}"], arrays[f"scales{i}"] = quantised(layer.weight.detach().numpy())
        arrays[f"biases{i}"] = layer.bias.detach().numpy()
    return arrays


def save(path, layers, **notes):
    write_arrays(path, FORMAT_VERSION, layer_arrays(layers), **notes)
