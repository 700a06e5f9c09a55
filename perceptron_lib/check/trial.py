"""One run of a student's function over the examples, and what can be read from it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from perceptron_lib.check import mistakes as known
from perceptron_lib.check.calling import Outcome, call_each, students_line
from perceptron_lib.check.values import ANYTHING, leaves, plain, same, same_shape, shown
from perceptron_lib.check.verdict import Mistake, Status, Verdict

if TYPE_CHECKING:
    from perceptron_lib.check.functions import Case, Example, Function


class Trial:
    def __init__(
        self,
        exercise: Function,
        function: Callable[..., Any],
        examples: Sequence[Example],
        prepare: Callable[[Any], Any],
    ) -> None:
        self.exercise, self.function, self.prepare = exercise, function, prepare
        self.passed = [[prepare(value) for value in case] for case, _ in examples]
        self.results = list(zip(examples, call_each(function, self.passed), strict=False))
        self.failures = [
            (case, wanted, outcome)
            for (case, wanted), outcome in self.results
            if not (outcome.returned and same(outcome.value, wanted))
        ]

    @classmethod
    def best(
        cls, exercise: Function, function: Callable[..., Any], examples: Sequence[Example]
    ) -> Trial:
        """Lists go in. Code that cannot digest them may be written for arrays, which is as good."""
        lists = cls(exercise, function, examples, _copied)
        if not lists.failures or lists.failures[-1][2].endless or lists.mistake:
            return lists
        trials = [lists]
        # Arrays of floats would hide a truncated update, so only code that needs them gets them.
        for dtype in (None, float) if lists.misfits() else (None,):
            trials.append(cls(exercise, function, examples, partial(_as_array, dtype)))
            if not trials[-1].failures:
                return trials[-1]
        return min(trials, key=cls.misfits)

    def misfits(self) -> int:
        """How many calls gave no result of the right shape. A crash counts twice."""
        return sum(
            (not outcome.returned) + (not same_shape(outcome.value, wanted))
            for _, wanted, outcome in self.failures
        )

    @cached_property
    def mistake(self) -> Mistake | None:
        """The known mistake that predicts every result, the right ones too."""
        if any("Cannot cast ufunc" in _message(outcome.error) for *_, outcome in self.failures):
            return known.INTEGER_ARRAY
        return next((m for m in self.exercise.mistakes if self._behaves_like(m.model)), None)

    def _behaves_like(self, model: Callable[..., Any]) -> bool:
        witnessed = False
        for (case, _), outcome in self.results:
            try:
                predicted = model(*deepcopy(case))
            except (ArithmeticError, LookupError, TypeError, ValueError):
                if outcome.error is None:
                    return False
                continue
            if predicted is not ANYTHING:
                if not (outcome.returned and same(outcome.value, plain(predicted))):
                    return False
                witnessed = True
        return witnessed

    def verdict(self) -> Verdict:
        name = self.exercise.name
        banned = (*self.exercise.forbidden, *known.READY_MADE)
        if any(c.startswith(banned) for _, o in self.results for c in o.library_calls):
            text = f"Your `{name}` has a library do the very work that it is meant to do."
            return self._say("wrong", text, mistake=known.LIBRARY_CALL)
        if not self.failures:
            return self._say("right", f"All {len(self.results)} cases agree.{self._remarks()}")
        if all(isinstance(o.error, NotImplementedError) for _, o in self.results):
            text = "Write your code, delete `raise NotImplementedError()`, and run both cells."
            return self._say("not-attempted", text)
        if header := self._changed_header():
            facts = [
                ("Yours takes", header),
                ("It should take", ", ".join(self.exercise.parameters)),
            ]
            text = f"The arguments of `{name}` have been changed."
            return self._say("wrong", text, facts, known.CHANGED_ARGUMENTS)
        return self._first_failure()

    def _first_failure(self) -> Verdict:
        name, mistake = self.exercise.name, self.mistake
        case, wanted, outcome = self.failures[-1 if self.failures[-1][2].endless else 0]
        pairs = zip(self.exercise.parameters, case, strict=False)
        facts = [("Call", f"{name}({', '.join(f'{p}={shown(plain(v))}' for p, v in pairs)})")]
        if self.prepare is not _copied:
            facts.append(("Lists given as", "NumPy arrays, since your code seems to expect them"))
        if outcome.endless:
            text = f"Your `{name}` did not finish on this case, so it was stopped."
            return self._say("wrong", text, facts, mistake or known.NEVER_ENDS)
        if outcome.error is not None:
            if place := students_line(outcome.error, self.function):
                facts.append((f"Line {place[1]}", f"{place[2]}    # in {place[0]}".strip()))
            facts.append((type(outcome.error).__name__, _message(outcome.error)))
            mistake = known.unknown_name(outcome.error) or mistake
            return self._say("wrong", f"Your `{name}` stopped with an error.", facts, mistake)
        if outcome.value is None:
            text = f"Your `{name}` returned nothing (`None`) on this case."
            mistake = known.MISSING_RETURN
            if outcome.printed and all(o.value is None for _, o in self.results):
                mistake = known.PRINT_FOR_RETURN
        else:
            text = f"Your `{name}` and the rule disagree on this case."
            facts.append(("Yours gives", self._result(outcome.value)))
        facts.append(("The rule gives", self._result(wanted)))
        if self.exercise.locate and outcome.value is not None:
            facts += self.exercise.locate(self._probe, case)
        if outcome.printed.strip():
            facts.append(("It printed", "\n".join(outcome.printed.strip().splitlines()[:5])))
        return self._say("wrong", text, facts, mistake)

    def _probe(self, case: Case) -> Outcome:
        return call_each(self.function, [[self.prepare(value) for value in case]])[0]

    def _result(self, value: Any) -> str:
        names = self.exercise.returns
        if names and isinstance(value, list) and len(value) == len(names):
            return ", ".join(f"{n} = {shown(part)}" for n, part in zip(names, value, strict=True))
        return shown(value)

    def _changed_header(self) -> str | None:
        """Their parameters, if they cannot take our arguments or take them in another order."""
        ours = self.exercise.parameters
        try:
            signature = inspect.signature(self.function)
        except ValueError:  # a built-in function
            return None
        theirs = list(signature.parameters)
        try:
            signature.bind(*ours)
        except TypeError:
            return ", ".join(theirs) or "no arguments"
        moved = any(name in ours and ours.index(name) != i for i, name in enumerate(theirs))
        return ", ".join(theirs) if moved else None

    def _remarks(self) -> str:
        """What a tutor would mention about a right answer."""
        if self.prepare is not _copied:
            return (
                " One thing to know: it works on NumPy arrays, but not on plain lists. Converting "
                "its arguments with `np.array(…, dtype=float)` makes it work on both."
            )
        for ((case, _), _), passed in zip(self.results, self.passed, strict=True):
            for name, before, after in zip(self.exercise.parameters, case, passed, strict=False):
                if type(before) is list and _differs(before, after):
                    return (
                        f" One thing to know: it changes the `{name}` that it is given, so its "
                        "caller loses the old values. Working on a copy avoids that."
                    )
        return ""

    def _say(
        self,
        status: Status,
        text: str,
        facts: Sequence[tuple[str, str]] = (),
        mistake: Mistake | None = None,
    ) -> Verdict:
        return Verdict(self.exercise.name, status, text, facts, mistake, self.exercise.hints)


def _copied(value: Any) -> Any:
    if type(value) is list:
        return [_copied(item) for item in value]
    return value if type(value) in (int, float) else deepcopy(value)


def _as_array(dtype: type | None, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_array(dtype, item) for key, item in value.items()}
    if isinstance(value, list) and all(isinstance(leaf, float) for leaf in leaves(plain(value))):
        return np.array(value, dtype=dtype)
    return deepcopy(value)


def _differs(before: list[Any], after: Any) -> bool:
    try:
        return bool(before != after)
    except ValueError:  # they put an array into our list
        return True


def _message(error: BaseException | None) -> str:
    return "" if error is None else str(error)[:300]
