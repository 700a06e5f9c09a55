"""Moodle's grading worksheet, which serves one assignment.

Its headings are translated, but its order is fixed: identifier, name and other identity fields,
status, …, grade, maximum grade, …, last modified (submission), …, last modified (grade), ….
So a column is found by its English heading, or else by its place.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from perceptron_course.lms.people import name_key
from perceptron_course.lms.sheet import Row, Sheet, cell, heading, identities, number

_PARTICIPANT = re.compile(r"\D+(\d+)")
_QUALIFIED = re.compile(r".+\(.+\)")  # like "Last modified (grade)"
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


class MoodleSheet(Sheet):
    lms = "Moodle"

    @staticmethod
    def begins(header: list[str], first_row: list[str]) -> bool:
        headings = list(map(heading, header))
        first = next(filter(str.strip, first_row), "").strip()
        times = sum(bool(_QUALIFIED.fullmatch(text)) for text in headings)
        return "identifier" in headings or (times >= 2 and bool(_PARTICIPANT.fullmatch(first)))

    def __init__(self, path: Path, table: list[list[str]]) -> None:
        super().__init__(path, table)
        if (identifier := self.column("identifier")) is None:
            identifier = next(column for column, text in enumerate(self.headings) if text)
        self.body = [c for c in self.body if _PARTICIPANT.fullmatch(cell(c, identifier))]
        self.out_of = self.column("maximum grade", "maximum mark", "scale")
        self.grade, name = self.column("grade", "mark"), self.column("full name")
        submitted = self.column("last modified (submission)")
        if self.out_of is None and self.grade is None and (place := self._place_of_maximum()):
            self.out_of, self.grade = place, place - 1
            # With anonymous marking the status follows the identifier, and there is no name.
            name = identifier + 1 if place - identifier > 3 else None
            later = range(place, len(self.header))
            submitted = next((c for c in later if _QUALIFIED.fullmatch(self.headings[c])), None)
        email = self._place_of_email() if (named := self.column("email address")) is None else named
        login, sis = self.column("username"), self.column("id number")
        status, changeable = self.column("status"), self.column("grade can be changed")
        for cells in self.body:
            ids = identities(cells, email=email, login=login, sis=sis)
            ids["participant"] = _PARTICIPANT.sub(r"\1", cell(cells, identifier))
            state = cell(cells, status).casefold().split()
            self.rows.append(
                Row(
                    self.person(cell(cells, name), ids),
                    cells,
                    late="late" in state,
                    draft="draft" in state,
                    locked=cell(cells, changeable).casefold() == "no",
                    submitted=cell(cells, submitted).strip("'-"),
                )
            )

    def grade_columns(self) -> list[int]:
        return [] if self.grade is None else [self.grade]

    def maximum(self, column: int, row: Row) -> float:
        return self._points(cell(row.cells, self.out_of)[:40], column)

    def serves(self, participants: Mapping[str, str]) -> bool:
        """Whether this is the worksheet of the assignment that has these participants' names.

        It is not if it has none of their ids, or has one under the name of somebody else.
        """
        here = {row.person.ids["participant"]: name_key(row.person.name) for row in self.rows}
        there = {participant: name_key(name) for participant, name in participants.items()}
        unexplained = {name for id_, name in here.items() if name and there.get(id_) != name}
        shared = here.keys() & there.keys()
        return bool(shared) and not any(
            there[id_] != here[id_] and there[id_] in unexplained for id_ in shared
        )

    def _place_of_maximum(self) -> int | None:
        """The last column that has one number all the way down, between grades and words."""
        for column in range(len(self.header) - 2, 1, -1):
            before, here, after = ({cell(c, column + i) for c in self.body} for i in (-1, 0, 1))
            if (
                len(here) == 1
                and number(min(here))
                and all(number(text) is not None for text in before - {""})
                and all(text and number(text) is None for text in after)
            ):
                return column
        return None

    def _place_of_email(self) -> int | None:
        for column in range(self.grade or len(self.header)):
            filled = {cell(cells, column) for cells in self.body} - {""}
            if filled and all(map(_EMAIL.fullmatch, filled)):
                return column
        return None
