"""The exercises of lesson 04."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from perceptron_lib import data, notation, steps
from perceptron_lib.check import mistakes as known
from perceptron_lib.check import models
from perceptron_lib.check.catalogue import cases
from perceptron_lib.check.functions import Case, Facts, Function, Probe, by_rule
from perceptron_lib.check.models import Vector
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.values import ANYTHING, plain, same, shown
from perceptron_lib.check.verdict import Mistake
from perceptron_lib.training import train

# From zeros, these two behave alike: both leave every weight at 0.
_ALIKE = ("label-for-error", "update-not-kept")
_SLIPS = [slip for slip in (*models.LOOP_SLIPS, *models.UPDATE_SLIPS) if slip not in _ALIKE]
_NEVER_MOVE = Mistake(
    "weights-never-move",
    "The weights never leave 0. Is each update kept, and is it made with e rather than y?",
    partial(models.train, "update-not-kept"),
)
# `mended` returns no counts, and without them only these can be told from one another.
_MENDING_SLIPS = ("errors-cancel:counted", "stops-too-early:last", "cap-ignored", "sign-flipped")


def _train(X: Sequence[Vector], y: Sequence[int], eta: float, max_epochs: int) -> tuple[Any, ...]:
    run = train(X, y, eta=eta, max_epochs=max_epochs)
    return run.weights, run.bias, run.mistakes_per_epoch


def _runs(draw: Random) -> list[Case]:
    """OR is not among them: its result is a graded question."""
    corners = [list(x) for x in data.AND.X]
    drawn = []
    for n, rows, unit in (2, 4, 0.5), (3, 5, 1), (1, 3, 0.5), (5, 4, 0.25):
        X = [cases.vector(draw, n, unit) for _ in range(rows)]
        y = draw.sample([0, 1] * rows, rows - 2) + draw.sample([0, 1], 2)
        drawn.append((X, y, draw.choice([0.5, 0.25, 2]), draw.randint(4, 6)))
    return [
        ([[1, 2], [2, 1]], [0, 1], 1, 10),
        ([[1, 2], [2, 1]], [1, 1], 1, 10),
        (corners, list(data.AND.y), 1, 2),
        (corners, list(data.AND.y), 0.5, 10),
        (corners, list(data.XOR.y), 1, 3),
        ([[2]], [0], 1, 10),
        ([[1], [2]], [1, 0], 0.5, 10),
        ([[1], [-0.5], [2]], [0, 1, 1], 0.25, 4),
        *drawn,
    ]


def _first_departure(probe: Probe, case: Case) -> Facts:
    """Train for longer and longer, to find where the student's run first leaves the rule's."""
    X, y, eta, max_epochs = case
    run = train(X, y, eta=eta, max_epochs=max_epochs)
    stops = [
        (f"epoch 1, sample {n}, x = {notation.vector(X[n - 1])}", (X[:n], y[:n], eta, 1))
        for n in range(1, len(X) + 1)
    ]
    stops += [(f"epoch {n}", (X, y, eta, n)) for n in range(2, run.epochs + 1)]
    for place, shorter in stops:
        outcome, wanted = probe(shorter), plain(_train(*shorter))
        got = outcome.value
        if not isinstance(got, list) or len(got) != 3:
            return []
        if isinstance(got[2], list) and len(got[2]) > shorter[3]:
            return [("First differs", f"after epoch {shorter[3]}: asked to stop there, it goes on")]
        if not same(got[:2], wanted[:2]):
            return [
                ("First differs", f"after {place}"),
                ("There you have", f"weights = {shown(got[0])}, bias = {shown(got[1])}"),
                ("The rule has", f"weights = {shown(wanted[0])}, bias = {shown(wanted[1])}"),
            ]
        if not same(got[2], wanted[2]):
            difference = f"the counts are {shown(got[2])}, not {shown(wanted[2])}"
            return [("First differs", f"after {place}: {difference}")]
    return [("First differs", f"after epoch {run.epochs}, which is where the rule stops")]


def _folded(result: Any) -> Any:
    return result if result is ANYTHING else [result[1], *result[0]]


def _claim(name: str, w: Vector, b: float) -> Numbers:
    """Some notes say something about these parameters: which rows of AND do they get wrong?"""

    def worked(z: Vector, y_hat: Vector) -> dict[str, Any]:
        return {"z": z, "is_wrong": [a != y for a, y in zip(y_hat, data.AND.y, strict=True)]}

    def slipped(slip: str) -> dict[str, Any]:
        z = [models.weighted_sum(slip, x, w, b) for x in data.AND.X]
        return worked(z, [models.step(slip, value) for value in z])

    z = [steps.weighted_sum(x, w, b) for x in data.AND.X]
    y_hat = [steps.step(value) for value in z]
    slips = "bias-left-out", "bias-subtracted", "pairs-crossed", "tie-wrong-side"
    return Numbers(
        name,
        worked(z, y_hat),
        [
            *(known.named(slip, slipped(slip)) for slip in slips),
            Mistake(
                "prediction-for-verdict",
                "Are those the predictions? A row is wrong where ŷ differs from AND's target.",
                {"is_wrong": y_hat},
            ),
        ],
        [
            "Hold the parameters still, with no updates, and put all four rows through them.",
            "z = w₁·x₁ + w₂·x₂ + b, and ŷ = 1 when z ≥ 0. A row is wrong when ŷ ≠ y.",
        ],
    )


def _or_result() -> Numbers:
    def summary(w: Vector, b: float, counts: Vector) -> dict[str, Any]:
        return {"w": w, "b": b, "epochs": len(counts), "updates": sum(counts)}

    case = *data.OR, 1, 100
    slips = "tie-wrong-side", "clean-epoch-left-out", "stops-after-one-epoch"
    return Numbers(
        "or_result",
        summary(*_train(*case)),
        [known.named(slip, summary(*models.train(slip, *case))) for slip in slips],
        [
            "Call your `train` on `pl.data.OR`. All four answers are in what it returns.",
            "The list of mistakes has one entry for each epoch, and each mistake is one update.",
        ],
    )


EXERCISES = [
    _claim("still_wrong", (2, 1), -1),
    _claim("ends_here", (1, 1), -1),
    _or_result(),
    Function(
        "train(X, y, eta=1, max_epochs=100)",
        by_rule(_train, _runs),
        [
            *cases.modelled(models.train, _SLIPS),
            _NEVER_MOVE,
            cases.two_inputs_only(_train, lambda X: len(X[0])),
        ],
        [
            "Two loops: epochs outside, samples inside. Decide what starts afresh in each epoch, "
            "and what is carried from one to the next.",
            "In each epoch, count the samples with ŷ ≠ y and update on each as you meet it. "
            "Record the count; stop if it is 0, or if `max_epochs` epochs are done.",
        ],
        returns=["weights", "bias", "mistakes_per_epoch"],
        brought={**cases.FORWARD_PASS, "update": steps.update},
        locate=_first_departure,
    ),
    Function(
        "mended(X, y, eta=1, max_epochs=100)",
        by_rule(lambda *case: _folded(_train(*case)), _runs),
        cases.modelled(
            lambda *case: _folded(models.train(*case)),
            _MENDING_SLIPS,
        ),
        [
            "Print e for every sample, and `total` at the end of each epoch. Why did it stop?",
            "An epoch is clean when every e is 0. Is that what the code tests?",
        ],
    ),
]
