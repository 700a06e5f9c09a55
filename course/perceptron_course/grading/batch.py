"""Grades an assignment's changed submissions side by side. One thread alone writes the results."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress
from sqlalchemy.exc import DatabaseError

from perceptron_course import CourseError
from perceptron_course.grading import gradebook as book
from perceptron_course.grading.assignment import Assignment
from perceptron_course.grading.execution import Execution
from perceptron_course.grading.files import digest, remove_tree
from perceptron_course.grading.proof import Proof, prove
from perceptron_course.grading.record import Record, source_digest, submission_digest, submitters
from perceptron_course.grading.saving import Saver
from perceptron_course.grading.session import Launcher
from perceptron_course.grading.settings import Grader
from perceptron_course.grading.submission import Graded, Runner, grade_submission


@dataclass
class Outcome:
    graded: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # left ungraded, and why


class Batch:
    def __init__(self, assignment: Assignment, settings: Grader, launcher: Launcher) -> None:
        self.assignment, self.settings, self.launcher = assignment, settings, launcher
        self.course = assignment.course
        self.outcome = Outcome()

    def run(self, force: bool) -> Outcome:
        with book.connect(self.course) as db:
            self.saver = Saver(self.assignment, db)
            if pending := dict(self._pending(force)):
                self.launcher.preload(sorted(self.assignment.modules))
                self.settings.confine(self.launcher, self.course)
                with _progress(self.assignment.name, len(pending)) as advance:
                    self._grade_all(pending, advance)
        return self.outcome

    def _pending(self, force: bool) -> Iterator[tuple[str, Record]]:
        """The students to grade, each with the digests of what the grade will rest on."""
        course, name = self.course, self.assignment.name
        source = source_digest(course, name)
        shared = digest(
            version("perceptron-course"),
            self.assignment.library_digest(),
            [slot.cell.source for scheme in self.assignment.schemes for slot in scheme.slots],
            [course.config[key] for key in ("IgnorePattern", "LateSubmissionPlugin")],
            self.settings.memory,
        )
        for student in submitters(course, name):
            if student in course.coursedir.student_id_exclude.split(","):
                continue
            if not (
                course.config.Autograde.get("create_student", True)
                or student in self.saver.students
            ):
                self.outcome.failed[student] = "The gradebook has no such student: add them."
                continue
            setting = digest(shared, str(self.saver.due(student)))
            new = Record(submission_digest(course, name, student), source, setting)
            old = Record.read(course.autograded(name, student)) or Record()
            entry = self.saver.entries.get(student)
            if (
                force
                or (old.submission, old.source, old.setting) != (new.submission, source, setting)
                or not (old.unreadable or (entry and entry.id == old.entry))
                or (old.timeout is not None and old.timeout < self.settings.timeout)
            ):
                yield student, new

    def _grade_all(self, pending: dict[str, Record], advance: Callable[[], None]) -> None:
        jobs, waiting = self.settings.jobs, deque(pending)
        running: dict[Future[Graded], tuple[str, Path]] = {}
        pool = ThreadPoolExecutor(jobs)
        try:
            proving = pool.submit(prove, self.assignment, self._runner(self._workspace()))
            if len(pending) >= jobs:  # else they run beside the proof, and wait for it to be saved
                self.launcher.preload(proving.result().imported)
            while waiting or running:
                while waiting and len(running) < 2 * jobs:
                    student, workspace = waiting.popleft(), self._workspace()
                    task = grade_submission, self.assignment, student, self._runner(workspace)
                    running[pool.submit(*task)] = student, workspace
                proof = proving.result()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    student, workspace = running.pop(future)
                    self._save(student, future, pending[student], proof)
                    remove_tree(workspace)
                    advance()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _save(self, student: str, future: Future[Graded], record: Record, proof: Proof) -> None:
        try:
            graded = future.result()
            for marked in graded.notebooks:
                proof.illustrate(marked)
                if marked.found.timed_out:
                    record.timeout = self.settings.timeout
            self.saver.save(student, graded, record)
            self.outcome.graded.append(student)
        except (CourseError, DatabaseError):
            raise
        except Exception as problem:  # one submission never stops the rest
            self.saver.db.rollback()
            self.outcome.failed[student] = f"{type(problem).__name__}: {problem}"

    def _workspace(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.launcher.scratch))

    def _runner(self, workspace: Path) -> Runner:
        return lambda found: Execution(self.launcher, self.settings.limits, workspace, found)


@contextmanager
def _progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task(escape(title), total=total)
        yield lambda: progress.advance(task)
