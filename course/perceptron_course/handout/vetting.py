"""Makes sure that a release is the source's, with nothing in it that students must not see."""

import json

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from perceptron_course import CourseError
from perceptron_course.folder import Course
from perceptron_course.grading.master import Master, grade_id, load_masters

_SHORTEST_SECRET = 20  # characters: "return 0" may be in any file by chance


def vet(course: Course, assignment: str, files: dict[str, bytes]) -> None:
    """Raise unless `files`, the assignment's release, may be handed out."""
    folder = course.release(assignment)
    again = f"Run `perceptron-course release {assignment}`, then make the handout again."
    masters = {f"{master.name}.ipynb": master for master in load_masters(course, assignment)}
    for name in sorted(masters.keys() - files.keys()):
        raise CourseError(f"{folder / name} is missing. {again}")
    for name, data in files.items():
        text = _text(data)
        master = masters.get(name)
        as_generated = master is not None and _cells(data) == _cells(json.dumps(master.released))
        leak = _marked_region(course, text)
        if not as_generated:
            leak = leak or next(filter(None, (_secret(m, text) for m in masters.values())), "")
        if leak:
            first = "" if master else "Take it out of source/ and release/. "
            raise CourseError(f"{folder / name} holds {leak}, so it is refused. {first}{again}")
        if master and not as_generated:
            raise CourseError(
                f"{folder / name} is not what the source gives: it is out of date, or was edited "
                f"or run and may hold answers. {again}"
            )
        if not (course.source(assignment) / name).exists():
            raise CourseError(f"{folder / name} is not from the source. Remove it. {again}")


def _marked_region(course: Course, text: str) -> str:
    markers = {
        ClearSolutions(config=course.config).begin_solution_delimeter: "a solution",
        ClearHiddenTests(config=course.config).begin_test_delimeter: "a hidden test",
        ClearMarkScheme(config=course.config).begin_mark_scheme_delimeter: "a marking scheme",
    }
    return next((what for marker, what in markers.items() if marker in text), "")


def _secret(master: Master, text: str) -> str:
    """Which of the lines that the release takes out of `master` are in `text` all the same."""
    released = {grade_id(cell): cell.source for cell in master.released.cells}
    public = {line.strip() for cell in master.released.cells for line in cell.source.splitlines()}
    for cell in master.solved.cells:
        if grade_id(cell) and cell.source != released.get(grade_id(cell)):
            lines = {line.strip() for line in cell.source.splitlines()} - public
            lines = {line for line in lines if "BEGIN " not in line and "END " not in line}
            if len("".join(lines)) >= _SHORTEST_SECRET and all(line in text for line in lines):
                what = "solution" if cell.metadata.nbgrader.get("solution") else "hidden test"
                return f"the {what} of {grade_id(cell)!r}"
    return ""


def _cells(notebook: bytes | str) -> list[tuple[str, list]]:
    """The source and outputs of each cell; nothing, for a file that is not a notebook."""
    try:
        cells = json.loads(notebook)["cells"]
        return [("".join(cell["source"]), cell.get("outputs", [])) for cell in cells]
    except (ValueError, LookupError, TypeError):
        return []


def _text(data: bytes) -> str:
    return "\n".join([data.decode(errors="replace"), *(source for source, _ in _cells(data))])
