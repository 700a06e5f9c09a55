"""Two questions about a function: find the edit that was made to it, and say what it returns."""

import re
from collections import defaultdict
from itertools import zip_longest
from random import Random
from typing import Any

from notebook_checks import arguments, subject
from notebook_checks.calls import Caller, is_right
from notebook_checks.edits import edits_of
from notebook_checks.functions import FunctionTable
from notebook_checks.replies import Ask, Trials, parsed
from notebook_checks.values import leaves, same, shown
from perceptron_course.quiz.listing import is_unobtrusive, listing
from perceptron_course.quiz.papers import Box, Question, Step

_CALLS, _EDITS = 8, 24  # how many of each are tried
_LONGEST_CALL, _LONGEST_RESULT, _MOST_DECIMALS = 90, 60, 3  # for work by hand
_MOST_STEPS = 150


def easy_cases(table: FunctionTable) -> list[int]:
    """The places of the visible cases that can be worked by hand. The simplest come first."""
    calls = {_call(table, n): n for n in reversed(range(len(table.cases)))}
    short = [n for call, n in calls.items() if _is_short(call, _LONGEST_CALL)]
    return sorted(n for n in short if _is_easy(table.results[n]))


def questions_on(
    cell: str, table: FunctionTable, ask: Ask, about: str, seed: str, sitting: int
) -> list[Question]:
    """Both questions, or none if the function in `cell` will not do.

    `ask` reaches it where it runs, and `about` is the sentence that introduces it.
    """
    if not (lines := listing(cell, table.name)):
        return []
    caller, draw = Caller(table, ask), Random(seed)
    easy = easy_cases(table)[: 2 * _CALLS]
    outcomes = zip(easy, caller.calls(easy).outcomes, strict=False)
    steps = {n: o.steps for n, o in outcomes if is_right(table, n, o) and o.steps <= _MOST_STEPS}
    places = sorted(steps, key=steps.__getitem__)[:_CALLS]  # the least work first
    edits = edits_of(cell, subject.current.easily_confused)
    by_kind = defaultdict(list)
    for n in draw.sample(range(len(edits)), len(edits)):
        if is_unobtrusive(edits[n], cell):
            by_kind[edits[n].kind].append(n)
    turns = zip_longest(*draw.sample([*by_kind.values()], len(by_kind)))
    numbers = [n for turn in turns for n in turn if n is not None][:_EDITS]
    if len(places) < 2 or not numbers:
        return []
    limits = {"steps": 4 * _MOST_STEPS, "room": 4 * _MOST_STEPS * _EDITS * _CALLS}
    trials = parsed(Trials, caller.request("try_edits", places, edits=numbers, **limits))
    found = []
    for trial in trials.edited if trials.edits == len(edits) else ():  # or it ran another cell
        values = dict(zip(places, trial.values or (), strict=False))
        wrong = [
            n for n, value in values.items() if not same(value, table.results[n], table.within)
        ]
        failing = next((n for n in wrong if _is_easy(values[n])), None)
        edited = (
            listing(edits[trial.edit].applied(cell), table.name) if trial.edit in numbers else []
        )
        if failing is not None and len(edited) == len(lines) and edited != lines:
            given_away = values[failing], table.results[failing]
            others = [n for n in places if not any(same(table.results[n], v) for v in given_away)]
            others = [n for n in others if not _repeats_its_call(table, n)] or others
            # On a call that the edit leaves right, the second answer needs no right first one.
            others = [n for n in others if n not in wrong] or others
            found += [(edited, failing, values[failing], draw.choice(others[:4]))] if others else []
        if len(found) == sitting:
            break
    if not found:
        return []
    edited, failing, value, other = found[-1]
    line = next(n for n, text in enumerate(lines) if text != edited[n])
    return [
        Question(
            f"{about} We have made **one small change** to it, so that this call now goes wrong. "
            "Find the line, and write it as it should be.",
            [
                Step(
                    f"{table.name}_mend",
                    [Box("line", str(line + 1), 1, 2), Box("should be", lines[line].strip(), 0, 2)],
                    [edited[line].strip()],
                )
            ],
            _call(table, failing),
            "\n".join(edited),
            [("The call", _call(table, failing)), ("now returns", shown(value))],
        ),
        Question(
            f"**Before** our change, what did `{table.name}` return for this call?",
            [Step(f"{table.name}_result", [Box("returns", shown(table.results[other]), 0, 2)])],
            _call(table, other),
            facts=[("The call", _call(table, other))],
        ),
    ]


def _call(table: FunctionTable, place: int) -> str:
    return f"{table.name}({', '.join(arguments.written(table.cases[place]))})"


def _repeats_its_call(table: FunctionTable, place: int) -> bool:
    """Whether the result can be copied from the arguments, as when an update changes nothing."""
    result = leaves(table.results[place])
    return len(result) > 1 and all(leaf in leaves(table.cases[place]) for leaf in result)


def _is_easy(result: Any) -> bool:
    numbers = [leaf for leaf in leaves(result) if isinstance(leaf, float)]
    is_round = all(round(n, _MOST_DECIMALS) == round(n, 9) for n in numbers)
    return is_round and _is_short(shown(result), _LONGEST_RESULT)


def _is_short(text: str, letters: int) -> bool:
    """Whether it is shown whole, with no number of four digits."""
    return len(text) <= letters and not re.search(r"…|\d{4}", text)
