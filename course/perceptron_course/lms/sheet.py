"""What Canvas's gradebook and Moodle's grading worksheet have in common."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from unicodedata import normalize

from dateutil.parser import parse

from perceptron_course import CourseError
from perceptron_course.lms.people import Person

_NUMBER = re.compile(r"(\d+(?:[.,' ]\d{3})*?)(?:[.,](\d+))?(E[-+]?\d\d?)?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\s*\d+,\d\d?\s*")
_MANGLED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass
class Row:
    """One student's row. `cells` is the sheet's own list, so a change to it is written out."""

    person: Person
    cells: list[str]
    late: bool = False
    draft: bool = False
    locked: bool = False
    submitted: str = ""  # the time, as the sheet spells it


class Sheet:
    """The table from the header down, every cell as it was, and the students in it."""

    lms = ""

    def __init__(self, path: Path, table: list[list[str]]) -> None:
        self.path, self.table, self.header = path, table, table[0]
        self.headings = [heading(cell) for cell in self.header]
        self.body = [cells for cells in table[1:] if any(map(str.strip, cells))]
        for cells in self.body:
            if any(map(str.strip, cells[len(self.header) :])):
                raise self.error(
                    f"the row that begins {cells[0]!r} has more cells than the header, so its "
                    "columns cannot be trusted"
                )
            cells += [""] * (len(self.header) - len(cells))
        self.body = [cells for cells in self.body if cells != self.header]
        self.rows: list[Row] = []
        self._people: dict[frozenset[tuple[str, str]], Person] = {}

    def person(self, name: str, ids: dict[str, str]) -> Person:
        """The same person for all rows with these ids, as in two sheets pasted together."""
        return self._people.setdefault(frozenset(ids.items()), Person(name, ids))

    def grade_columns(self) -> list[int]:
        """The columns that can take an assignment's grades."""
        raise NotImplementedError

    def maximum(self, column: int, row: Row) -> float:
        """What the grade in this cell is out of."""
        raise NotImplementedError

    def column(self, *names: str) -> int | None:
        """The column with the first of these headings that the sheet has."""
        for name in names:
            if self.headings.count(name) > 1:
                raise self.error(f"two columns are headed {name!r}")
            if name in self.headings:
                return self.headings.index(name)
        return None

    def decimal_mark(self) -> str:
        """The sheet's own. Both LMSs read a point, whatever their language."""
        commas = (_DECIMAL_COMMA.fullmatch(text) for cells in self.body for text in cells)
        return "," if any(commas) else "."

    def error(self, cause: str) -> CourseError:
        return CourseError(f"{self.path}: {cause}. Download the sheet from {self.lms} again.")

    def _points(self, text: str, column: int) -> float:
        text, title = text.strip(), self.header[column]
        if re.fullmatch(r"[1-9][.,]000|[1-9]\d?,\d{3}", text):
            raise CourseError(
                f"{self.path}: {title!r} is out of {text}, which can be read in two ways. "
                "Write it without a thousands separator, and with at most two decimals."
            )
        if not (points := number(text)):
            raise CourseError(
                f"{self.path}: the sheet does not say how many points {title!r} is out of (it has "
                f"{text!r}). Give it points in {self.lms}, and download the sheet again."
            )
        return points


def heading(text: str) -> str:
    return " ".join(normalize("NFKC", text).replace("_", " ").casefold().split())


def cell(cells: list[str], column: int | None) -> str:
    return "" if column is None else " ".join(cells[column].split())


def identities(cells: list[str], **columns: int | None) -> dict[str, str]:
    """The ids in a row, by kind, without those that a spreadsheet has rounded to 1.2E+11."""
    found = {
        kind: re.sub(r"^'?(\d+)([.,]0{1,2})?$", r"\1", cell(cells, column))
        for kind, column in columns.items()
    }
    return {kind: text for kind, text in found.items() if text and not _MANGLED.fullmatch(text)}


def number(text: str) -> float | None:
    """A number with a decimal point or a decimal comma: the last mark is the decimal one."""
    if not (parts := _NUMBER.fullmatch(normalize("NFKC", text).strip())):
        return None
    whole, decimals, exponent = parts.groups("")
    return float(f"{''.join(filter(str.isdecimal, whole))}.{decimals}{exponent}")


def moment(text: str) -> datetime | None:
    """The date and time that `text` spells, unless it is partial, foreign or has two readings."""
    try:
        one = parse(text, default=datetime(2000, 1, 1, 0))
        other = parse(text, default=datetime(2004, 3, 3, 3), dayfirst=not text[:4].isdecimal())
    except (ValueError, OverflowError):
        return None
    return one if one == other else None
