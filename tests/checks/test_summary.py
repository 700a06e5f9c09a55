"""The closing summary gives what a run from top to bottom would, as Validate and the grader do."""

import sys
from copy import deepcopy

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbgrader.utils import is_solution
from traitlets.config import Config

import lessons
from perceptron_course.notebooks.cells import grade_id, is_test

NAME = "03_error_and_update"
RIGHT = lessons.solution("update")
SLIP = RIGHT.replace("bias + eta * e", "bias")


class Session:
    """The released lesson in a kernel, with only its checks, its summary and one answer."""

    def __init__(self, folder):
        self.path, self.notebook = (
            folder / f"{NAME}.ipynb",
            deepcopy(lessons.notebook(NAME, "release")),
        )
        self.cells = {grade_id(cell): cell for cell in self.notebook.cells}
        self.shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))

    def add_below_the_check(self, code):
        place = self.notebook.cells.index(self.cells["update_check"]) + 1
        self.cells["added"] = nbformat.v4.new_code_cell(code, metadata={"added": True})
        self.notebook.cells.insert(place, self.cells["added"])

    def run(self, *names):
        """What the last of these cells shows. The notebook is saved first."""
        nbformat.write(self.notebook, self.path)
        for name in names:
            with capture_output() as shown:
                self.shell.run_cell(self.cells[name].source, store_history=True)
        return " ".join(output.data["text/plain"] for output in shown.outputs)

    def run_all(self):
        wanted = {"setup", "update", "added", "summary"}
        names = [grade_id(c) or "added" * ("added" in c.metadata) for c in self.notebook.cells]
        return self.run(*(n for n in names if n in wanted or (n and is_test(self.cells[n]))))


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # which IPython replaces
    yield Session(tmp_path)
    InteractiveShell.clear_instance()


def row(summary, name="update"):
    return next(line for line in summary.splitlines() if f" {name}: " in line)


def test_points_are_given_with_part_marks(session):
    session.cells["update"].source = SLIP
    summary = session.run_all()
    assert "2.5 of 13 points" in summary.splitlines()[0]
    assert row(summary).startswith("✗ update: not yet, 2.5 of 5 points. Is the bias")


def test_a_name_that_is_rebound_later_costs_nothing(session):
    session.cells["update"].source = RIGHT
    session.add_below_the_check("update = pl.drill.update(17)")
    assert row(session.run_all()).startswith("✓ update: right, 5 of 5")


def test_a_correction_below_the_check_does_not_count_but_one_in_the_answer_cell_does(session):
    session.cells["update"].source = SLIP
    session.add_below_the_check(RIGHT)
    assert "2.5 of 5" in row(session.run_all())
    assert "below its check" in row(session.run("update_check", "summary"))
    session.cells["update"].source = RIGHT + "\n# mended"
    assert row(session.run("update", "summary")).startswith("✓")


def test_checks_that_have_not_run_are_not_called_wrong(session):
    assert "✗" not in session.run("setup", "student", "summary")


def test_a_syntax_error_is_given_as_the_cause(session):
    session.cells["update"].source = "\n" + RIGHT.replace("eta):", "eta)")
    said = session.run("setup", "update", "update_check")
    assert "Line 2: def update(" in said and "expected ':'" in said


def test_an_empty_written_answer_is_listed_beside_a_backup_that_has_one(session):
    [written] = [c for c in session.notebook.cells if c.cell_type == "markdown" and is_solution(c)]
    written.source = "My reasons."
    nbformat.write(session.notebook, session.path.with_name(f"{NAME}-backup-1200.ipynb"))
    assert row(session.run_all(), grade_id(written)).startswith("✎")
    assert f"worth {written.metadata.nbgrader.points:g} more" in session.run("summary")
    written.source = ""
    assert row(session.run_all(), grade_id(written)).startswith("○")


@pytest.mark.parametrize("broken", [RIGHT.replace("eta):", "eta)"), f"1 / 0\n{RIGHT}"])
def test_an_answer_whose_cell_has_since_failed_is_not_called_right(session, broken):
    session.cells["update"].source = RIGHT
    assert row(session.run_all()).startswith("✓")
    session.cells["update"].source = broken
    assert row(session.run("update", "summary")).startswith("✗ update: not yet, 0 of 5")
    assert "stopped with an error" in session.run("update_check")
    session.cells["update"].source = f"{RIGHT}\n1 / 0"  # which comes after the answer
    assert session.run("update", "update_check").startswith("Right")


def test_a_cell_that_fails_below_the_check_costs_nothing(session):
    session.cells["update"].source = RIGHT
    session.add_below_the_check("update = 1 / 0")
    assert row(session.run_all()).startswith("✓ update: right, 5 of 5")
