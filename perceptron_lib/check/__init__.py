"""Checks that name the mistake.

A test cell makes one visible check, and then a hidden one by the same name:

    pl.check.function("update")
    ### BEGIN HIDDEN TESTS
    pl.check.hidden("update", seed=1234)
    ### END HIDDEN TESTS

Each reads the answer from the notebook, by its name. Points belong to the cell, not to the check.
"""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from perceptron_lib.check import by_hand, catalogue
from perceptron_lib.check.functions import Example, Function
from perceptron_lib.check.models import Vector
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.verdict import RECORD, CheckFailed, Mistake, Verdict, announce
from perceptron_lib.notes import Note

__all__ = [
    "RECORD",
    "CheckFailed",
    "Mistake",
    "forward_pass",
    "function",
    "hidden",
    "hint",
    "numbers",
    "trace",
    "update",
]


@dataclass
class _Checked:
    exercise: Function | Numbers
    verdict: Verdict


_checked: dict[str, _Checked] = {}
_hints_given: Counter[str] = Counter()


def function(
    signature: str,
    *,
    examples: Sequence[Example] = (),
    mistakes: Sequence[Mistake] = (),
    hints: Sequence[str] = (),
) -> None:
    """Check a function: one of the course's by name, or your own by signature and `examples`.

    Each example is `(arguments, result)`. Put the simplest first: a student sees the first to fail.
    """
    if examples:
        if "(" not in signature:
            raise ValueError(f"Give the whole signature, such as '{signature}(x, y)'.")
        exercise = Function(signature, lambda _: examples, mistakes, hints)
    else:
        exercise = catalogue.find(signature, Function)
    _report(exercise, exercise.judge(_notebook(), exercise.examples(Random(0))))


def numbers(
    name: str,
    *,
    answer: Mapping[str, Any] | None = None,
    mistakes: Sequence[Mistake] = (),
    hints: Sequence[str] = (),
) -> None:
    """Check `name = dict(...)`: one of the course's questions, or your own against `answer`."""
    exercise = Numbers(name, answer, mistakes, hints) if answer else catalogue.find(name, Numbers)
    _report(exercise, exercise.judge(_notebook()))


def forward_pass(name: str, *, w: Vector, b: float, x: Vector) -> None:
    """Check `name = dict(z=..., y_hat=...)`."""
    exercise = by_hand.forward_pass(name, w, b, x)
    _report(exercise, exercise.judge(_notebook()))


def update(name: str, *, w: Vector, b: float, x: Vector, y: int, eta: float) -> None:
    """Check `name = dict(z=..., y_hat=..., e=..., w=..., b=...)`."""
    exercise = by_hand.update(name, w, b, x, y, eta)
    _report(exercise, exercise.judge(_notebook()))


def trace(
    name: str, step: int, *, w: Vector, b: float, X: Sequence[Vector], y: Sequence[int], eta: float
) -> None:
    """Check one step, `<name>_<step>`, of a trace. An earlier slip does not count again."""
    exercise = by_hand.Trace(name, w, b, X, y, eta).step(step, _notebook())
    _report(exercise, exercise.judge(_notebook()))


def hidden(name: str, *, seed: int | None = None, examples: Sequence[Example] = ()) -> None:
    """Raise unless `name` passed its visible check and, if it is a function, other cases too.

    The other cases are drawn from `seed` for the course's functions, and are `examples` for yours.
    """
    checked = _find(name)
    if checked.verdict.status != "right":
        raise CheckFailed(checked.verdict)
    if isinstance(exercise := checked.exercise, Function):
        if not examples and seed is None:
            raise ValueError(f"The hidden check of {name!r} needs other cases: seed= or examples=.")
        verdict = exercise.judge(_notebook(), examples or exercise.examples(Random(seed)))
        if verdict.status != "right":
            announce(replace(verdict, status="wrong", hidden=True), must_pass=True)


def hint(name: str) -> Note:
    """The next hint for an exercise whose check has run: first a nudge, then the formula."""
    hints = _find(name).exercise.hints
    if not hints:
        return Note(f"There is no hint for `{name}`.")
    _hints_given[name] += 1
    given = enumerate(hints[: _hints_given[name]], 1)
    return Note(*(f"Hint {n} of {len(hints)}: {text}" for n, text in given))


def _notebook() -> dict[str, Any]:
    """The names in the notebook that called the check."""
    return sys._getframe(2).f_globals


def _report(exercise: Function | Numbers, verdict: Verdict) -> None:
    _checked[exercise.name] = _Checked(exercise, verdict)
    announce(verdict, must_pass=False)


def _find(name: str) -> _Checked:
    if name not in _checked:
        raise LookupError(
            f"No check called {name!r} has run yet: run its check cell first. "
            f"These have: {', '.join(_checked) or 'none'}."
        )
    return _checked[name]
