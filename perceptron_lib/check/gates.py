"""Checks weights that were chosen for a logic gate. Any that give its truth table are right."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from perceptron_lib import data, notation, steps
from perceptron_lib.check import mistakes as known
from perceptron_lib.check.numbers import Answer, Numbers
from perceptron_lib.check.values import leaves
from perceptron_lib.check.verdict import Mistake, Verdict
from perceptron_lib.inputs import Tie

_INVERTED = Mistake(
    "gate-inverted", "Every row is the opposite of its target. Are the signs flipped?"
)
_OTHER_GATE = "These weights make {}. Which rows should be on the other side of the line?"
_NOT_FINITE = "Weights and biases must be ordinary, finite numbers."


def gate(name: str, kind: str, hints: Sequence[str]) -> Numbers:
    """One neuron, answered as `dict(w=..., b=...)`, that should be the gate `kind`."""
    table = data.GATES[kind]
    return Numbers(
        name, {"w": table.X[0], "b": 0}, hints=hints, mark=partial(mark_neuron, kind, table)
    )


def mark_neuron(kind: str, table: data.Data, exercise: Numbers, given: Answer) -> Verdict:
    """Whether the `w` and `b` that were given make `table`, the truth table of the gate `kind`."""
    X, y = table
    if not _finite([given["w"], given["b"]]):
        return exercise.wrong(_NOT_FINITE)
    w, b = _neuron(given)

    def outputs(bias: float, tie: Tie = "positive") -> tuple[int, ...]:
        return tuple(steps.predict(x, w, bias, tie=tie) for x in X)

    got = outputs(b)
    if got == y:
        return exercise.right(f"{notation.parameters(w, b)} gives every row of {kind}.")
    other = next((other for other, rows in data.GATES.items() if rows.y == got), None)
    mistake = None
    if outputs(b, "negative") == y:
        mistake = known.named("tie-wrong-side")
    elif all(a != target for a, target in zip(got, y, strict=True)):
        mistake = _INVERTED
    elif outputs(-b) == y:
        mistake = known.named("bias-subtracted")
    elif other:
        mistake = Mistake("other-gate", _OTHER_GATE.format(other))
    facts = [
        (
            f"x = {notation.vector(x)}",
            f"z = {notation.number(steps.weighted_sum(x, w, b))}, so ŷ = {a}; wanted {target}",
        )
        for x, a, target in zip(X, got, y, strict=True)
        if a != target
    ]
    return exercise.wrong(f"{notation.parameters(w, b)} is not {kind}.", facts, mistake)


def xor_network(name: str, hints: Sequence[str]) -> Numbers:
    """Three neurons: `first` and `second` see the inputs, and `output` sees those two."""
    shape = dict.fromkeys(["first", "second", "output"], {"w": (0, 0), "b": 0})  # noqa: RUF024

    def mark(exercise: Numbers, given: Answer) -> Verdict:
        if not _finite([given[key] for key in shape]):
            return exercise.wrong(_NOT_FINITE)
        first, second, output = (_neuron(given[key]) for key in shape)

        def wrong_rows(tie: Tie) -> list[tuple[str, str]]:
            rows = []
            for x, target in zip(*data.XOR, strict=True):
                h = [steps.predict(x, *neuron, tie=tie) for neuron in (first, second)]
                if (got := steps.predict(h, *output, tie=tie)) != target:
                    path = f"first gives {h[0]}, second {h[1]}, output {got}; wanted {target}"
                    rows.append((f"x = {notation.vector(x)}", path))
            return rows

        if not (rows := wrong_rows("positive")):
            return exercise.right("Your three neurons give every row of XOR.")
        mistake = None if wrong_rows("negative") else known.named("tie-wrong-side")
        return exercise.wrong("This network is not XOR.", rows, mistake)

    return Numbers(name, shape, hints=hints, mark=mark)


def _finite(values: Any) -> bool:
    return all(map(math.isfinite, leaves(values)))


def _neuron(given: Answer) -> tuple[list[float], float]:
    """Its weights and bias, with 0.1 + 0.2 read as 0.3."""
    *w, b = (float(f"{value:.13g}") for value in leaves([given["w"], given["b"]]))
    return w, b
