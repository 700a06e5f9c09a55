"""What the LMS's sheet adds to a download."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from perceptron_course import CourseError
from perceptron_course.collect.sorting import Download, HandIn
from perceptron_course.lms.moodle import MoodleSheet
from perceptron_course.lms.register import Register
from perceptron_course.lms.sheet import Row, Sheet, moment


def check_roster(sheet: Sheet, download: Download, register: Register, assignment: str) -> None:
    if download.kind not in (sheet.lms, "plain"):
        raise CourseError(
            f"the download is {download.kind}'s, but {sheet.path} is {sheet.lms}'s. "
            f"Give {download.kind}'s own sheet as --roster."
        )
    if isinstance(sheet, MoodleSheet):
        people = [hand_in.person for hand_in in download.hand_ins]
        participants = {p.ids["participant"]: p.name for p in people if "participant" in p.ids}
        participants = participants or register.participants(assignment)
        if participants and not sheet.serves(participants):
            raise CourseError(
                f"{sheet.path} has other participant ids than the work on {assignment}. Moodle "
                "gives new ones for each assignment: download this assignment's own worksheet."
            )


def time_from_worksheet(
    hand_in: HandIn, row: Row | None, zone: ZoneInfo | None, remarks: list[str]
) -> datetime | None:
    """When Moodle says that the work came in, in UTC. Also marks `hand_in` as late or not."""
    if row is None or not hand_in.moodle_folder:
        return None
    hand_in.late = row.late
    if row.draft:
        remarks.append("only a draft in Moodle")
    if time := moment(row.submitted):
        return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC)
    if row.submitted:
        remarks.append("no timestamp.txt: the time is not in English, or has two readings")
    return None
