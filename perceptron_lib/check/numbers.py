"""Checks numbers that were worked out by hand, without ever showing the right ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from perceptron_lib.check import mistakes as known
from perceptron_lib.check.values import leaves, plain, same, same_shape, shown
from perceptron_lib.check.verdict import Mistake, Verdict

Answer = dict[str, Any]


@dataclass(frozen=True)
class Numbers:
    """An exercise whose answer is `name = dict(...)`, with a number or numbers for each key."""

    name: str
    answer: Mapping[str, Any]  # in the order of working; with `mark`, only its shape counts
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    # For a question with many right answers.
    mark: Callable[["Numbers", Answer], Verdict] | None = None

    def judge(self, namespace: Mapping[str, Any]) -> Verdict:
        if self.name not in namespace:
            return self.wrong(f"There is no answer called `{self.name}`.", (), known.NOT_DEFINED)
        given = self.read(namespace[self.name])
        return self._unreadable(given) or (self.mark or Numbers.compare)(self, given)

    def read(self, value: Any) -> Any:
        """The answer as plain data. The values alone, in their order, do as well as a dict."""
        given = plain(value)
        if isinstance(given, list) and len(given) == len(self.answer):
            return dict(zip(self.answer, given, strict=True))
        return given

    def right(self, text: str = "Every number is right.") -> Verdict:
        return Verdict(self.name, "right", text)

    def wrong(
        self, text: str, facts: Sequence[tuple[str, str]] = (), mistake: Mistake | None = None
    ) -> Verdict:
        return Verdict(self.name, "wrong", text, facts, mistake, self.hints)

    def tells_mistakes_apart(self) -> bool:
        """Whether no two mistakes lead to the same wrong numbers."""
        results = [(mistake.name, self._made_with(mistake)) for mistake in self.mistakes]
        right = plain(self.answer)
        wrong = [(name, values) for name, values in results if not same(values, right)]
        return not any(a[0] != b[0] and same(a[1], b[1]) for a, b in combinations(wrong, 2))

    def _made_with(self, mistake: Mistake) -> Answer:
        return plain({key: mistake.model.get(key, right) for key, right in self.answer.items()})

    def _unreadable(self, given: Any) -> Verdict | None:
        if leaves(given) and all(leaf is ... for leaf in leaves(given)):
            text = "Type a number in place of each `...`, and run that cell again, then its check."
            return Verdict(self.name, "not-attempted", text, hints=self.hints)
        if not isinstance(given, dict) or not given.keys() >= self.answer.keys():
            blank = ", ".join(f"{key}=..." for key in self.answer)
            text = f"The answer should keep the form `{self.name} = dict({blank})`."
            return self.wrong(text, [("Yours is", shown(given))])
        for key, wanted in plain(self.answer).items():
            if ... in leaves(given[key]):
                return self.wrong(f"`{key}` still has a `...` to fill in.")
            if not same_shape(given[key], wanted):
                count = len(leaves(wanted))
                form = (
                    "one number" if count == 1 else f"{count} numbers, laid out as they were given"
                )
                text = f"`{key}` should be {form}. Use a point for decimals, and no quotes."
                return self.wrong(text, [("Yours is", shown(given[key]))])
        return None

    def compare(self, given: Answer) -> Verdict:
        wanted = plain(self.answer)
        keys = list(wanted)
        first = next((i for i, key in enumerate(keys) if not same(given[key], wanted[key])), None)
        if first is None:
            return self.right()
        text = f"`{keys[first]}` is not right."
        if first:
            text = f"Right as far as `{keys[first - 1]}`, but {text}"
        facts = [(f"Your {keys[first]}", shown(given[keys[first]]))]
        return self.wrong(text, facts, self._mistake(given, keys[: first + 1]))

    def _mistake(self, given: Answer, so_far: Sequence[str]) -> Mistake | None:
        """The one mistake that gives all these numbers or, failing that, the working `so_far`."""
        results = [(mistake, self._made_with(mistake)) for mistake in self.mistakes]
        for keys in self.answer, so_far:
            fitting = {
                mistake.name: mistake
                for mistake, values in results
                if all(same(given[key], values[key]) for key in keys)
            }
            if fitting:
                return fitting.popitem()[1] if len(fitting) == 1 else None
        return None
