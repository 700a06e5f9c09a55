"""Reads an LMS's sheet as the LMS or a spreadsheet saved it, and writes it for the LMS to read."""

import csv
import io
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bs4 import UnicodeDammit

from perceptron_course import CourseError
from perceptron_course.lms.canvas import CanvasSheet
from perceptron_course.lms.moodle import MoodleSheet
from perceptron_course.lms.sheet import Sheet

MAX_BYTES = 50_000_000
_MAX_TITLE_ROWS = 50


@dataclass(frozen=True)
class Style:
    """How a CSV file is spelled. The default is what opens properly in Excel."""

    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf-8-sig"


def read_sheet(path: Path) -> tuple[Sheet, Style]:
    """The sheet, from its header down, and the nearest style to its own that an LMS reads."""
    if not path.is_file():
        raise CourseError(f"there is no file {path}. Name the CSV that the LMS gave you.")
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(
            f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a sheet. "
            "Name the CSV that the LMS gave you."
        )
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a zip, not a CSV. Save it as 'CSV UTF-8'.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    csv.field_size_limit(MAX_BYTES)
    for delimiter in ",;\t|":
        table = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        if sheet := _recognise(path, table):
            _check_quotes(sheet, text, delimiter)
            return sheet, Style(
                ";" if delimiter == ";" else ",",
                "\r\n" if text.partition("\n")[0].endswith("\r") else "\n",
                "utf-8" if text.encode() == data else "utf-8-sig",
            )
    raise CourseError(
        f"{path} is neither a Canvas gradebook (with columns Student and ID) nor a Moodle grading "
        "worksheet (with a column of 'Participant N'). In Canvas: Grades, Export. In Moodle: the "
        "assignment's submissions, 'Download grading worksheet'."
    )


def write_table(path: Path, table: list[list[str]], style: Style) -> None:
    text = io.StringIO()
    for row in table:
        # csv quotes only the line breaks that are in its own terminator, so it is given both.
        csv.writer(text, delimiter=style.delimiter, lineterminator="\r\n").writerow(row)
        text.seek(text.tell() - 2)
        text.write(style.newline)
        text.truncate()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.getvalue().encode(style.encoding))


def _recognise(path: Path, table: list[list[str]]) -> Sheet | None:
    filled = [i for i, cells in enumerate(table) if any(map(str.strip, cells))]
    for i, below in pairwise([*filled[:_MAX_TITLE_ROWS], 0]):
        for kind in CanvasSheet, MoodleSheet:
            if kind.begins(table[i], table[below]):
                sheet = kind(path, table[i:])
                if not sheet.rows:
                    raise sheet.error("it lists no students")
                return sheet
    return None


def _check_quotes(sheet: Sheet, text: str, delimiter: str) -> None:
    """A quotation mark that is never closed would swallow the students below it."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        list(reader)
    except csv.Error as problem:
        raise sheet.error(f"a quotation mark is amiss by line {reader.line_num}") from problem
