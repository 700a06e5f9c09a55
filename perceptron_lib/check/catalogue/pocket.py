"""The pocket rule of lesson 05, and the ways in which learners get it wrong."""

import math
from functools import partial
from random import Random
from typing import Any

from perceptron_lib import limits
from perceptron_lib.check import models
from perceptron_lib.check.catalogue import cases
from perceptron_lib.check.functions import Case, Function, by_rule
from perceptron_lib.check.models import Vector
from perceptron_lib.check.verdict import Mistake
from perceptron_lib.training import train

QUESTIONS = {
    "pocket-keeps-last": "Are those the last parameters? The pocket keeps the best.",
    "pocket-shares-list": (
        "Is the pocket the very list that training goes on changing? Put a copy in it."
    ),
    "pocket-without-bias": "Does the bias go into the pocket together with its weights?",
    "pocket-swapped-on-tie": "Do parameters that are only as good replace those in the pocket?",
    "pocket-once-an-epoch": "Is the pocket tried once an epoch? Try it after every update.",
    "pocket-record-not-kept": "When the pocket changes, does the count to beat change too?",
    "pocket-keeps-worst": "Is the comparison the right way round? Fewer wrong is better.",
    "pocket-starts-empty": "Do the starting zeros get their turn in the pocket, with their count?",
    "pocket-steers-training": (
        "Is an update undone when it is no better? Training goes on from the current parameters."
    ),
}
_RULE_SLIPS = (
    "tie-wrong-side",
    "sign-flipped",
    "bias-not-updated",
    "bias-per-feature",
    "errors-cancel",
    "stops-after-one-epoch",
    "cap-off-by-one",
    "cap-off-by-one:short",
)


def _pocket(X: Any, y: Any, epochs: int) -> limits.Parameters:
    return limits.pocket(train(X, y, max_epochs=epochs))


def _model(slip: str, X: list[Vector], y: Vector, epochs: int) -> tuple[Vector, float]:
    def count(w: Vector, b: float) -> float:
        errors = [label - models.predict(slip, x, w, b) for x, label in zip(X, y, strict=True)]
        return sum(errors if slip == "errors-cancel" else map(abs, errors))

    current: tuple[Vector, float] = [0] * len(X[0]), 0
    best, fewest = current, math.inf if slip == "pocket-starts-empty" else count(*current)
    slipped = {"stops-after-one-epoch": 1, "cap-off-by-one": epochs + 1}
    for _ in range(slipped.get(slip, epochs - (slip == "cap-off-by-one:short"))):
        for i, (x, label) in enumerate(zip(X, y, strict=True), 1):
            _, _, e, w, b = models.work(slip, x, label, *current, 1)
            current = w, b
            if i < len(X) if slip == "pocket-once-an-epoch" else not e:
                continue
            wrong = count(*current)
            better = {
                "pocket-swapped-on-tie": wrong <= fewest,
                "pocket-keeps-worst": wrong > fewest,
            }
            if better.get(slip, wrong < fewest):
                best, fewest = current, fewest if slip == "pocket-record-not-kept" else wrong
            if slip == "pocket-steers-training":
                current = best
    return {
        "pocket-keeps-last": current,
        "pocket-shares-list": (current[0], best[1]),
        "pocket-shares-list:once-filled": (current[0] if any(best[0]) else best[0], best[1]),
        "pocket-without-bias": (best[0], current[1]),
        "pocket-without-bias:zero": (best[0], 0),
    }.get(slip, best)


def _runs(draw: Random) -> list[Case]:
    """The first few are chosen so that every known mistake shows, and differently."""
    drawn = []
    for n, rows in (2, 6), (3, 6), (1, 5), (4, 7):
        X = [cases.vector(draw, n, draw.choice([1, 0.5])) for _ in range(rows)]
        drawn.append((X, draw.sample([0, 1] * rows, rows), draw.randint(2, 3)))
    return [
        ([[3, 2], [0, -1], [0, 1]], [0, 0, 1], 1),
        ([[-1, 0], [2, -1], [-1, 3]], [0, 1, 1], 1),
        ([[0, -1], [2, 0], [2, 3], [0, 3]], [0, 1, 0, 0], 2),
        *drawn,
    ]


EXERCISE = Function(
    "pocket(X, y, epochs)",
    by_rule(_pocket, _runs),
    [
        *(
            Mistake(name := slip.partition(":")[0], QUESTIONS[name], partial(_model, slip))
            for slip in (*QUESTIONS, "pocket-shares-list:once-filled", "pocket-without-bias:zero")
        ),
        *cases.modelled(_model, _RULE_SLIPS),
        cases.two_inputs_only(_pocket, lambda X: len(X[0])),
    ],
    [
        "Keep two sets of parameters: the current ones, which train as usual, and the pocket's. "
        "A helper that counts the wrong samples for any parameters makes it short.",
        "The pocket starts with the zeros and their count. After each update, count again; if the "
        "count is smaller than the pocket's, store copies of the weights, the bias and the count.",
    ],
    returns=["weights", "bias"],
    forbidden=["perceptron_lib.limits"],
)
