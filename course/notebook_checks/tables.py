"""An exercise as data: all that is needed to judge an answer, and no code that gives one."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from notebook_checks.replies import Ask
from notebook_checks.values import Digest
from notebook_checks.verdict import Kind, Mistake, Verdict

if TYPE_CHECKING:
    from notebook_checks.notebook_code import NotebookCode

# What a mistake's model may predict for a case, apart from a value.
ANYTHING, AN_ERROR, NO_END = "anything", "an error", "no end"
FORMAT = 3  # a library reads its own format, and every earlier one
_MOST_BYTES = 50 * 2**20


class Exercise:
    """One entry of a lesson's `EXERCISES`. It may hold solutions, and no student gets it."""

    name: str

    def tables(self, seed: str, own: bool) -> Sequence["Table"]:
        """What the visible checks need. With `own`, students may get numbers drawn from `seed`."""
        raise NotImplementedError

    def completed(self, notebooks: "NotebookCode") -> "Exercise":
        """The exercise, with whatever it takes from the lesson's notebooks."""
        return self

    def hidden(self, seed: int | None) -> "Table | None":
        """What the hidden check needs besides, if anything."""
        return None


@dataclass(frozen=True, kw_only=True)
class Table:
    """What a released notebook carries for one check. Each kind of table judges its own answers.

    A new kind of exercise is a subclass with `judge`, whose fields hold plain data. If it has
    nothing to hide, it can stand in `EXERCISES` itself; otherwise an `Exercise` makes it.
    """

    name: str
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    question: str = ""  # Markdown, with places for the numbers in `given`
    given: Mapping[str, Any] = field(default_factory=dict)
    points: float = 0  # those of its test cell, for a summary that cannot find the notebook's file

    kinds: ClassVar[dict[str, Any]] = {"Mistake": Mistake}  # by the name that notebooks store

    def __init_subclass__(cls) -> None:
        Table.kinds[cls.__name__] = cls

    def judge(self, ask: Ask, explain: bool = True) -> Verdict:
        """The verdict on the student's answer. Without `explain`, only its status need be right."""
        raise NotImplementedError

    def judge_hidden(self, ask: Ask, hidden: Any, visible: Verdict) -> Verdict:
        """The final verdict, given what the exercise's `hidden` made."""
        return visible

    @property
    def varies(self) -> bool:
        """Whether the question depends on the student's id. `for_student` then gives it."""
        return False

    def for_student(self, student: str) -> "Table":
        return self

    def wrong(
        self,
        text: str,
        facts: Sequence[tuple[str, str]] = (),
        mistake: Mistake | None = None,
        kind: Kind = "differs",
    ) -> Verdict:
        return Verdict(self.name, "wrong", text, facts, mistake, self.hints, kind=kind)


def step_name(exercise: str, step: int) -> str:
    """The name of one step of an exercise that has several, each with its own table."""
    return f"{exercise}_{step}"


def exercise_of(name: str) -> str:
    """The exercise of which `name` would be a step: "trace" for "trace_2". Otherwise `name`."""
    return re.sub(r"_\d+$", "", name)


def named(tables: Mapping[str, Table], name: str) -> Table | None:
    """The table of this name. The name of an exercise with steps finds the first."""
    return tables.get(name) or tables.get(step_name(name, 1))


class Lazy(Sequence[Any]):
    """A list whose items are worked out when they are first read. Most never are."""

    def __init__(self, length: int, make: Callable[[int], Any]) -> None:
        self._length, self._make = length, cache(make)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        return self._make(range(self._length)[index])


def to_json(value: Any) -> Any:
    if isinstance(value, Digest):
        tolerance = f" {value.within!r} {value.offset!r}" if value.within else ""
        return {"$": "Digest", "is": f"{value.salt} {value.text}{tolerance}"}
    if isinstance(value, Mistake):
        return {"$": "Mistake", **to_json(value._asdict())}
    if is_dataclass(value):
        parts = {part.name: to_json(getattr(value, part.name)) for part in fields(value)}
        return {"$": type(value).__name__, **parts}
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [to_json(item) for item in value]
    return value


def from_json(text: str | bytes) -> Any:
    def revived(parts: dict[str, Any]) -> Any:
        name = str(parts.get("$"))
        if name == "Digest":
            salt, digest, *tolerance = parts["is"].split()
            return Digest(salt, digest, *map(float, tolerance))
        if name not in Table.kinds:
            return parts
        return Table.kinds[parts.pop("$")](**parts)

    return json.loads(text, object_hook=revived)


def as_line(tables: Sequence[Table]) -> str:
    """The tables as one line of text, which a released notebook carries."""
    text = json.dumps({"format": FORMAT, "tables": to_json(tables)}, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode(), 9)).decode()


def from_line(line: str) -> list[Table]:
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(b64decode(line), _MOST_BYTES)
    except (ValueError, zlib.error):
        text = b""
    if not (unpacker.eof and (stated := re.match(rb'{"format":(\d+),', text))):
        raise ValueError("This cell has been changed. Copy it from a fresh lesson.")
    if int(stated[1]) > FORMAT:
        raise ValueError("This lesson is newer than your library. Install the newest handout.")
    return from_json(text)["tables"]
