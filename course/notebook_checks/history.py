"""The cells that a kernel has run, as the student typed them."""

import ast
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any


class OldAnswers:
    """The answers that the kernel still holds from before their cell was changed and failed."""

    def __init__(self, names: dict[str, Any], answers: Collection[str]) -> None:
        self._names, self._answers = names, answers
        self._values: dict[str, Any] = {}
        self._old: set[str] = set()
        if shell := _shell_of(names):
            shell.events.register("post_run_cell", self._after_cell)

    def __contains__(self, name: str) -> bool:
        return name in self._old

    def _after_cell(self, result: Any) -> None:
        before = self._values
        self._values = {name: self._names[name] for name in self._answers if name in self._names}
        cell = result.info.raw_cell if result else ""
        kept = {name for name in before if self._values.get(name, ...) is before[name]}
        tried = {name for name in kept if _defines(name).search(cell)}
        self._old &= kept - tried
        if tried and not result.success:
            self._old |= tried


def _shell_of(names: dict[str, Any]) -> Any:
    return names.get("get_ipython", lambda: None)()


def _defines(name: str) -> re.Pattern[str]:
    word = re.escape(name)
    return re.compile(rf"^(def +{word}\b|{word} *=(?!=))", re.MULTILINE)


def cells_run(names: dict[str, Any]) -> Iterator[str]:
    """The latest comes first."""
    shell = _shell_of(names)
    return reversed(shell.history_manager.input_hist_raw if shell else [])


def defining_cell(names: dict[str, Any], name: str) -> str:
    """The latest cell that sets the name or defines it as a function, or "" if none does."""
    return next(filter(_defines(name).search, cells_run(names)), "")


def blank_lines_above(names: dict[str, Any], code: str) -> int:
    """How many blank lines start the cell that has this code.

    IPython leaves them out of its line numbers, but the student's editor counts them.
    """
    cell = next((cell for cell in cells_run(names) if cell.strip() == code.strip()), "")
    return cell[: len(cell) - len(cell.lstrip())].count("\n")


def syntax_error(cell: str) -> dict[str, Any]:
    """Why Python cannot read the cell, if it cannot. IPython's own commands are left aside."""
    try:
        compile(re.sub(r"(?m)^( *)[%!].*", r"\1pass", cell), "<cell>", "exec")
    except SyntaxError as error:
        return {"message": error.msg, "line": error.lineno, "code": (error.text or "").strip()}
    return {}


def has_caret(cell: str) -> bool:
    with suppress(SyntaxError):
        return "^" in cell and any(type(node) is ast.BitXor for node in ast.walk(ast.parse(cell)))
    return False
