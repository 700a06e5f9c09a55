"""Moodle's grading worksheet, which serves one assignment.

Its headings are translated, but its order is fixed: identifier, name and other identity fields,
status, group, …, grade, maximum grade, …, last modified (submission), …, last modified (grade), ….
So a column is found by its English heading, or else by its place.
"""

import re
from collections.abc import Iterable, Mapping

from perceptron_course.lms.csvfile import as_text
from perceptron_course.lms.people import letters, name_key
from perceptron_course.lms.sheet import Sheet, StudentRow, cell, heading, identities, number

_PARTICIPANT = re.compile(r"\D+(\d+)")
_QUALIFIED = re.compile(r".+\(.+\)")  # like "Last modified (grade)"
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_EXTENSION = re.compile(r"extension granted until:? *(.*?)(?: - |$)", re.IGNORECASE)


class MoodleSheet(Sheet):
    lms = "Moodle"
    download_steps = (
        "the assignment, Download grading worksheet. It has 'Participant N' in a column. If it is "
        "not offered, tick Offline grading worksheet and Feedback files in the assignment's "
        "settings."
    )
    upload_steps = (
        "Open the assignment's submissions, and choose Upload grading worksheet.",
        'Choose this file, and tick "Allow updating records that have been modified more '
        'recently", or Moodle skips each student who has had feedback or a grade since the '
        "worksheet was downloaded.",
        "Confirm. Under a marking workflow, students see their grades once you release them.",
    )
    reads_semicolons = True
    for_one_assignment = True
    takes_extra_credit = False
    grade_heading = re.compile("(?P<title>.*)")  # in any language, so `grade_columns` goes by place

    @staticmethod
    def begins(header: list[str], first_row: list[str]) -> bool:
        headings = list(map(heading, header))
        first = next(filter(str.strip, first_row), "").strip()
        times = sum(bool(_QUALIFIED.fullmatch(text)) for text in headings)
        return "identifier" in headings or (times >= 2 and bool(_PARTICIPANT.fullmatch(first)))

    def read_rows(self) -> None:
        if (identifier := self.column("identifier")) is None:
            identifier = next(column for column, text in enumerate(self.headings) if text)
        self.body = [c for c in self.body if _PARTICIPANT.fullmatch(cell(c, identifier))]
        self.out_of = self.column("maximum grade", "maximum mark", "scale")
        self.grade, name = self.column("grade", "mark"), self.column("full name")
        times = [c for c, text in enumerate(self.headings) if _QUALIFIED.fullmatch(text)]
        submitted, unnamed, after = self.column("last modified (submission)"), range(0), []
        if self.out_of is None and self.grade is None and (place := self._place_of_maximum()):
            self.out_of, self.grade = place, place - 1
            # With anonymous marking the status follows the identifier, and there is no name.
            name = identifier + 1 if place - identifier > 3 else None
            submitted = next((c for c in times if c > place), None)
            unnamed, after = range(identifier + 2, self.grade), [place + 1]
        email = self._place_of_email() if (named := self.column("email address")) is None else named
        login, sis, group = self.column("username"), self.column("id number"), self.column("group")
        status, changeable = self.column("status"), self.column("grade can be changed")
        self._perhaps_groups = unnamed if group is None else range(0)
        self._name = name
        times = [c for c in times if after or "last modified" in self.headings[c]]
        self._for_upload = {identifier, name, email, login, sis, status, group, *unnamed, *times}
        self._for_upload |= {self.grade, self.out_of, changeable, *after}
        for cells in self.body:
            ids = identities(cells, email=email, login=login, sis=sis)
            ids["participant"] = _PARTICIPANT.sub(r"\1", cell(cells, identifier))
            state = cell(cells, status).casefold().split()
            extension = _EXTENSION.search(cell(cells, status))
            self.rows.append(
                StudentRow(
                    self.person(cell(cells, name), ids),
                    cells,
                    group=cell(cells, group),
                    late="late" in state if {"submitted", "late"} & {*state} else None,
                    draft="draft" in state,
                    locked=cell(cells, changeable).casefold() == "no",
                    submitted=cell(cells, submitted).strip("'-"),
                    extended=extension[1] if extension else "",
                )
            )

    def grade_columns(self) -> list[int]:
        return [] if self.grade is None else [self.grade]

    def maximum(self, column: int, row: StudentRow) -> float:
        return self.points(cell(row.cells, self.out_of)[:40], column)

    def decimal_mark(self) -> str:
        """Moodle reads a point in every language, but drops the decimals after a foreign comma."""
        return "."

    def upload(self, columns: list[int], rows: list[StudentRow]) -> list[list[str]]:
        """Without the feedback comments, above all, which Moodle would put back as they were."""
        kept = [c for c in range(len(self.header)) if c in self._for_upload or c in columns]
        return [[self.header[c].strip() for c in kept]] + [
            [as_text(row.cells[c]) if c == self._name else row.cells[c] for c in kept]
            for row in rows
        ]

    def groups(self, labels: Iterable[str]) -> set[str]:
        """A translated worksheet's column of groups is known by the names in it."""
        wanted = set(map(letters, labels)) - {letters(row.person.name) for row in self.rows} - {""}
        for column in self._perhaps_groups:
            if any(letters(row.cells[column]) in wanted for row in self.rows):
                for row in self.rows:
                    row.group = cell(row.cells, column)
                break
        return super().groups(labels)

    def serves(self, participants: Mapping[str, str]) -> bool:
        """It does not if it has none of their ids, or has one under the name of somebody else."""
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
