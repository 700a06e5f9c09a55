"""Before anyone is graded, the instructor's own solution must pass, just as a student's would."""

from copy import deepcopy
from dataclasses import dataclass, field

from nbconvert.filters import strip_ansi
from nbformat import NotebookNode, from_dict

from perceptron_course import CourseError
from perceptron_course.grading.assignment import Assignment
from perceptron_course.grading.findings import Findings
from perceptron_course.grading.steps import is_illustration
from perceptron_course.grading.submission import Marked, Runner, mark, write_notebook


@dataclass
class Proof:
    imported: list[str] = field(default_factory=list)
    illustrations: dict[tuple[str, str], list] = field(default_factory=dict)

    def illustrate(self, marked: Marked) -> None:
        """Give a student's notebook the figures that were drawn once, in the solution's run."""
        for cell in marked.notebook.cells:
            if (marked.name, cell.id) in self.illustrations and cell.execution_count is None:
                cell["outputs"] = self.illustrations[marked.name, cell.id]


def prove(assignment: Assignment, runner: Runner) -> Proof:
    proof, files = Proof(), assignment.files
    for scheme in assignment.schemes:
        notebook, found = deepcopy(scheme.master.solved), Findings()
        for cell, slot in zip(notebook.cells, scheme.slots, strict=True):
            cell.metadata = from_dict(slot.cell.metadata)
            if slot.is_code:
                cell.outputs = []
        execution = runner(found)
        files = execution.run(notebook, scheme, files, helpers={}, learn=True) | assignment.fixed
        files[f"{scheme.name}.ipynb"] = write_notebook(notebook, execution.workspace, scheme.name)
        scores = mark(assignment, scheme.name, notebook, found).scores
        for test in scheme.tests:
            points = test.cell.metadata.nbgrader.points
            if scores[test.name] != points:
                score = "too much" if scores[test.name] is None else f"{scores[test.name]:g}"
                raise CourseError(
                    f"nothing of {assignment.name} was graded, because your own solution scores "
                    f"{score} of {points:g} in cell {test.name} of {scheme.name}.ipynb."
                    f"{_errors(notebook.cells[: test.index + 1])}\nMend the source, or install "
                    "what it needs for this Python. If it is slow, raise --timeout. If it reads "
                    "files from outside its folder, list them in `c.Grader.readable`."
                )
        proof.imported += execution.imported
        for slot in scheme.slots:
            if slot.is_code and is_illustration(slot, scheme):
                proof.illustrations[scheme.name, slot.cell.id] = notebook.cells[slot.index].outputs
    return proof


def _errors(cells: list[NotebookNode]) -> str:
    """The first error, which is often the cause, and the last."""
    errors = [
        f"\n  cell {number}: "
        + strip_ansi(output.get("text") or f"{output.ename}: {output.evalue}")[:500]
        for number, cell in enumerate(cells, 1)
        for output in cell.get("outputs", [])
        if output.output_type == "error" or (output.get("name") == "stderr" and cell is cells[-1])
    ]
    return "".join(dict.fromkeys(errors[:1] + errors[-1:]))
