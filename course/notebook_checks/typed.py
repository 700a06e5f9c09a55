"""Exercises whose answer is typed numbers, which are judged without showing the right ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from random import Random
from typing import Any, Literal

from notebook_checks import own_numbers, questions
from notebook_checks.absence import undefined
from notebook_checks.mistakes import usual
from notebook_checks.paper import Paper, PaperQuestion, Part
from notebook_checks.replies import Ask, Reading, read
from notebook_checks.tables import Exercise, Lazy, Table
from notebook_checks.values import (
    BLANK,
    Digest,
    each_number,
    expected,
    is_number,
    is_text,
    leaves,
    plain,
    same,
    same_shape,
    shown,
)
from notebook_checks.verdict import Mistake, Verdict, any_of

Answer = dict[str, Any]
VARIANTS, _MOST_DRAWS = 64, 2000


@dataclass(frozen=True, kw_only=True)
class NumbersTable(Table):
    """A typed answer, whose numbers may be `Digest`s.

    Each mistake's model is a dict of the values that it changes.
    """

    answer: Mapping[str, Any]
    within: float = 0

    def judge(self, ask: Ask, explain: bool = True) -> Verdict:
        return judge(self, read(ask, self.name))


@dataclass(frozen=True, kw_only=True)
class Variants(Table):
    """The same question on different numbers. A student's id picks one."""

    seed: str
    tables: Sequence[NumbersTable]

    @property
    def varies(self) -> bool:
        return True

    def for_student(self, student: str) -> Table:
        return self.tables[own_numbers.stable_number(self.seed, student) % len(self.tables)]


@dataclass(frozen=True)
class Numbers(Exercise):
    """An exercise whose answer is `name = dict(...)`, with a number or numbers for each key.

    `answer` and each mistake's model are such a dict, or a function that makes one from the numbers
    in `given`. A model needs only the values that it changes.
    """

    name: str
    answer: Any
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    _: KW_ONLY
    question: str = ""
    given: Mapping[str, Any] = field(default_factory=dict)
    vary: Callable[[Random], Mapping[str, Any] | None] | None = None  # draws others, or gives up
    within: float = 0  # how far a number may be from the right one
    paper: Paper | Literal[False] = field(default_factory=Paper)

    def tables(self, seed: str, own: bool) -> list[Table]:
        if not (own and self.vary):
            return [self.sealed(self.given, self.name)]
        tables = Lazy(VARIANTS, lambda n: self.sealed(self.drawn(f"{seed} {n}"), f"{seed} {n}"))
        return [Variants(name=self.name, seed=seed, tables=tables, hints=self.hints)]

    def table(self, given: Mapping[str, Any]) -> NumbersTable:
        """The question on these numbers, with its answer in the clear."""

        def values(source: Any) -> Any:
            return source(**given) if callable(source) else source

        answer = expected(values(self.answer), f"The answer of {self.name!r}")
        if not isinstance(answer, dict) or not self.within >= 0:
            raise ValueError(
                f"{self.name!r} needs a dict as its answer, and `within` of 0 or more."
            )
        mistakes = [m._replace(model=plain(values(m.model))) for m in self.mistakes]
        return NumbersTable(
            name=self.name,
            answer=answer,
            within=self.within,
            mistakes=mistakes,
            hints=self.hints,
            question=self.question,
            given=plain(given),
        )

    def sealed(self, given: Mapping[str, Any], seed: str) -> NumbersTable:
        """The table with a digest in place of each number of an answer, right or wrong."""
        table = self.table(given)
        if any(map(is_text, leaves(table.answer))):
            raise ValueError(f"The answer of {self.name!r} has text in it. Make that a `Choice`.")
        seal = partial(Digest.of, salt=own_numbers.salt(seed), within=self.within)

        def changes(model: Mapping[str, Any], within: float = self.within) -> Any:
            right = table.answer
            keys = [k for k in model if k in right and not same(model[k], right[k], self.within)]
            return each_number({key: model[key] for key in keys}, partial(seal, within=within))

        mistakes = [m._replace(model=m.model and changes(m.model)) for m in table.mistakes]
        mistakes += [usual("rounded", changes(model, 0)) for model in _rounded(table.answer)]
        mistakes = [mistake for mistake in mistakes if mistake.model != {}]
        return replace(table, answer=each_number(table.answer, seal), mistakes=mistakes)

    def drawn(self, seed: str) -> Mapping[str, Any]:
        """Other numbers that tell the mistakes apart, and show up all that the stated ones do."""
        assert self.vary
        draw, wanted = Random(seed), told_apart(self.table(self.given)) or set()
        for _ in range(_MOST_DRAWS):
            if given := self.vary(draw):
                showing = told_apart(self.table(given))
                if showing is not None and showing >= wanted:
                    return given
        raise ValueError(f"`vary` gives no numbers that tell the mistakes of {self.name!r} apart.")

    def homework_numbers(self, seed: str, students: Iterable[str]) -> list[dict[str, Any]]:
        """Every `given` that the homework can show, where `seed` is as for `tables`."""
        drawn = (self.drawn(f"{seed} {n}") for n in range(VARIANTS if self.vary else 0))
        return [*map(plain, (self.given, *drawn))]

    def on_paper(self, seed: str) -> PaperQuestion | None:
        """The question on numbers drawn from `seed`. None if it has none, or is not for paper."""
        if not (self.vary and self.paper):
            return None
        given = replace(self, vary=self.paper.vary or self.vary).drawn(seed)
        table = self.table(given)
        labels = {key: self.paper.labels.get(key, key.replace("_", " ")) for key in table.answer}
        working = [*self.paper.working(**given)] if self.paper.working else []
        wording = questions.filled(self.paper.question or self.question, table.given)
        parts = [Part(table, labels, working)]
        return PaperQuestion(wording, dict(table.given), self.paper.minutes, parts)


def _rounded(answer: Any) -> Iterator[Any]:
    """The answer to a few decimal places: halves away from 0, halves toward 0, and cut off."""
    for scale in 1000, 100, 10, 1:
        for push in 0.500001, 0.499999, 0.000001:

            def rounded(number: float, scale: int = scale, push: float = push) -> float:
                return int(abs(number) * scale + push) / (scale if number > 0 else -scale)

            if scale > 1 or push > 0.5:
                yield each_number(answer, rounded)


def judge(table: NumbersTable, reading: Reading | None) -> Verdict:
    """The verdict on what was read under the exercise's name."""
    given = read_answer(table, table.answer, reading)
    if isinstance(given, Verdict):
        return given
    keys = [*table.answer]
    wrong = [key for key in keys if not same(given[key], table.answer[key], table.within)]
    if not wrong:
        return Verdict(table.name, "right", "Every number is right.")
    first = keys.index(wrong[0])
    text = f"`{wrong[0]}` is not right."
    if first:
        text = f"Right as far as `{keys[first - 1]}`, but {text}"
    mistake = _mistake(table, given, keys) or _mistake(table, given, keys[: first + 1])
    if mistake is None and reading and reading.caret:
        mistake = usual("caret-for-power")
    facts = [(f"Your {wrong[0]}", shown(given[wrong[0]]))]
    if mistake is None:
        facts += _first_wrong_entry(given[wrong[0]], table.answer[wrong[0]], table.within)
    return table.wrong(text, facts, mistake)


def _first_wrong_entry(given: Any, wanted: Any, within: float) -> list[tuple[str, str]]:
    pairs = [*zip(leaves(given), leaves(wanted), strict=False)]
    for n, (theirs, ours) in enumerate(pairs if len(pairs) > 1 else (), 1):
        if not same(theirs, ours, within):
            return [("First wrong entry", f"{shown(theirs)}, in place {n}")]
    return []


def read_answer(
    table: Table, shape: Mapping[str, Any], reading: Reading | None
) -> Answer | Verdict:
    """The answer, if it has numbers wherever `shape` has. Otherwise what to tell the student."""
    if reading is None or reading.absent:
        return undefined(table, "answer", reading)
    given = reading.value
    if isinstance(given, list) and len(given) == len(shape):  # the values alone, in their order
        given = dict(zip(shape, given, strict=True))
    if {*leaves(given)} == {BLANK}:
        text = "Type a number in place of each `...`, and run that cell again, then its check."
        return Verdict(table.name, "not-attempted", text, hints=table.hints)
    malformed = partial(table.wrong, kind="malformed")
    if not isinstance(given, dict):
        blank = ", ".join(f"{key}=..." for key in shape)
        text = f"The answer should keep the form `{table.name} = dict({blank})`."
        return malformed(text, [("Yours is", shown(given))])
    if missing := [key for key in shape if key not in given]:
        facts = [("Yours has", ", ".join(given)), ("It should have", ", ".join(shape))]
        return malformed(f"`{missing[0]}` is missing, or is spelled in another way.", facts)
    for key, wanted in shape.items():
        theirs, ours = leaves(given[key]), leaves(wanted)
        if BLANK in theirs:
            return malformed(f"`{key}` still has a `...` to fill in.")
        if not (same_shape(given[key], wanted) or any(map(is_text, ours))):
            form = f"{len(ours)} numbers, laid out as they were given"
            text = f"`{key}` should be {'one number' if len(ours) == 1 else form}."
            if len(theirs) > len(ours) or not all(map(is_number, theirs)):
                text += " Use a point for decimals, and no quotes."
            return malformed(text, [("Yours is", shown(given[key]))])
    return given


def _mistake(table: NumbersTable, given: Answer, keys: Sequence[str]) -> Mistake | None:
    """The mistakes that give the student's numbers for all of `keys`. Rounding yields to others."""
    fitting = [
        mistake
        for mistake in table.mistakes
        if mistake.model is not None
        and all(same(given[k], mistake.model.get(k, table.answer[k]), table.within) for k in keys)
    ]
    return any_of([mistake for mistake in fitting if mistake.name != "rounded"] or fitting)


def told_apart(table: NumbersTable) -> set[str] | None:
    """The mistakes that lead to wrong numbers, or None if two of them lead to the same."""

    def rounded(value: Any) -> Any:
        if type(value) is list:
            return tuple([round(v, 7) if type(v) is float else rounded(v) for v in value])
        return rounded([*value.values()]) if type(value) is dict else value

    def numbers(changes: Mapping[str, Any]) -> tuple[Any, ...]:
        return rounded([changes.get(key, right) for key, right in table.answer.items()])

    right = numbers({})
    seen: dict[tuple[Any, ...], str] = {}
    for mistake in table.mistakes:
        made = numbers(mistake.model or {})
        if made != right and seen.setdefault(made, mistake.name) != mistake.name:
            return None
    return set(seen.values())
