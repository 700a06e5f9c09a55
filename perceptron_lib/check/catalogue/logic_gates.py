"""The exercises of lesson 02."""

from random import Random
from typing import Any

from perceptron_lib import data, steps
from perceptron_lib.check import gates, models
from perceptron_lib.check import mistakes as known
from perceptron_lib.check.catalogue import cases
from perceptron_lib.check.functions import Case, Function, by_rule
from perceptron_lib.check.models import Vector
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.verdict import Mistake

ROWS = data.AND.X
Gate = dict[str, Any]
_SLIPS = ("bias-left-out", "bias-subtracted", "tie-wrong-side", "step-left-out", "sign-for-step")
_DEMANDS = "Each row demands z ≥ 0 or z < 0. The four sums are b, w₂ + b, w₁ + b and w₁ + w₂ + b."
_ROW_ORDER = "Are the rows in the order (0, 0), (0, 1), (1, 0), (1, 1)?"


def _table(weights: Vector, bias: float) -> list[int]:
    return [steps.predict(x, weights, bias) for x in ROWS]


def _tables(draw: Random) -> list[Case]:
    """Weights of opposite signs or far apart, so that no case shows a gate that is asked for."""
    drawn = []
    for _ in range(12):
        weights = [draw.randint(1, 16) / 4, -draw.randint(1, 16) / 4][:: draw.choice([1, -1])]
        row = draw.choice(ROWS)
        drawn.append((weights, draw.choice([0, -0.125]) - steps.weighted_sum(row, weights, 0)))
    return [([2, -2], -1), ([1, 3], -3), ([1, 1], 1), ([1, 1], -5), *drawn]


def _chain(x: Vector, first: Gate, second: Gate) -> int:
    return steps.predict([steps.predict(x, first["w"], first["b"])], second["w"], second["b"])


def _chain_model(slip: str, x: Vector, first: Gate, second: Gate) -> float:
    passed = models.predict(slip, x, first["w"], first["b"])
    return models.predict(slip, [passed], second["w"], second["b"])


def _chains(draw: Random) -> list[Case]:
    """The second neuron has any weight, so that `chain` cannot assume that it is NOT."""
    drawn = []
    for n in (2,) * 14 + (3,) * 8:
        x, w, b = cases.near_the_line(draw, n, draw.choice([0, -0.125, 3, -2]))
        weight = draw.choice([-1, 1]) * draw.randint(9, 40) / 8
        bias = weight * draw.choice([-1, -0.5, -0.5, 0, 1, -2])
        drawn.append((x, {"w": w, "b": b}, {"w": [weight], "b": bias}))
    alarm, copy, always = {"w": [2, -2], "b": -1}, {"w": [2], "b": -1}, {"w": [1], "b": 0}
    return [*((list(x), alarm, second) for second in (copy, always) for x in ROWS), *drawn]


def _and_claim() -> Numbers:
    w, b = (1, 1), -1

    def worked(slip: str) -> dict[str, Any]:
        z = [models.weighted_sum(slip, x, w, b) for x in ROWS]
        return {"z": z, "y_hat": [models.step(slip, value) for value in z]}

    return Numbers(
        "and_claim",
        {"z": [steps.weighted_sum(x, w, b) for x in ROWS], "y_hat": _table(w, b)},
        [known.named(slip, worked(slip)) for slip in _SLIPS],
        [
            "Forget what the note says the answer is. Work out each row from the numbers.",
            "z = w₁·x₁ + w₂·x₂ + b, and ŷ = 1 when z ≥ 0.",
        ],
    )


EXERCISES = [
    gates.gate(
        "and_gate",
        "AND",
        ["One input alone must fall short of the threshold, and two must reach it.", _DEMANDS],
    ),
    gates.gate(
        "or_gate", "OR", ["Either input alone must be enough, but no input must not be.", _DEMANDS]
    ),
    gates.gate(
        "not_gate",
        "NOT",
        [
            "With the input at 0, only the bias speaks. Switching the input on must overrule it.",
            "The two sums are b and w₁ + b. The first must be ≥ 0 and the second < 0.",
        ],
    ),
    gates.gate(
        "nand_gate",
        "NAND",
        ["It fires until both inputs are on, so each input must count against firing.", _DEMANDS],
    ),
    _and_claim(),
    Function(
        "truth_table(weights, bias)",
        by_rule(_table, _tables),
        [
            *cases.modelled(
                lambda slip, w, b: [models.predict(slip, x, w, b) for x in ROWS], _SLIPS
            ),
            Mistake("rows-out-of-order", _ROW_ORDER, lambda w, b: _table(w[::-1], b)),
            Mistake("rows-out-of-order", _ROW_ORDER, lambda w, b: _table(w, b)[::-1]),
            *(
                Mistake(
                    "one-row-only",
                    "Is every row's prediction kept in a list, and returned after the loop?",
                    lambda w, b, row=row: _table(w, b)[row],
                )
                for row in (0, -1)
            ),
        ],
        [
            "Start with an empty list, and add one prediction to it for each row.",
            "The rows are (0, 0), (0, 1), (1, 0), (1, 1). `pl.predict` does one row.",
        ],
    ),
    Function(
        "chain(x, first, second)",
        by_rule(_chain, _chains),
        [
            Mistake(
                "z-passed-on",
                "Is the first neuron passing on its z? It should pass on its ŷ.",
                lambda x, f, s: steps.predict(
                    [steps.weighted_sum(x, f["w"], f["b"])], s["w"], s["b"]
                ),
            ),
            Mistake(
                "second-neuron-ignored",
                "Is the second neuron used, with its own weight and bias? It is not always NOT.",
                lambda x, f, s: steps.predict(x, f["w"], f["b"]),
            ),
            Mistake(
                "second-neuron-ignored",
                "Is the second neuron used, with its own weight and bias? It is not always NOT.",
                lambda x, f, s: 1 - steps.predict(x, f["w"], f["b"]),
            ),
            *cases.modelled(_chain_model, _SLIPS),
        ],
        [
            "Two forward passes. A neuron takes a list of inputs, even when there is only one.",
            "h = step(w·x + b) with the first neuron's numbers; then the same with the second's, "
            "on the input list that holds just h.",
        ],
    ),
    gates.xor_network(
        "xor_network",
        [
            "Say XOR in words that use the gates you have: at least one is on, and also …",
            "Draw two lines with (0, 1) and (1, 0) between them. `first` and `second` each fire on "
            "the inner side of one line; `output` fires where both do.",
        ],
    ),
]
