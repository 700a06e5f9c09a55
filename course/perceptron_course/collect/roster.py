"""What the LMS's sheet adds to a download: a check that they belong together, and extensions."""

from datetime import datetime
from zoneinfo import ZoneInfo

from perceptron_course import CourseError
from perceptron_course.folder import Course
from perceptron_course.gradebook.adjusting import grant_extension
from perceptron_course.gradebook.adjustments import InForce, Kind, adjustments
from perceptron_course.gradebook.schema import ADJUSTMENTS
from perceptron_course.gradebook.standing import standings
from perceptron_course.gradebook.timestamps import in_utc
from perceptron_course.lms.download import Download
from perceptron_course.lms.listing import Note
from perceptron_course.lms.record import LmsRecord
from perceptron_course.lms.sheet import Sheet, StudentRow, moment
from perceptron_course.lms.systems import SYSTEMS


def check_roster(sheet: Sheet, download: Download, record: LmsRecord, assignment: str) -> None:
    """Refuse a sheet that is another LMS's, another class's or another assignment's."""
    if download.lms != sheet.lms and download.lms in SYSTEMS and SYSTEMS[download.lms].sheet:
        raise CourseError(
            f"the download is {download.lms}'s, but {sheet.path} is {sheet.lms}'s. "
            f"Give {download.lms}'s own sheet with it."
        )
    people = [hand_in.person for hand_in in download.hand_ins]
    users = {person.ids["canvas"] for person in people if "canvas" in person.ids}
    if len(users) > 1 and users.isdisjoint(row.person.ids.get("canvas") for row in sheet.rows):
        raise sheet.error("it lists nobody whose work is in the download, so it is another class's")
    if not sheet.for_one_assignment:
        return
    participants = {p.ids["participant"]: p.name for p in people if "participant" in p.ids}
    individuals = sheet.without_groups(participants or record.participants(assignment))
    if individuals and not (participants and len(individuals) < len(participants)):
        fits = sheet.serves(individuals)
    else:  # groups keep their numbers all term, so only the other assignments can tell
        others = set(record.receipts) - {assignment} if participants or not people else ()
        fits = not any(sheet.serves(sheet.without_groups(record.participants(o))) for o in others)
    if not fits:
        raise CourseError(
            f"{sheet.path} has other participant ids than the work on {assignment}. Moodle "
            "gives new ones for each assignment: download this assignment's own worksheet."
        )


def take_extensions(
    course: Course, assignment: str, roster: dict[str, StudentRow], zone: ZoneInfo | None
) -> list[Note]:
    """Carry the LMS's extensions into the gradebook, and say who has one.

    Moodle's worksheet gives no date for a user or group override. So work that it does not call
    late is given an extension up to the time when it came in. Each is given once, so one that the
    instructor has undone or shortened does not come back with the next download.
    """
    if not any(row.submitted or row.extended for row in roster.values()):
        return []
    dues = {standing.student: standing.due for standing in standings(course, assignment)}
    made = adjustments(course, ADJUSTMENTS.c.assignment == assignment)
    given = {(one.student, one.value) for one in made if one.kind is Kind.EXTENSION}
    granted, notes = InForce(made), []
    for student, row in roster.items():
        due, own = dues.get(student), granted.get(Kind.EXTENSION, student)
        in_time = row.submitted if due and row.late is False else ""
        times = filter(None, map(moment, [row.extended, in_time]))
        until = max((in_utc(time, zone) for time in times), default=None)
        if not until or (student, until.isoformat()) in given:
            continue
        if until > (due or (datetime.fromisoformat(own.value) if own else datetime.min)):
            grant_extension(course, assignment, student, until, "They have more time in the LMS.")
            notes.append((student, "given an extension, as they have more time in the LMS"))
    return notes
