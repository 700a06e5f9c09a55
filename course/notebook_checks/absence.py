"""The verdict on an answer that is not there, with the reason if its cell could not be read."""

from dataclasses import replace

from notebook_checks.mistakes import usual
from notebook_checks.replies import Reading
from notebook_checks.tables import Table
from notebook_checks.verdict import Mistake, Verdict

_SYNTAX = Mistake(
    "syntax-error", "Can you mend the syntax of that line, or just before it, and run it again?"
)


def outdated(table: Table) -> Verdict:
    """The verdict on an answer whose cell has failed since it last ran well."""
    text = f"The cell that defines `{table.name}` stopped with an error, so it gives no answer."
    mend = Mistake("not-defined", "Can you mend the error that its cell shows, and run it again?")
    return table.wrong(text, (), mend, "undefined")


def undefined(table: Table, what: str, reading: Reading | None) -> Verdict:
    """`what` is "answer" or "function"."""
    if not (reading and reading.message):
        text = f"There is no {what} called `{table.name}`."
        return table.wrong(text, (), usual("not-defined"), "undefined")
    text = f"Python cannot read the cell that defines `{table.name}`, so none of it ran."
    facts = [(f"Line {reading.line}", reading.code), ("SyntaxError", reading.message)]
    verdict = table.wrong(text, facts, _SYNTAX, "undefined")
    return replace(verdict, line=reading.line or None, error="SyntaxError")
