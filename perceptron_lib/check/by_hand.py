"""The rule worked by hand: one forward pass, one update, or a trace of several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from perceptron_lib import steps
from perceptron_lib.check import mistakes as known
from perceptron_lib.check import models
from perceptron_lib.check.models import Vector
from perceptron_lib.check.numbers import Answer, Numbers
from perceptron_lib.check.values import leaves, plain, same, same_shape
from perceptron_lib.check.verdict import Verdict

_FORWARD_SLIPS = (
    "bias-left-out",
    "bias-subtracted",
    "bias-per-input",
    "pairs-crossed",
    "minus-lost",
    "tie-wrong-side",
    "sign-for-step",
)
_FORWARD_HINTS = (
    "Write down each product with its sign before you add anything. The bias comes last.",
    "z = w₁·x₁ + w₂·x₂ + b. Then ŷ = 1 if z ≥ 0, and 0 if not.",
)
_UPDATE_HINTS = (
    "Go in order: z, then ŷ, then e. Only e decides whether anything moves, and which way.",
    "z = w·x + b, ŷ = 1 if z ≥ 0, and e = y − ŷ. Each new wᵢ is wᵢ + η·e·xᵢ; the new b is b + η·e.",
)


def forward_pass(name: str, weights: Vector, bias: float, x: Vector) -> Numbers:
    answer = {"z": steps.weighted_sum(x, weights, bias), "y_hat": steps.predict(x, weights, bias)}
    mistakes = [
        known.named(slip, models.work(slip, x, 0, weights, bias, 1)._asdict())
        for slip in _forward_slips(answer["z"])
    ]
    return Numbers(name, answer, mistakes, _FORWARD_HINTS, _compare_with_residue)


def update(name: str, weights: Vector, bias: float, x: Vector, y: int, eta: float) -> Numbers:
    forward = forward_pass(name, weights, bias, x)
    w, b = steps.update(x, y, weights, bias, eta)
    answer = {**forward.answer, "e": steps.error(y, forward.answer["y_hat"]), "w": w, "b": b}
    mistakes = [
        known.named(slip, models.work(slip, x, y, weights, bias, eta)._asdict())
        for slip in (*_forward_slips(answer["z"]), *models.CHANGE_SLIPS)
    ]
    return replace(forward, answer=answer, mistakes=mistakes, hints=_UPDATE_HINTS)


@dataclass(frozen=True)
class Trace:
    """Samples in turn. Step n is answered as `<name>_<n>`, and marked on its own."""

    name: str
    weights: Vector
    bias: float
    X: Sequence[Vector]
    y: Sequence[int]
    eta: float

    def step(self, n: int, namespace: Mapping[str, Any]) -> Numbers:
        """Step `n`, from 1. It may start from the right parameters, or from the student's own."""
        if not 1 <= n <= len(self.X):
            raise ValueError(f"{self.name} has steps 1 to {len(self.X)}, so there is no step {n}.")
        start = self.weights, self.bias
        for x, y in zip(self.X[: n - 1], self.y, strict=False):
            start = steps.update(x, y, *start, self.eta)
        true = self._from(n, *start)
        theirs = _parameters(true.read(namespace.get(f"{self.name}_{n - 1}")), len(self.weights))
        if n == 1 or theirs is None or same(plain(theirs), plain(start)):
            return true
        carried = self._from(n, *theirs)

        def mark(exercise: Numbers, given: Answer) -> Verdict:
            if (verdict := _compare_with_residue(true, given)).status == "right":
                return verdict
            if (verdict := _compare_with_residue(carried, given)).status == "right":
                return exercise.right(
                    f"This follows correctly from your step {n - 1}, so it earns its marks. "
                    "When you mend the earlier slip, work this step again."
                )
            return replace(verdict, text=f"Starting from your step {n - 1}: {verdict.text}")

        return replace(true, mark=mark)

    def _from(self, n: int, weights: Vector, bias: float) -> Numbers:
        x, y = self.X[n - 1], self.y[n - 1]
        exercise = update(f"{self.name}_{n}", weights, bias, x, y, self.eta)
        stale = known.named(
            "stale-weights", models.work("", x, y, self.weights, self.bias, self.eta)._asdict()
        )
        return replace(exercise, mistakes=[*exercise.mistakes, stale])


def _forward_slips(z: float) -> tuple[str, ...]:
    """At z = 0, a ŷ of 0 is the tie on the wrong side, not z copied down."""
    return (*_FORWARD_SLIPS, "step-left-out") if z else _FORWARD_SLIPS


def _compare_with_residue(exercise: Numbers, given: Answer) -> Verdict:
    """A z of −2.8e-17 is as good as 0, but it explains a ŷ of 0 better than the tie rule does."""
    verdict = exercise.compare(given)
    if verdict.mistake and verdict.mistake.name == "tie-wrong-side" and leaves(given["z"])[0] < 0:
        return replace(verdict, mistake=known.named("float-residue"))
    return verdict


def _parameters(answer: Any, features: int) -> tuple[Vector, float] | None:
    """The weights and bias that an earlier answer ends with, if it has them."""
    if not isinstance(answer, dict):
        return None
    found = [answer.get("w"), answer.get("b")]
    if not same_shape(found, [[0.0] * features, 0.0]) or not all(
        abs(v) < 1e9 for v in leaves(found)
    ):
        return None
    *w, b = (round(value, 10) for value in leaves(found))
    return w, b
