"""Checks a function by running it, and names a mistake only when its behaviour matches one."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from perceptron_lib.check import mistakes as known
from perceptron_lib.check.calling import Outcome
from perceptron_lib.check.trial import Trial
from perceptron_lib.check.values import plain
from perceptron_lib.check.verdict import Mistake, Verdict

Case = Sequence[Any]
Example = tuple[Case, Any]  # the arguments, and what should come back
Facts = list[tuple[str, str]]
# Calls the student's function on one more case.
Probe = Callable[[Case], Outcome]


@dataclass(frozen=True)
class Function:
    """An exercise whose answer is a function."""

    signature: str  # as the lesson gives it: "step(z)"
    examples: Callable[[Random], Sequence[Example]]  # the simplest first
    mistakes: Sequence[Mistake] = ()  # where two fit, the first is named
    hints: Sequence[str] = ()
    returns: Sequence[str] = ()  # names for the parts of a result that has several
    # Right versions of the earlier answers that this one may call.
    helpers: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    # The same for answers to earlier lessons, if the student has pasted them into another cell.
    brought: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    # Library code that would do the work for the student, as prefixes of "module.function".
    forbidden: Sequence[str] = ()
    # Says more closely where a wrong result goes astray.
    locate: Callable[[Probe, Case], Facts] | None = None

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0].strip()

    @property
    def parameters(self) -> list[str]:
        listed = self.signature.partition("(")[2].rstrip(" )").split(",")
        return [parameter.partition("=")[0].strip() for parameter in listed if parameter]

    def judge(self, namespace: dict[str, Any], examples: Sequence[Example]) -> Verdict:
        function = namespace.get(self.name)
        if not callable(function):
            text = f"There is no function called `{self.name}`."
            return Verdict(self.name, "wrong", text, mistake=known.NOT_DEFINED, hints=self.hints)
        examples = [(case, plain(wanted)) for case, wanted in examples]
        verdict = Trial.best(self, function, examples).verdict()
        helpers = dict(self.helpers) | {
            name: right
            for name, right in self.brought.items()
            if _cell_of(namespace.get(name)) not in (None, _cell_of(function))
        }
        if verdict.status == "right" or not helpers:
            return verdict
        with _standing_in(helpers, namespace):
            helped = Trial.best(self, function, examples).verdict()
        if helped.status != "right":
            return helped
        earlier = " or ".join(f"`{name}`" for name in helpers)
        text = f"This function is right, but your {earlier}, which it calls, is not right yet."
        return replace(helped, text=text)


def by_rule(
    rule: Callable[..., Any], cases: Callable[[Random], Sequence[Case]]
) -> Callable[[Random], list[Example]]:
    """Examples whose results come from the library."""
    return lambda draw: [(case, rule(*deepcopy(case))) for case in cases(draw)]


def _cell_of(function: Any) -> str | None:
    return function.__code__.co_filename if inspect.isfunction(function) else None


@contextmanager
def _standing_in(helpers: Mapping[str, Any], namespace: dict[str, Any]) -> Iterator[None]:
    theirs = {name: namespace[name] for name in helpers if name in namespace}
    namespace.update(helpers)
    try:
        yield
    finally:
        for name in helpers:
            namespace.pop(name, None)
        namespace.update(theirs)
