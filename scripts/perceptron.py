"""Fits a small network with two hidden layers, for the scripts that build the shipped ones."""

from itertools import pairwise

import torch


def fit(inputs, labels, widths, loss, *, epochs, batch, rate, decay, spread=1.0):
    """The three layers, which take the inputs as they are. Training sees them centred and divided by `spread`."""
    layers = [torch.nn.Linear(*pair) for pair in pairwise((inputs.shape[1], *widths))]
    model = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    centre, steps = inputs[::20].float().mean(0), len(labels) // batch
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps * epochs, pct_start=0.1)
    for _ in range(epochs):
        for rows in torch.randperm(len(labels))[: steps * batch].view(steps, batch):
            optimiser.zero_grad()
            loss(model((inputs[rows].float() - centre) / spread), labels[rows]).backward()
            optimiser.step()
            schedule.step()
    layers[0].weight.data /= spread
    layers[0].bias.data -= layers[0].weight.data @ centre
    return layers
