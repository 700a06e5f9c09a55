"""Draws inputs for students' functions. All are multiples of 1/8, which floats hold exactly."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from perceptron_lib import steps
from perceptron_lib.check import mistakes as known
from perceptron_lib.check.values import ANYTHING
from perceptron_lib.check.verdict import Mistake

Neuron = tuple[list[float], list[float], float]  # x, weights, bias
FORWARD_PASS: dict[str, Callable[..., Any]] = {
    "weighted_sum": steps.weighted_sum,
    "step": steps.step,
    "predict": steps.predict,
}


def vector(draw: Random, length: int, unit: float = 0.5) -> list[float]:
    """No entry is 0, which would hide a mistake. A `unit` of 1 gives Python's whole numbers."""
    return [draw.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5]) * unit for _ in range(length)]


def near_the_line(draw: Random, length: int, z: float) -> Neuron:
    """A sample and parameters whose weighted sum is `z`, with a bias that matters."""
    while True:
        x, weights = vector(draw, length), vector(draw, length, draw.choice([1, 0.25]))
        bias = z - sum(w * value for w, value in zip(weights, x, strict=True))
        if bias:
            return x, weights, bias


def modelled(model: Callable[..., Any], slips: Sequence[str]) -> list[Mistake]:
    return [known.named(slip, partial(model, slip)) for slip in slips]


def two_inputs_only(rule: Callable[..., Any], inputs: Callable[[Any], int] = len) -> Mistake:
    """Right for two inputs, and who knows for more. `inputs` counts them in the first argument."""
    return known.named(
        "two-inputs-only", lambda *case: rule(*case) if inputs(case[0]) == 2 else ANYTHING
    )
