"""Write each student a page: their score, what went wrong, what to reread, and your comments.

Run it after `perceptron-course grade`, and again after marking. The pages go to
feedback/STUDENT/ASSIGNMENT/. They show no hidden test, solution or marking scheme.

To return them: upload the zip that is made for work from Canvas, Moodle or Brightspace (in Moodle,
after the grades); or run `nbgrader release_feedback ASSIGNMENT`; or send each student their file.
"""

import argparse
import sys
from collections import Counter

from perceptron_course import CourseError
from perceptron_course.feedback.page import student_pages
from perceptron_course.feedback.writing import Feedback, write_feedback
from perceptron_course.folder import Course
from perceptron_course.gradebook.standing import Status
from perceptron_course.gradebook.strays import stray_notes
from perceptron_course.lms.listing import print_list
from perceptron_course.lms.sent import FEEDBACK, record_sent
from perceptron_course.progress import in_terminal
from perceptron_lib.notation import counted

__all__ = ["Feedback", "student_pages", "write_feedback"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="default: all")
    parser.add_argument(
        "--changed",
        action="store_true",
        help="zip only the pages that differ from those of the last run",
    )


def run(args: argparse.Namespace) -> int:
    course = Course()
    for note in stray_notes(course):
        print(note, file=sys.stderr)
    with in_terminal() as progress:
        lessons = [
            write_feedback(course, name, changed=args.changed, provisional=True, progress=progress)
            for name in course.assignments(args.assignments)
        ]
    if not (handed_in := [*filter(None, lessons)]):
        raise CourseError(
            "nothing has been handed in. Run `perceptron-course collect`, then `grade`."
        )
    for feedback in handed_in:
        record_sent(course, feedback.lesson, {FEEDBACK: feedback.versions})
        _print(course, feedback, changed=args.changed)
    return 0 if all(one.pages and not one.failed for one in handed_in) else 1


def _print(course: Course, feedback: Feedback, *, changed: bool) -> None:
    lesson, where = feedback.lesson, course.coursedir.feedback_directory
    for problem in feedback.failed.values():
        print(problem, file=sys.stderr)
    print(f"{lesson}: feedback for {counted(len(feedback.pages), 'student')} in {where}/")
    statuses = Counter(standing.status for standing in feedback.standings)
    if provisional := sum(s.score is not None and not s.final for s in feedback.standings):
        print(
            f"  {provisional} with a provisional score: `perceptron-course report` lists what to "
            "mark or review. Then run this again."
        )
    if unreadable := statuses[Status.UNREADABLE]:
        print(f"  {unreadable} told that their file could not be read.")
    if ungraded := statuses[Status.UNGRADED]:
        print(f"  {ungraded} without a page until you run `perceptron-course grade {lesson}`.")
    if feedback.sent_before:
        advice = "so left out" if changed else "and --changed would leave them out"
        print(f"  {feedback.sent_before} unchanged since an earlier run, {advice}.")
    for upload in feedback.zips:
        whom = counted(upload.students, "student")
        print(f"  Upload {upload.path}, for {whom}, to {upload.lms}: {' '.join(upload.steps)}")
    print_list("Send these students their page yourself", feedback.by_hand)
