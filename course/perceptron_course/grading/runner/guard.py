"""Lets the instructor's cells see what the instructor meant, whatever the student's cells did.

This undoes accidents and idle tricks. It shares a process with the student's code, so it is no
defence against someone who sets out to forge their own score.
"""

import builtins
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from perceptron_course.grading.runner.equality import EqualityWatch
from perceptron_course.grading.runner.patches import Patches

MISSING = object()


class Guard:
    """Call `before` and `after` around each cell, with its step (see `grading.steps`)."""

    def __init__(self, shell: Any, plan: dict[str, Any]) -> None:
        self.shell, self.names = shell, shell.user_ns
        self.names.update(exit=sys.exit, quit=sys.exit)
        self.answers, self.givens = set(plan["answers"]), set(plan["givens"])
        self.builtins = {
            name: value
            for name, value in vars(builtins).items()
            if name not in {"exit", "quit", *plan["answers"], *plan["answer_imports"]}
        }
        self.trusted = dict(self.builtins)
        self.needed: set[str] = set()  # by the instructor's functions
        self.uses: list[list[str]] = []  # by the student's code
        self.student_files = {str(Path(name).resolve()) for name in plan["helpers"]}
        self.patches = Patches(plan["watched"], plan["modules"])
        self.equality = EqualityWatch(self.student_files) if plan["defines_equality"] else None
        self.interactivity = shell.ast_node_interactivity
        self.step: dict[str, Any] = {"trusted": True, "test": False}
        shell.compile.cache = self._noting_student_cells(shell.compile.cache)
        sys.stderr.write = self._passing_warnings(sys.stderr.write)  # type: ignore[method-assign]

    def before(self, step: dict[str, Any]) -> None:
        self.step = step
        if step["trusted"]:
            self.patches.undo()
            self.shell.ast_node_interactivity = self.interactivity
            self.needed.update(step["function_reads"])
            wanted = {*self.needed, *step["reads"], *filter(None, map(self._broken, self.uses))}
        else:
            self.patches.remember(self.trusted, step["code"])
            self.uses += step["uses"]
            wanted = set(filter(None, map(self._broken, step["uses"])))
        self.swapped = {
            name: (self.names.get(name, MISSING), ours)
            for name in wanted & self.trusted.keys()
            if (ours := self._replacement(name)) is not MISSING
        }
        self.names.update({name: ours for name, (_, ours) in self.swapped.items()})
        self.earlier = dict(self.names)
        if self.equality and step["test"]:
            self.equality.start(self.names.get(name) for name in self.answers & {*step["words"]})

    def after(self) -> None:
        """Raises AssertionError if the test was passed an answer that equals anything."""
        step, self.step = self.step, {"trusted": True, "test": False}
        changed = {
            name
            for name in {*self.names, *self.earlier}
            if self.names.get(name, MISSING) is not self.earlier.get(name, MISSING)
        }.union(step["binds"])
        for name, (theirs, _) in self.swapped.items():
            if name not in changed and theirs is not MISSING:
                self.names[name] = theirs
        if step["trusted"]:
            self.interactivity = self.shell.ast_node_interactivity
            for name in changed - self.answers:
                self._trust(name, self.names.get(name, self.builtins.get(name, MISSING)))
        if self.equality and step["test"]:
            self.equality.stop()

    def _trust(self, name: str, value: Any) -> None:
        """Data that the solution works on is the student's to change. The rest is not."""
        self.trusted.pop(name, None)
        if value is not MISSING and (_is_tool(value) or name not in self.givens):
            self.trusted[name] = value

    def _broken(self, use: list[str]) -> str | None:
        """The name in `abs(…)` or `np.array`, if what it now stands for cannot be used so."""
        name, attribute = use
        if not _is_tool(self.trusted.get(name)):
            return None
        theirs = self.names.get(name)
        if attribute:
            works = inspect.ismodule(theirs) or hasattr(type(theirs), attribute)
            return None if works or attribute in getattr(theirs, "__dict__", ()) else name
        return None if callable(theirs) else name

    def _replacement(self, name: str) -> Any:
        """What the name should stand for during this cell, if not what it does."""
        ours = self.trusted[name]
        theirs = self.names.get(name, self.builtins.get(name, MISSING))
        if theirs is ours:
            return MISSING
        if ours is not self.builtins.get(name) or not callable(theirs):
            return ours
        if getattr(theirs, "__module__", None) not in ("__main__", "builtins"):
            return MISSING  # such as NumPy's `sum`
        if inspect.isclass(ours):
            return ours

        def each_their_own(*arguments: Any, **options: Any) -> Any:
            is_student = sys._getframe(1).f_code.co_filename in self.student_files
            function: Any = theirs if is_student else ours
            return function(*arguments, **options)

        return each_their_own

    def _noting_student_cells(self, cache: Callable[..., str]) -> Callable[..., str]:
        def noting(*arguments: Any, **options: Any) -> str:
            filename = cache(*arguments, **options)
            if not self.step["trusted"]:
                self.student_files.add(filename)
            return filename

        return noting

    def _passing_warnings(self, write: Callable[[str], int]) -> Callable[[str], int]:
        """nbgrader fails a test for any stderr. Only the test's own should do that."""

        def passing(text: str) -> int:
            frame: FrameType | None = sys._getframe(1) if self.step["test"] else None
            while frame:
                is_warning = frame.f_globals.get("__name__") in ("warnings", "_py_warnings")
                if is_warning or frame.f_code.co_filename in self.student_files:
                    return stdout.write(text)
                frame = frame.f_back
            return write(text)

        stdout = sys.stdout
        return passing


def _is_tool(value: Any) -> bool:
    return inspect.ismodule(value) or inspect.isroutine(value) or inspect.isclass(value)
