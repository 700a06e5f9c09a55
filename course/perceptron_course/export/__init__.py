"""Write the grades as a plain CSV, or with --into fill them into the LMS's own sheet.

Only final scores are written. Work that is ungraded, unreadable, absent, in need of review or not
yet marked is left blank and listed; it is never a 0. Upload the filled sheet to the LMS.
"""

import argparse
import io
from contextlib import redirect_stdout
from pathlib import Path

from perceptron_course import CourseError
from perceptron_course.export.filling import fill_sheet
from perceptron_course.export.plain import write_plain
from perceptron_course.folder import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="default: all")
    parser.add_argument(
        "--into",
        type=Path,
        metavar="LMS.csv",
        help="Canvas's gradebook export, or the assignment's Moodle grading worksheet",
    )
    parser.add_argument(
        "--column",
        metavar="HEADING",
        help="the sheet's column for one assignment, where that is not obvious",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the CSV to write"
    )


def run(args: argparse.Namespace) -> None:
    course = Course()
    if args.output.suffix.lower() in (".db", ".ipynb", ".py", ".json", ".xlsx", ".xls", ".zip"):
        raise CourseError(f"the grades are written as CSV. Give -o a .csv name, not {args.output}.")
    if args.column and not args.into:
        raise CourseError("--column names a column of the LMS's sheet. Give the sheet with --into.")
    with redirect_stdout(io.StringIO()) as said:  # a closed pipe must not stop the writing
        if args.into:
            fill_sheet(course, args.assignments, args.into, args.column, args.output)
        else:
            write_plain(course, course.assignments(args.assignments), args.output)
    print(said.getvalue(), end="")
