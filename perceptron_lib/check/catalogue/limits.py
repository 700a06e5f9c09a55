"""The exercises of lesson 05."""

import math
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from perceptron_lib import data, limits
from perceptron_lib.check import gates, models
from perceptron_lib.check import mistakes as known
from perceptron_lib.check.catalogue import cases, pocket
from perceptron_lib.check.functions import Case, Function, by_rule
from perceptron_lib.check.models import Vector
from perceptron_lib.check.numbers import Answer, Numbers
from perceptron_lib.check.values import leaves, same
from perceptron_lib.check.verdict import Mistake, Verdict
from perceptron_lib.training import train

_QUESTIONS = {
    "one-left-out": "Is R measured on x alone? The bias has an input too: use (x, 1).",
    "length-without-bias": "Is the bias missing from the length? It is the length of (w, b).",
    "not-normalised": "Is s·z divided by the length of (w, b)? Doubling both must not change γ.",
    "root-left-out": "Is the square root missing from the length of (w, b)?",
    "sign-left-out": "Is z multiplied by s? For y = 0, the right side is the negative one.",
    "label-for-sign": "Is y used for s? For y = 0, s is −1.",
    "sign-reversed": "Is s the wrong way round? It is +1 for y = 1.",
    "distance-without-side": "Does `abs` hide a sample on the wrong side? Its s·z is negative.",
    "farthest-for-closest": "Is that the safest sample? The margin is set by the least safe one.",
    "smallest-starts-at-zero": "Does your smallest so far start at 0? Every s·z may be above that.",
    "square-left-out": "Is all of R/γ squared, the part below the line too?",
    "epochs-for-updates": "Are those epochs? The theorem counts updates: `len(run.updates)`.",
    "steps-for-updates": "Are those all the steps? Only a mistake is an update.",
    "average-unweighted": "Does each line count once for every step that it lasted?",
    "sum-for-average": "Is that the total? Divide by the number of steps.",
    "divided-by-lines": "Is the total divided by the number of lines? Divide by the steps.",
    "pocket-keeps-last": pocket.QUESTIONS["pocket-keeps-last"],
    "pocket-keeps-longest": "Did that line last longest? Our pocket goes by the samples wrong.",
    "sum-for-product": "Is that x₁ + x₂? A neuron can add by itself. The new feature multiplies.",
    "feature-unused": "With w₃ = 0 this is a line on the floor again. What can w₃ do for (1, 1)?",
}


def _mistake(name: str, model: Any = None) -> Mistake:
    return (
        Mistake(name, _QUESTIONS[name], model) if name in _QUESTIONS else known.named(name, model)
    )


def _closest(slip: str, X: list[Vector], y: Vector, w: Vector, b: float) -> float:
    """The smallest s·z, as someone who makes this slip finds it."""
    safety = [0.0] if slip == "smallest-starts-at-zero" else []
    for x, label in zip(X, y, strict=True):
        z, s = models.weighted_sum(slip, x, w, b), 2 * label - 1
        slipped = {
            "sign-left-out": z,
            "label-for-sign": label * z,
            "sign-reversed": -s * z,
            "distance-without-side": abs(z),
        }
        safety.append(slipped.get(slip, s * z))
    return max(safety) if slip == "farthest-for-closest" else min(safety)


def _margin(slip: str, X: list[Vector], y: Vector, w: Vector, b: float) -> float:
    length = math.hypot(*w, b)
    slipped = {
        "length-without-bias": math.hypot(*w),
        "not-normalised": 1,
        "root-left-out": length**2,
    }
    return _closest(slip, X, y, w, b) / slipped.get(slip, length)


def _true_margin(X: Any, y: Any, weights: Vector, bias: float) -> float:
    return limits.Bound.of(X, y, weights, bias).margin


def _lines(draw: Random) -> list[Case]:
    drawn = []
    for n, rows, separates in (
        (2, 4, True),
        (2, 5, False),
        (3, 4, True),
        (1, 3, True),
        (5, 6, False),
    ):
        X = [cases.vector(draw, n) for _ in range(rows)]
        weights, (bias,) = cases.vector(draw, n, 0.25), cases.vector(draw, 1)
        y = [int(models.predict("", x, weights, bias)) for x in X]
        y[-1] = y[-1] if separates else 1 - y[-1]
        drawn.append((X, y, weights, bias))
    return [
        ([[4, 1], [0, -1]], [1, 0], [2, 2], -1),
        ([[1, 1], [-3, -1], [4, 2]], [1, 0, 1], [2, 2], -1),
        ([[4, 1], [2, 0]], [1, 0], [2, 2], -1),
        *drawn,
    ]


_SIDE_SLIPS = ("sign-left-out", "label-for-sign", "sign-reversed", "farthest-for-closest")


def _bound_by_hand() -> Numbers:
    case: Any = [(2, 3), (0, 2), (4, 1), (1, -2)], (1, 0, 1, 0), (2, 1), -4
    bound = limits.Bound.of(*case)
    right = {
        "R_squared": max(bound.reach),
        "length_squared": bound.length_squared,
        "smallest": min(bound.safety),
    }

    def carried(**slipped: float) -> dict[str, float]:
        R_squared, length_squared, smallest = (right | slipped).values()
        return slipped | {"bound": R_squared * length_squared / (smallest**2 or 1)}

    return Numbers(
        "bound_by_hand",
        right | {"bound": bound.updates},
        [
            _mistake("one-left-out", carried(R_squared=right["R_squared"] - 1)),
            _mistake("length-without-bias", carried(length_squared=right["length_squared"] - 4**2)),
            *(
                _mistake(slip, carried(smallest=_closest(slip, *case)))
                for slip in ("sign-left-out", "label-for-sign", "sign-reversed")
            ),
            _mistake("farthest-for-closest", carried(smallest=max(bound.safety))),
            _mistake("square-left-out", {"bound": bound.updates * right["smallest"]}),
        ],
        [
            "Make a table like the one for AND: for each sample, z, then s·z, then ‖(x, 1)‖².",
            "R² is the largest x₁² + x₂² + 1, and ‖(w, b)‖² is w₁² + w₂² + b². Multiply them, and "
            "divide by the square of the smallest s·z.",
        ],
    )


def _squeeze() -> Numbers:
    gaps, y = (0.5, 0.25, 0.125), (1, 0, 1)
    sets = [[(g, 1), (-g, 2), (g, 3)] for g in gaps]
    runs = [train(X, y) for X in sets]
    bounds = [limits.Bound.of(X, y, (1, 0), 0).updates for X in sets]
    without_one = [bound - 1 / g**2 for bound, g in zip(bounds, gaps, strict=True)]
    return Numbers(
        "squeeze",
        {"updates": [len(run.updates) for run in runs], "bounds": bounds},
        [
            _mistake("epochs-for-updates", {"updates": [run.epochs for run in runs]}),
            _mistake("steps-for-updates", {"updates": [len(run.steps) for run in runs]}),
            _mistake("one-left-out", {"bounds": without_one}),
            _mistake("square-left-out", {"bounds": [math.sqrt(bound) for bound in bounds]}),
            _mistake(
                "square-left-out",
                {"bounds": [bound * g for bound, g in zip(bounds, gaps, strict=True)]},
            ),
        ],
        [
            "Loop over the three gaps. For each, build X, train on it, and count the updates.",
            "The bound is R²/γ². For this line z is just x₁ and the length is 1. R² is the largest "
            "x₁² + x₂² + 1.",
        ],
    )


def _two_cures() -> Numbers:
    lines, lasted, wrong = [(1, 2, -1), (3, 0, -2), (2, -2, -3)], (5, 2, 1), (3, 2, 4)
    columns = list(zip(*lines, strict=True))
    totals = [sum(n * value for n, value in zip(lasted, column, strict=True)) for column in columns]
    return Numbers(
        "two_cures",
        {
            "pocket": lines[wrong.index(min(wrong))],
            "averaged": [total / sum(lasted) for total in totals],
        },
        [
            _mistake("pocket-keeps-last", {"pocket": lines[-1]}),
            _mistake("pocket-keeps-longest", {"pocket": lines[lasted.index(max(lasted))]}),
            _mistake("average-unweighted", {"averaged": [sum(c) / len(c) for c in columns]}),
            _mistake("sum-for-average", {"averaged": totals}),
            _mistake("divided-by-lines", {"averaged": [total / len(lines) for total in totals]}),
        ],
        [
            "Each cure looks at just one of the table's last two columns. Which needs which?",
            "For each of w₁, w₂ and b: multiply every value by the steps that it lasted, add up, "
            "and divide by the number of steps in all.",
        ],
    )


def _mark_lifted(exercise: Numbers, given: Answer) -> Verdict:
    """Any weights that give XOR on the lifted rows are right."""
    if not same(given["x3"], [float(value) for value in exercise.answer["x3"]]):
        return exercise.compare(given)
    lifted = data.Data([(*x, math.prod(x)) for x in data.XOR.X], data.XOR.y)
    verdict = gates.mark_neuron("XOR", lifted, exercise, given)
    if verdict.status == "wrong" and leaves(given["w"])[2] == 0:
        return replace(verdict, mistake=_mistake("feature-unused"))
    return verdict


_MARGIN_SLIPS = (
    *_SIDE_SLIPS,
    "distance-without-side",
    "smallest-starts-at-zero",
    "length-without-bias",
    "not-normalised",
    "root-left-out",
    *models.SUM_SLIPS,
)

EXERCISES = [
    _bound_by_hand(),
    Function(
        "margin(X, y, weights, bias)",
        by_rule(_true_margin, _lines),
        [
            *(_mistake(slip, partial(_margin, slip)) for slip in _MARGIN_SLIPS),
            cases.two_inputs_only(_true_margin, lambda X: len(X[0])),
        ],
        [
            "Make a list with one number for each sample, s·z. The length is worked out just once.",
            "γ = (the smallest s·z) / √(w₁² + … + wₙ² + b²), with s = +1 or −1 by the label.",
        ],
        forbidden=["perceptron_lib.limits"],
    ),
    _squeeze(),
    _two_cures(),
    pocket.EXERCISE,
    Numbers(
        "lifted_xor",
        {"x3": [math.prod(x) for x in data.XOR.X], "w": (0, 0, 0), "b": 0},
        [_mistake("sum-for-product", {"x3": [sum(x) for x in data.XOR.X]})],
        [
            "XOR agrees with a gate that you know on three rows. On which row is x₃ not 0?",
            "z = w₁·x₁ + w₂·x₂ + w₃·x₃ + b. Choose w₁, w₂ and b for the three rows on the floor. "
            "Then w₃ moves the fourth row's z alone: take it below 0.",
        ],
        _mark_lifted,
    ),
]
