"""What a notebook's checks do: judge on the spot or, under our grader, ask it to."""

import json
import os
import sys
import traceback
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from notebook_checks import UNDER_THE_GRADER, history, overview, questions
from notebook_checks.absence import outdated
from notebook_checks.checker import Checker
from notebook_checks.functions import Function, FunctionTable
from notebook_checks.notation import printable
from notebook_checks.notes import Note
from notebook_checks.observer import GIVEN, Observer
from notebook_checks.saved_notebook import (
    Cell,
    answers_to_write,
    checks_in,
    points_by_check,
    role,
    saved_cells,
)
from notebook_checks.tables import Table, to_json
from notebook_checks.verdict import CheckFailed, Verdict

if TYPE_CHECKING:
    from notebook_checks.lesson import Lesson

REQUEST = "application/vnd.notebook-checks.request"
_KEPT_AS = "_notebook_checks"


class _Checked(NamedTuple):
    """What a check last saw."""

    answer: Any
    student: Any
    cell: str  # the code that had defined the answer


def notebook_of(names: dict[str, Any]) -> "Notebook":
    """The one `Notebook` for a kernel's names."""
    if _KEPT_AS not in names:
        names[_KEPT_AS] = (GradedNotebook if UNDER_THE_GRADER in os.environ else Notebook)(names)
    return names[_KEPT_AS]


class Notebook:
    """The checks of one running notebook.

    A released one loads its tables; a source notebook finds exercises.py beside it.
    """

    def __init__(self, names: dict[str, Any]) -> None:
        self.names, self.checker = names, Checker({}, Observer(names))
        self.released = False
        self.inline: set[str] = set()  # defined in a test cell, and not in exercises.py
        self.functions: dict[str, Function] = {}  # those of them that are functions
        self.hints_given: Counter[str] = Counter()
        self.checked: dict[str, _Checked] = {}
        self.old = history.OldAnswers(names, self.checker.tables)
        self.folder = Path.cwd()

    def load(self, tables: Sequence[Table]) -> None:
        self.checker.tables.update((table.name, table) for table in tables)
        self.released = True

    def check(self, name: str, table: Table | None = None) -> None:
        if table:
            self.checker.tables[name] = table
            self.inline.add(name)
        else:
            self._read_source()
        verdict = self._check(name)
        table = self.checker.find(name)
        outlook = _outlook(table, verdict, bool(table.points) or name in self.inline)
        self._announce(replace(verdict, outlook=outlook), must_pass=False)

    def _check(self, name: str) -> Verdict:
        answer, student = self.names.get(name), self.names.get("student")
        self.checked[name] = _Checked(answer, student, history.defining_cell(self.names, name))
        if name in self.old and not _is_run_by_nbgrader():  # a fresh run would not have it
            self.checker.verdicts[name] = outdated(self.checker.find(name))
            return self.checker.verdicts[name]
        return self.checker.check(name)

    def hidden(self, name: str, seed: int | None, table: Table | None) -> None:
        if name not in self.inline:
            table = table or self._lesson().hidden(name, seed)
        verdict = self.checker.check_hidden(name, table)
        if verdict.hidden:
            self._announce(verdict, must_pass=True)
        if verdict.status != "right":
            raise CheckFailed(verdict)

    def question(self, name: str) -> None:
        self._read_source()
        _show(questions.bundle(name, self.checker.own(name)))

    def given(self, name: str) -> Mapping[str, Any]:
        self._read_source()
        if table := self.checker.own(name):
            return table.given
        raise LookupError(questions.NO_ID)

    def hint(self, name: str) -> Note:
        self._read_source()
        if not (hints := self.checker.find(name).hints):
            return Note(f"There is no hint for `{name}`.")
        self.hints_given[name] += 1
        so_far = enumerate(hints[: self.hints_given[name]], 1)
        return Note(*(f"Hint {n} of {len(hints)}: {text}" for n, text in so_far))

    def summary(self) -> None:
        self._read_source()
        tables = self.checker.tables.values() if self.released else self._lesson().used()
        ran = {str(code).strip() for code in history.cells_run(self.names)}
        cells = saved_cells(self.folder, ran, str(self.names.get("__session__", "")))
        points = {table.name: table.points for table in tables} | points_by_check(cells)
        rows = [self._standing(name, cells) for name in points | self.checker.verdicts]
        written = answers_to_write(cells)
        worth = {role(cell, "grade_id"): role(cell, "points") or 0 for cell in cells}
        points |= {name: worth[name] for name in written}
        _show(overview.bundle(rows, written if cells else None, points))

    def _standing(self, name: str, cells: list[Cell]) -> Verdict:
        """What a run from top to bottom would give, as Validate and the grader make.

        There an answer counts as it stands when its check runs, whatever later cells do to it.
        """
        place = next((n for n, cell in enumerate(cells) if name in checks_in(cell)), len(cells))
        above, below = (
            {c["source"].strip() for c in part} for part in (cells[:place], cells[place:])
        )
        last, known = self.checked.get(name), name in self.checker.tables
        changed = not last or last.answer is not self.names.get(name)
        moved_on = last and last.student is not self.names.get("student")
        failed = name in self.old or (last and self.checker.verdicts[name].kind == "undefined")
        redone = (changed or failed) and history.defining_cell(self.names, name).strip() in above
        if known and name in self.names and (not last or redone or (moved_on and not changed)):
            self._check(name)
            last, changed = self.checked[name], False
        if not last:
            return overview.noted(Verdict(name, "not-attempted", ""), overview.NOT_RUN)
        if last.cell and last.cell.strip() in below - above:
            return overview.noted(Verdict(name, "wrong", ""), overview.BELOW)
        verdict = self.checker.verdicts[name]
        return overview.noted(verdict, overview.CHANGED) if changed else verdict

    def ready(self, names: Sequence[str]) -> bool:
        self._read_source()
        if waiting := [f"`{name}`" for name in names if not self.checker.passes(name)]:
            note = Note(f"This cell waits for a right {' and '.join(waiting)}. Then run it again.")
            _show({"text/html": note._repr_html_(), "text/plain": repr(note)})
        return not waiting

    def _lesson(self) -> "Lesson":
        from notebook_checks.lesson import Lesson  # which no student's notebook needs

        return Lesson.at(self.folder)

    def _read_source(self) -> None:
        """Load the tables from exercises.py.

        It is done for each check, so that an instructor sees an edit without a restart.
        """
        if not self.released:
            tables = self._lesson().tables
            self.checker.tables.update(
                {name: tables[name] for name in tables if name not in self.inline}
            )

    def _announce(self, verdict: Verdict, *, must_pass: bool) -> None:
        """Show the verdict.

        A failure raises only under nbgrader, so that a student's Run All goes on.
        """
        _show(verdict.bundle())
        if verdict.status != "right" and (must_pass or _is_run_by_nbgrader()):
            raise CheckFailed(verdict) from None


class GradedNotebook(Notebook):
    """Judges nothing. In the run of the solution, its requests tell the grader what to check."""

    def check(self, name: str, table: Table | None = None) -> None:
        self._request("check", name, table=table)

    def hidden(self, name: str, seed: int | None, table: Table | None) -> None:
        self._request("hidden", name, table=table, seed=seed)

    def question(self, name: str) -> None:
        self._request("question", name)

    def summary(self) -> None:
        self._request("summary", "")

    def ready(self, names: Sequence[str]) -> bool:
        return False  # no mark rests on such a cell, so the grader need not wait for it

    def given(self, name: str) -> Mapping[str, Any]:
        if numbers := self.names.get(GIVEN, {}).get(name):
            return numbers
        raise LookupError(f"The question {name!r} has not been shown yet.")

    def hint(self, name: str) -> Note:
        return Note("Hints are not shown while a notebook is graded.")

    def _request(self, kind: str, name: str, **details: Any) -> None:
        stack = traceback.walk_stack(sys._getframe())
        lines = [line for frame, line in stack if frame.f_globals is self.names]
        request = {"kind": kind, "name": name, "line": lines[-1], **details}
        _show({REQUEST: json.dumps(to_json(request)), "text/plain": ""})


def _outlook(table: Table, verdict: Verdict, has_points: bool) -> str:
    """What a wrong function would earn if it were handed in now."""
    if not (isinstance(table, FunctionTable) and verdict.status == "wrong"):
        return ""
    if verdict.kept:
        share = "half" if verdict.kept == 0.5 else f"{verdict.kept:.0%}"
        where = "as it stands it should" if has_points else "in a graded exercise it would"
        return f"This looks like one small slip, so {where} keep {share} of its points."
    return (
        "As it stands, it is not likely to earn any points." if table.share and has_points else ""
    )


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _show(bundle: dict[str, Any]) -> None:
    if _shell():
        sys.modules["IPython"].display.display(bundle, raw=True)
    else:
        print(printable(bundle["text/plain"]))


def _is_run_by_nbgrader() -> bool:
    """Whether nbgrader runs this kernel.

    Its variable alone cannot say: a failed Validate leaves it set for the student's later kernels.
    """
    request = getattr(_shell(), "parent_header", None) or {}
    return "NBGRADER_EXECUTION" in os.environ and not request.get("content", {}).get("allow_stdin")
