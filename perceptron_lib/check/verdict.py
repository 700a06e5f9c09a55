"""What a check concludes, and how that reaches the student, nbgrader and the class report."""

import os
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple

from perceptron_lib.notes import card, prose

RECORD = "application/vnd.perceptron.check+json"

Status = Literal["right", "wrong", "not-attempted"]
_LOOKS = {
    "right": ("✓", "Right", "#2e9e5b"),
    "wrong": ("✗", "Not yet", "#e08a00"),
    "not-attempted": ("○", "Not attempted", "#8a8a8a"),
}
_CODE = "white-space:pre-wrap;overflow-wrap:anywhere;background:none;color:inherit;padding:0"


class Mistake(NamedTuple):
    """A known mistake: its stable name, the question a tutor would ask, and what it produces.

    For a function, `model` is a small function that makes the mistake. For numbers, it is the
    values that the mistake leads to.
    """

    name: str
    question: str
    model: Any = None


@dataclass(frozen=True, repr=False)
class Verdict:
    """`text` is ours, with `code` in backticks. Whatever the student made goes in `facts`."""

    exercise: str
    status: Status
    text: str
    facts: Sequence[tuple[str, str]] = ()
    mistake: Mistake | None = None
    hints: Sequence[str] = ()
    hidden: bool = False

    @property
    def cause(self) -> str:
        return self.mistake.question if self.mistake else ""

    def record(self) -> dict[str, str | None]:
        """What the graded notebook keeps. `feedback` leaves out a hidden case."""
        message = "\n".join(self._lines())
        feedback = "Not attempted." if self.status == "not-attempted" else message
        if self.hidden:
            feedback = f"It passes the visible check, but not on other inputs. {self.cause}".strip()
        return {
            "exercise": self.exercise,
            "status": self.status,
            "mistake": self.mistake.name if self.mistake else None,
            "cause": self.cause,
            "message": message,
            "feedback": feedback,
        }

    def _lines(self) -> list[str]:
        facts = [f"  {label}: {value}" for label, value in self.facts]
        return [line for line in (self.text, *facts, self.cause) if line]

    def __repr__(self) -> str:
        # `nbgrader validate` cuts off lines that are longer than this.
        lines = [
            textwrap.fill(part, 80, subsequent_indent="    " if part.startswith(" ") else "")
            for line in self._lines()
            for part in line.splitlines()
        ]
        return "\n".join([f"{_LOOKS[self.status][1]}: {self.exercise}", *lines])

    def _repr_html_(self) -> str:
        sign, word, colour = _LOOKS[self.status]
        facts = "".join(
            f'<div style="display:flex;align-items:baseline;margin:.15em 0 .15em 1em">'
            f'<span style="flex:none;min-width:8.5em;margin-right:.5em">{escape(label)}: </span>'
            f'<code style="{_CODE}">{escape(value)}</code></div>'
            for label, value in self.facts
        )
        cause = f'<div style="margin-top:.4em"><strong>{prose(self.cause)}</strong></div>'
        hints = ""
        for n, hint in reversed([*enumerate(self.hints if self.status != "right" else (), 1)]):
            hints = (
                f'<details style="margin-top:.4em"><summary style="cursor:pointer">Hint {n} of '
                f"{len(self.hints)}</summary><div>{prose(hint)}</div>{hints}</details>"
            )
        return card(
            f'<div><strong><span aria-hidden="true">{sign} </span>{word}: '
            f"{escape(self.exercise)}</strong></div><div>{prose(self.text)}</div>"
            f"{facts}{cause if self.cause else ''}{hints}",
            colour,
        )


class CheckFailed(AssertionError):
    """A failed check. In a notebook it shows the diagnosis, and no traceback through the test."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(repr(verdict))
        self.verdict = verdict

    def _render_traceback_(self) -> list[str]:
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":  # the marker sees the card above
            return [f"No marks for {self.verdict.exercise}."]
        return str(self).splitlines()


def announce(verdict: Verdict, *, must_pass: bool) -> None:
    """Show the verdict. A failure raises only where marks are counted, so Run All goes on."""
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        shown = {"text/plain": repr(verdict), "text/html": verdict._repr_html_()}
        ipython.display.display({**shown, RECORD: verdict.record()}, raw=True)
    else:
        print(verdict)
    if verdict.status != "right" and (must_pass or "NBGRADER_EXECUTION" in os.environ):
        raise CheckFailed(verdict) from None
