"""Everything to upload for one lesson: its grades, then its feedback, with the LMS's own steps."""

from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from notebook_checks.whole_files import replacing
from perceptron_course import CourseError
from perceptron_course.export.columns import UnclearColumn
from perceptron_course.export.plain import write_plain
from perceptron_course.export.upload import write_upload
from perceptron_course.feedback import Feedback, write_feedback
from perceptron_course.folder import Course
from perceptron_course.gradebook.standing import standings
from perceptron_course.lms.kept_sheets import keep_sheet, kept_sheet
from perceptron_course.lms.listing import Note
from perceptron_course.lms.sent import (
    FEEDBACK,
    GRADE,
    WITHOUT_GRADE,
    Upload,
    Versions,
    not_yet_sent,
    without_grade,
)
from perceptron_course.progress import Progress, unseen

_NO_SHEET = (
    "Enter these grades in your LMS, or give the course its grade sheet to get a file to import.",
)
_BY_HAND = ("Unpack this zip.", "Send each student the page in their folder.")


@dataclass(frozen=True)
class HandBack:
    uploads: list[Upload] = field(default_factory=list)  # in the order in which to upload them
    notes: list[Note] = field(default_factory=list)  # who is left out and why, and what has changed
    columns: list[str] = field(default_factory=list)  # to choose from, where none is obvious
    sent: Versions = field(default_factory=dict)  # for `record_sent`, once they are uploaded
    by_hand: list[Note] = field(default_factory=list)  # what no file can change in the LMS


def hand_back(
    course: Course,
    lesson: str,
    *,
    everything: bool = False,
    column: str | None = None,
    progress: Progress = unseen,
) -> HandBack:
    """Write the final grades and feedback that have changed since they were sent, or `everything`.

    The grades go into the sheet that was collected. Its `column` need be given only once.
    """
    [lesson] = course.assignments([lesson])
    folder = course.root / course.coursedir.feedback_directory
    output = folder / f"{lesson}-grades.csv"
    sheet, remembered = kept_sheet(course, lesson)
    if sheet:
        try:
            export = write_upload(
                course, [lesson], sheet, output, column=column or remembered, changed=not everything
            )
        except UnclearColumn as problem:
            return HandBack(columns=problem.headings)
        if column and export.lessons:
            keep_sheet(course, lesson, sheet, export.lessons[0].column)
    else:
        export = write_plain(course, [lesson], output, changed=not everything)
    course.share(output)
    feedback = write_feedback(course, lesson, changed=not everything, progress=progress)
    if feedback is None:
        raise CourseError(f"nothing has been handed in for {lesson}.")
    notes = [note for one in export.lessons for note in one.blank + one.remarks]
    notes += [*feedback.failed.items()]
    notes += [(student, f"send the page yourself: {why}") for student, why in feedback.by_hand]
    grades = {student: v for one in export.lessons for student, v in one.versions.items()}
    uploads = [
        Upload("grades", output, sheet.lms if sheet else "", one.written, export.steps or _NO_SHEET)
        for one in export.lessons
        if one.written
    ]
    uploads += feedback.zips + _pages_to_send(course, feedback, folder / f"{lesson}-pages.zip")
    blank = without_grade(course, lesson, standings(course, lesson))
    blank = blank if everything else not_yet_sent(course, lesson, {GRADE: blank})[GRADE]
    by_hand = [(student, WITHOUT_GRADE[version]) for student, version in blank.items()]
    sent = {GRADE: grades | blank, FEEDBACK: feedback.versions}
    return HandBack(uploads, notes, [], sent, by_hand)


def _pages_to_send(course: Course, feedback: Feedback, path: Path) -> list[Upload]:
    """A zip of the pages that are in none of an LMS's."""
    students = [student for student in feedback.versions if student not in feedback.zipped]
    if not students:
        return []
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for student in students:
            for page in feedback.pages[student]:
                archive.write(page, f"{student}/{page.name}")
    course.share(path)
    return [Upload("feedback", path, "", len(students), _BY_HAND)]
