"""Grades one submission, from its files to its scores and executed notebooks. It saves nothing."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from notebook_checks.lesson import STUDENT_CELL
from perceptron_course.files import Files, digest, digest_files, list_files, without_notebooks
from perceptron_course.gradebook.gradings import Grading
from perceptron_course.notebooks.cells import grade_id
from perceptron_course.notebooks.layout import Layout, Slot
from perceptron_course.repair.findings import Findings
from perceptron_course.repair.locating import Located, locate
from perceptron_course.repair.reading import Work
from perceptron_course.repair.rebuilding import repair
from perceptron_course.repair.review_flags import flag_documents
from perceptron_course.reviews import Kind
from perceptron_course.running.assignment import Assignment
from perceptron_course.running.borrowing import note_borrowing, note_unwritten
from perceptron_course.running.execution import Execution
from perceptron_course.running.jobs import jobs_of, without_illustrations
from perceptron_course.running.judging import Judge
from perceptron_course.running.numbers import GivenNumbers
from perceptron_course.running.scoring import GradedSubmission
from perceptron_course.running.steps import Step
from perceptron_course.sandbox.process import Sandbox

MAX_FILES = 5000
MAX_BYTES = 1000**3
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


@dataclass
class Prepared:
    """What is known of one of the assignment's notebooks before any student's is graded."""

    layout: Layout
    steps: dict[Slot, list[Step]]
    illustrations: dict[str, list]  # outputs, by cell id
    excused: Findings = field(default_factory=Findings)  # the solution's, so no student's doing
    failed: list[str] = field(default_factory=list)  # tests, which are then left without a score
    wordings: set[str] = field(default_factory=set)  # of the instructor's cells, past and present
    added_later: set[str] = field(default_factory=set)  # grade ids that an earlier release lacked


@dataclass
class GradingPath:
    """Every submission to the assignment goes this way, and so does the solution.

    A result's files may be in its `workspace`, which the caller removes once they are saved.
    """

    assignment: Assignment
    sandbox: Sandbox
    prepared: list[Prepared]

    def grade_folder(
        self, folder: Path, workspace: Path, grading: Grading, student_id: str
    ) -> GradedSubmission:
        """Fills in the `grading`, which comes with the digests from before the work is run."""

        def unreadable(why: str) -> GradedSubmission:
            return GradedSubmission(replace(grading, unreadable=why))

        try:
            handed_in = list_files(folder, self.assignment.course.coursedir.ignore)
            sizes = [path.stat().st_size for path in handed_in.values()]
            if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
                return unreadable(f"It has more than {MAX_FILES} files, or more than 1 GB.")
            theirs = {name: path for name, path in handed_in.items() if name not in EXCHANGE_FILES}
            located = locate(theirs, self.assignment.layouts)
            own_files = _beside(located, theirs)
            own_digest = digest_files(without_notebooks(own_files))
        except OSError as problem:
            return unreadable(f"Its files cannot be read: {problem}.")
        if not any(place.work for place in located):
            return unreadable(" ".join(dict.fromkeys(p.problem for p in located)))
        cells = [cell for place in located if place.work for cell in place.work.cells]
        pictures = [cell.attachments for cell in cells if cell.attachments]
        graded = self.grade(located, own_files, workspace, Judge, grading, student_id)
        grading.work = digest([cell.text for cell in cells], own_digest, *pictures)
        graded.files |= {name: handed_in[name] for name in EXCHANGE_FILES if name in handed_in}
        return graded

    def grade(
        self,
        located: list[Located],
        own_files: Files,
        workspace: Path,
        judge_class: type[Judge],
        grading: Grading,
        student_id: str = "",
    ) -> GradedSubmission:
        """`student_id`, if there is one, takes the place of what the `student` cell holds."""
        assignment, graded = self.assignment, GradedSubmission(grading)
        code = "\n".join(cell.text for place in located if place.work for cell in place.work.cells)
        files = assignment.work_files(own_files, code, located[0].found)
        helpers = assignment.helpers(files)
        for prepared, place in zip(self.prepared, located, strict=True):
            layout, found = prepared.layout, place.found
            if place.work:
                place.work.recognise(prepared.wordings)
                numbers = GivenNumbers(place.work, layout, prepared.added_later, found)
                notebook = repair(place.work, layout, prepared.added_later, found)
                for cell in notebook.cells:
                    if student_id and grade_id(cell) == STUDENT_CELL:
                        cell.source = f"{STUDENT_CELL} = {student_id!r}"
                flag_documents(own_files.keys() - assignment.files.keys(), layout, found)
                note_borrowing(notebook, layout, assignment.functions, found)
                note_unwritten(notebook, layout, helpers, found)
                jobs = without_illustrations(jobs_of(notebook, layout, prepared.steps), layout)
                judge = judge_class(layout.lesson, numbers.tables)
                execution = Execution(layout, jobs, judge, found)
                files = execution.run(self.sandbox, workspace, files, helpers) | assignment.fixed
                numbers.note_doubts(notebook, judge, student_id)
                if execution.timed_out:
                    grading.timeout = self.sandbox.limits.seconds
                if ids := judge.checker.ids:
                    grading.student_ids = sorted(ids.union(grading.student_ids))
                    grading.own_questions[layout.name] = sorted(numbers.own_questions(judge))
                _allow_for_solution(prepared, found)
            else:
                notebook = repair(Work([]), layout, set(), Findings())
                found.review(Kind.NO_NOTEBOOK, layout.graded, problem=place.problem)
                found.unscored.update(layout.by_name)
            for tidy in assignment.tidiers:
                tidy(notebook, {})
            graded.score(layout.name, notebook, found)
            which = f"{layout.name}: " if len(located) > 1 else ""
            grading.repairs += [which + note for note in dict.fromkeys(found.repairs)]
            for cell in notebook.cells:
                if cell.id in prepared.illustrations:
                    cell["outputs"] = prepared.illustrations[cell.id]
            written = write_notebook(notebook, workspace, layout.name)
            graded.files |= written
            files |= written if place.work else {}  # a later notebook may `%run` this one
        graded.files |= without_notebooks(files)
        return graded


def write_notebook(notebook: NotebookNode, folder: Path, name: str) -> Files:
    path = folder / f"{name}.ipynb"
    path.write_text(json.dumps(notebook), "ascii")
    return {path.name: path}


def _allow_for_solution(prepared: Prepared, found: Findings) -> None:
    found.drop(prepared.excused)
    if prepared.failed:
        found.unscored.update(prepared.failed)
        found.review(Kind.SOLUTION_FAILS, prepared.failed)


def _beside(located: list[Located], handed_in: Files) -> Files:
    """The student's other files, as seen from the folder that the notebook is in."""
    notebooks = [place.file for place in located if place.file]
    folder = PurePosixPath(notebooks[0] if notebooks else "").parent
    others = {name: path for name, path in handed_in.items() if name not in notebooks}
    inside = {name: path for name, path in others.items() if folder in PurePosixPath(name).parents}
    outside = {name: path for name, path in others.items() if name not in inside}
    return outside | {str(PurePosixPath(n).relative_to(folder)): path for n, path in inside.items()}
