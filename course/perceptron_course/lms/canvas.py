"""Canvas's gradebook export: a header, "Points Possible", then a row for each student."""

import re
from pathlib import Path

from perceptron_course.lms.sheet import Row, Sheet, cell, heading, identities

_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_TOTAL = re.compile(r"(current|final|override) (score|points|grade)")


class CanvasSheet(Sheet):
    lms = "Canvas"

    @staticmethod
    def begins(header: list[str], _first_row: list[str]) -> bool:
        headings = set(map(heading, header))
        return "id" in headings and bool(headings & {"student", "lastname"})

    def __init__(self, path: Path, table: list[list[str]]) -> None:
        super().__init__(path, table)
        name, first_name = self.column("student", "lastname"), self.column("firstname")
        user, sis, login = map(self.column, ("id", "sis user id", "sis login id"))
        self.possible = [""] * len(self.header)
        for cells in self.body:
            if heading(cell(cells, name)) == "points possible":
                self.possible = cells
                continue
            ids = identities(cells, canvas=user, sis=sis, login=login)
            if cell(cells, user) and not ids.get("canvas", "").isdecimal():
                raise self.error(
                    f"the ID of {cell(cells, name)!r} is {cell(cells, user)!r}, not a whole number"
                )
            # The account behind Canvas's Student View has a hash for its login.
            if ids and not re.fullmatch(r"[0-9a-f]{40}", ids.get("login", "")):
                full_name = ", ".join(filter(None, [cell(cells, name), cell(cells, first_name)]))
                self.rows.append(Row(self.person(full_name, ids), cells))

    def grade_columns(self) -> list[int]:
        return [
            column
            for column, text in enumerate(self.headings)
            if _ASSIGNMENT.fullmatch(text) and not _TOTAL.search(text)
        ]

    def maximum(self, column: int, row: Row) -> float:
        return self._points(self.possible[column], column)


def title_and_id(header: str) -> tuple[str, ...]:
    """Canvas heads an assignment's column "Title (id)"."""
    parts = _ASSIGNMENT.fullmatch(heading(header))
    return parts.groups() if parts else (header, "")
