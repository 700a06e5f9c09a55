"""Which numbers a student was given, so that their answers are judged on those.

A released notebook states its seeds in its tables, and again in its metadata, since a student may
lose either. Only those are believed: the right answers are worked out here, from exercises.py.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from nbformat import NotebookNode

from notebook_checks.lesson import STUDENT_CELL, Lesson
from notebook_checks.tables import Table, exercise_of, from_line, named
from notebook_checks.values import same
from perceptron_course.notebooks.cells import is_untouched
from perceptron_course.notebooks.embedding import seeds_of
from perceptron_course.notebooks.layout import Layout
from perceptron_course.repair.findings import Findings
from perceptron_course.repair.matching import binds
from perceptron_course.repair.reading import Work, numbers_shown
from perceptron_course.reviews import Kind
from perceptron_course.running.judging import Judge


class GivenNumbers:
    """`tables` are those to judge this work by. `added_later` is as for `repair`."""

    def __init__(self, work: Work, layout: Layout, added_later: set[str], found: Findings) -> None:
        self.work, self.layout, self.found = work, layout, found
        self.carried = _carried(work.tables)
        seeds = work.seeds | seeds_of(self.carried.values())
        self.reseeded = _reseeded(layout.lesson, json.dumps(seeds))
        if not _is_before_own_numbers(work, layout):
            self.tables = layout.lesson.tables | self.reseeded
            return
        self.tables = layout.lesson.stated_tables
        if STUDENT_CELL not in added_later:
            found.review(Kind.UNKNOWN_RELEASE)

    def own_questions(self, judge: Judge) -> set[str]:
        """After the run: the tests that rest on the student's own numbers."""
        return {test for name in _varying(judge) for test in judge.tests[name]}

    def note_doubts(self, notebook: NotebookNode, judge: Judge, supplied_id: str) -> None:
        """After the run: ask for a review where the numbers or the id may have decided a score."""
        found, ids, own = self.found, judge.checker.ids, self.own_questions(judge)
        if len(ids) > 1:
            found.review(Kind.SEVERAL_IDS, own, ids=[repr(one[:60]) for one in sorted(ids)])
        if supplied_id and _half_are_wrong(judge):
            found.review_if_lost(Kind.UNFITTING_ID, own, id=supplied_id)
        if self.reseeded:  # or last term's answers would pass
            found.review_if_won(Kind.OTHER_SEED, own)
        seen, graded_on = self.work.numbers_seen, numbers_shown(notebook.cells)
        for name, tests in judge.tests.items():
            asked = name if name in seen or name in graded_on else exercise_of(name)
            if any(self._has_changed(name, student) for student in ids or {""}):
                found.review_if_lost(Kind.CHANGED_NUMBERS, tests, exercise=asked)
            elif asked in seen and not same(seen[asked], graded_on.get(asked)):
                found.review_if_lost(Kind.OTHER_NUMBERS, tests, exercise=asked)
        cells = {self.layout.by_id.get(cell.id): cell for cell in notebook.cells}
        unjudged = [a for a in self.layout.answers if a.graded & judge.lacked_id]
        if typed := [a for a in unjudged if a.name != STUDENT_CELL and not is_untouched(cells[a])]:
            tests = {test for answer in typed for test in answer.graded}
            found.review(Kind.NO_ID, tests, cells=[answer.name for answer in typed])

    def _has_changed(self, name: str, student: str) -> bool:
        """Whether exercises.py now gives this student other numbers than their release did."""
        then, now = named(self.carried, name), named(self.tables, name)
        with suppress(Exception):  # the student may have put anything into `then`
            if then and now and now.varies and then.given == now.given and student:
                then, now = then.for_student(student), now.for_student(student)
            return bool(then and now and not same(dict(then.given), dict(now.given)))
        return False


def _varying(judge: Judge) -> list[str]:
    """The exercises that were checked on the student's own numbers."""
    return [name for name in judge.tests if judge.checker.find(name).varies]


def _half_are_wrong(judge: Judge) -> bool:
    """Of the answers on own numbers. One alone may fit another id by luck."""
    said = [judge.checker.verdicts[name].status for name in _varying(judge)]
    return said.count("wrong") >= said.count("right")


@lru_cache(maxsize=8)
def _carried(line: str) -> Mapping[str, Table]:
    with suppress(Exception):  # the line may be missing or edited
        return {table.name: table for table in from_line(line)}
    return {}


@lru_cache(maxsize=8)
def _reseeded(lesson: Lesson, seeds: str) -> dict[str, Table]:
    """The lesson's tables on these seeds (JSON, by table), where they are not the course's."""
    theirs, ours = json.loads(seeds), seeds_of(lesson.tables.values())
    reseeded: dict[str, Table] = {}
    for name, exercise in lesson.exercises.items():
        first = getattr(lesson.find(name), "name", "")
        if first in ours and (seed := theirs.get(first, ours[first])) != ours[first]:
            reseeded |= {table.name: table for table in exercise.tables(str(seed), True)}
    return reseeded


def _is_before_own_numbers(work: Work, layout: Layout) -> bool:
    """Whether it comes from a release that had no `student` cell, as the source now has."""
    if STUDENT_CELL not in layout.by_name or any(c.grade_id == STUDENT_CELL for c in work.cells):
        return False
    if work.released_answers is not None:
        return STUDENT_CELL not in work.released_answers
    return not (work.numbers_seen or any(STUDENT_CELL in binds(cell) for cell in work.cells))
