"""Writes a lesson's feedback pages, and readies them for the way back."""

from dataclasses import dataclass

from notebook_checks.whole_files import write_whole
from perceptron_course import CourseError
from perceptron_course.feedback.page import PageMaker
from perceptron_course.feedback.zips import Pages, ready_for_the_exchange, write_zips
from perceptron_course.folder import Course
from perceptron_course.gradebook.standing import Standing, standings
from perceptron_course.lms import sent
from perceptron_course.lms.listing import Note
from perceptron_course.lms.sent import Upload
from perceptron_course.progress import Progress, unseen


@dataclass(frozen=True)
class Feedback:
    lesson: str
    standings: list[Standing]
    pages: Pages
    failed: dict[str, str]  # by student, why they have no page
    versions: dict[str, str]  # by student, of the pages that are to be sent
    sent_before: int  # how many pages are as they were last sent
    zips: list[Upload]
    zipped: set[str]  # the students whose pages are in those
    by_hand: list[Note]  # whose pages no zip can deliver, and why


def write_feedback(
    course: Course,
    lesson: str,
    *,
    changed: bool = False,
    provisional: bool = False,
    progress: Progress = unseen,
) -> Feedback | None:
    """Write every page. Those to send are all, or only the `changed`, and are not recorded.

    A page whose score is not yet final is among them only with `provisional`. It gives None
    if nobody has handed the lesson in.
    """
    group = standings(course, lesson, withdrawn=True)
    if not (course.submitters(lesson) or any(map(sent.has_page, group))):
        return None
    now = sent.versions(course, lesson, group, provisional=provisional)[sent.FEEDBACK]
    maker, pages, failed = PageMaker(course, lesson), Pages(), {}
    for done, standing in enumerate(group):
        progress(f"Writing feedback on {lesson}", done, len(group))
        try:
            made = maker.pages(standing) if sent.has_page(standing) else {}
        except CourseError as problem:
            made, failed[standing.student] = {}, str(problem)
        folder = course.feedback(lesson, standing.student)
        for layout in maker.layouts:
            path = folder / f"{layout.name}.html"
            if made:
                write_whole(path, made[layout.name].encode())
                path.chmod(0o644)  # the exchange copies the mode, and students must read it
                pages.setdefault(standing.student, []).append(path)
            else:
                path.unlink(missing_ok=True)  # its score no longer holds
    ready = {student: now[student] for student in pages if student in now}
    unsent = sent.not_yet_sent(course, lesson, {sent.FEEDBACK: ready})[sent.FEEDBACK]
    due = unsent if changed else ready
    zips, by_hand = write_zips(course, lesson, group, pages, due)
    zipped = due.keys() - dict(by_hand).keys() if zips else set()
    by_hand += [note for note in ready_for_the_exchange(course, lesson, pages) if note[0] in due]
    for student in pages:
        course.share(course.feedback(lesson, student))
    sent_before = len(ready) - len(unsent)
    return Feedback(lesson, group, pages, failed, due, sent_before, zips, zipped, by_hand)
