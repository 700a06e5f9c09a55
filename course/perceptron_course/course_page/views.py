"""The data that each view of the page shows, and the documents that it opens in a tab."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from threading import Lock
from typing import Any

from markupsafe import Markup

from notebook_checks.lesson import Lesson as Exercises
from perceptron_course import CourseError, feedback, report
from perceptron_course.collect.attempts import attempts
from perceptron_course.course_page.container import find_engine
from perceptron_course.files import digest
from perceptron_course.folder import Course
from perceptron_course.gradebook.adjustments import Kind, in_force
from perceptron_course.gradebook.dates import lesson_dates
from perceptron_course.gradebook.lateness import names_plugin
from perceptron_course.gradebook.revision import Stamp, gradebook_key, remembered
from perceptron_course.gradebook.settings import read_settings
from perceptron_course.gradebook.standing import Standing, standings
from perceptron_course.gradebook.students import find_students
from perceptron_course.lms.sent import versions
from perceptron_course.lms.systems import SYSTEMS, download_steps
from perceptron_course.mark.classwork import Classwork
from perceptron_course.mark.views import notebook_view
from perceptron_course.notebooks.layout import read_lesson
from perceptron_course.quiz.numbers import sources
from perceptron_course.reviews import Kind as Reason
from perceptron_course.sandbox.launch import why_not_confined
from perceptron_course.site import building, publishing
from perceptron_course.slides.sources import deck_source
from perceptron_course.term import history
from perceptron_course.term.lessons import Lesson, lessons, title
from perceptron_course.term.new_term import archives

View = dict[str, Any]  # its parts, by name. A change says on which of them it rests
PAGE = 50  # rows of a long list that are shown at once
_COUNTING = Lock()


def counted(course: Course, *names: str) -> list[Lesson]:
    """The lessons with their counts. It waits for a count that is under way, not to repeat it."""
    with _COUNTING:
        return lessons(course, names)


def term(course: Course) -> View:
    return {"lessons": counted(course), "dates": lesson_dates(course)} | _machine(course)


def lesson(course: Course, lesson: str) -> View:
    [shown] = counted(course, _named(course, lesson)["name"])
    unfinished = [row for row in standings(course, lesson) if not row.final]
    held = [row for row in unfinished if row.reviews or row.status == "unreadable"]
    return _machine(course) | {
        "lesson": shown,
        "dates": lesson_dates(course)[lesson],
        "held": [_summary(row) for row in held[:PAGE]],
        "questions": _questions(course, lesson),
        "has_slides": deck_source(course, lesson) is not None,
        "download_steps": download_steps(read_settings(course).lms),
    }


def scores(course: Course, lesson: str, status: str = "", start: int = 0) -> View:
    named = _named(course, lesson)
    rows = [row for row in standings(course, lesson) if status in ("", row.status)]
    return {"lesson": named} | _page(rows, start, _summary)


def students(course: Course, text: str = "", start: int = 0) -> View:
    return _page(find_students(course, text), start)


def student(course: Course, student: str) -> View:
    person = _person(course, student)
    term = [
        {"lesson": _named(course, name), "standing": _summary(_standing(course, name, student))}
        for name in course.assignments()
    ]
    return {"student": person, "term": term, "changes": history.changes(course, student)}


def work(course: Course, student: str, lesson: str) -> View:
    person, named = _person(course, student), _named(course, lesson)
    standing = _standing(course, lesson, student)
    return _machine(course) | {
        "student": person,
        "lesson": named,
        "questions": _questions(course, lesson),
        "standing": _summary(standing) | {"marks": standing.marks, "version": standing.version},
        "may_supply_id": bool(in_force(course, lesson).get(Kind.STUDENT_ID, student))
        or any(one.kind is Reason.NO_ID for one in standing.reviews + standing.settled),
        "attempts": attempts(course, lesson, student),
        "changes": [row for row in history.changes(course, student) if row.assignment == lesson],
    }


def changes(course: Course, start: int = 0) -> View:
    shown = _page(history.changes(course), start)
    named = {change.student for change in shown["rows"]}
    names = {person.id: person.name for person in find_students(course) if person.id in named}
    titles = {name: title(course, name) for name in course.assignments()}
    return {"changes": shown["rows"], "paging": shown["paging"], "names": names, "titles": titles}


def publish(course: Course) -> View:
    dated = [_named(course, name) | vars(dates) for name, dates in lesson_dates(course).items()]
    site = {"lessons": dated, "remote": publishing.remote(course)}
    is_current = building.is_current(course, course.root / building.FOLDER)
    return {"site": site, "is_current": is_current} | _machine(course)


def quiz(course: Course) -> View:
    """The lessons that have questions for paper, with those questions."""
    found = []
    for name, dates in lesson_dates(course).items():
        offered = sources([Exercises.at(course.source(name))])
        lesson: View = {"questions": [(source.name, source.example.minutes) for source in offered]}
        lesson |= {"is_open": dates.is_open, "has_work": bool(course.submitters(name))}
        found += [_named(course, name) | lesson] if offered else []
    return {"lessons": found}


def settings(course: Course) -> View:
    return {
        "settings": read_settings(course),
        "has_late_plugin": names_plugin(course),
        "systems": {name: {"on_times": SYSTEMS[name].on_times} for name in sorted(SYSTEMS)},
        "archives": archives(course),
    }


def results_digest(course: Course, lesson: str) -> str:
    """Changes whenever a grade or feedback that could be handed back does."""
    everyone = standings(course, lesson)
    return remembered(
        ("results", course.source(lesson)),
        (gradebook_key(course), everyone),
        lambda: digest(versions(course, lesson, everyone)),
    )


def _machine(course: Course) -> View:
    """Why grading has to ask before it runs students' code here, if it has to."""
    why = "" if course.config.Grader.get("unconfined") else why_not_confined()
    return {"machine": {"why_not_confined": why, "engine": why and find_engine()}}


def _page(rows: list, start: int, show: Callable = lambda row: row) -> View:
    start = max(0, min(start, (len(rows) - 1) // PAGE * PAGE))
    shown = [show(row) for row in rows[start : start + PAGE]]
    return {"rows": shown, "paging": {"start": start, "size": PAGE, "total": len(rows)}}


def _named(course: Course, lesson: str) -> View:
    """A lesson without its counts, which take time in a large class."""
    if lesson not in (known := course.assignments()):
        raise CourseError(f"there is no lesson {lesson!r}. This course has: {', '.join(known)}.")
    return {"name": lesson, "title": title(course, lesson)}


def _person(course: Course, student: str) -> Any:
    for person in find_students(course, student):
        if person.id == student:
            return person
    raise CourseError(f"there is no student {student!r} in this class.")


def _standing(course: Course, lesson: str, student: str) -> Standing:
    [standing] = standings(course, lesson, student, withdrawn=True)
    return standing


def _summary(standing: Standing) -> View:
    names = "student name status score points final needs_marking notes reviews timestamp due"
    names += " extended days_late lateness override"
    return {name: getattr(standing, name) for name in names.split()}


def _questions(course: Course, lesson: str) -> list[View]:
    given, source = in_force(course, lesson), course.source(lesson)
    notebooks = remembered(
        ("model", source), Stamp(source).key(), partial(read_lesson, course, lesson)
    )
    return [
        {
            "id": question.id,
            "title": question.title.replace("`", ""),
            "kind": question.kind,
            "points": question.points,
            "full_marks": bool(given.get(Kind.FULL_MARKS, "", question.id)),
            "dropped": bool(given.get(Kind.DROP, "", question.id)),
        }
        for notebook in notebooks
        for question in notebook.questions
    ]


def report_page(course: Course, lesson: str = "") -> str:
    return report.report_page(course, [lesson] if lesson else []).html


def feedback_page(course: Course, lesson: str, student: str, notebook: str) -> str:
    pages = feedback.student_pages(course, lesson, _person(course, student).id)
    if notebook not in pages:
        raise CourseError(f"there is no feedback on {notebook!r} yet.")
    return pages[notebook]


def notebook_page(course: Course, lesson: str, student: str) -> str:
    [lesson], person = course.assignments([lesson]), _person(course, student)
    cells = notebook_view(Classwork(course, lesson).refresh(), person.id, None)
    styles = "pages/templates/base.css", "mark/page/mark.css"
    style = "".join((files("perceptron_course") / name).read_text("utf-8") for name in styles)
    return _NOTEBOOK.format(title=f"{person.name}: {lesson}", style=Markup(style), cells=cells)


_NOTEBOOK = Markup(
    '<!DOCTYPE html><html lang="en"><meta name="color-scheme" content="light dark">'
    "<title>{title}</title><style>{style} body {{ height: auto; }} "
    "main {{ max-width: 56rem; margin: auto; padding: 1rem; }}</style>"
    '<main><h1>{title}</h1><div class="content">{cells}</div></main>'
)
VIEWS: dict[str, Callable[..., View]] = {
    view.__name__: view
    for view in (term, lesson, scores, students, student, work, changes, publish, quiz, settings)
}
DOCUMENTS = {"report": report_page, "feedback": feedback_page, "notebook": notebook_page}
