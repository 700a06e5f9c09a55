"""The one rule for part marks: a function that is right but for one small slip keeps half."""

import ast
import sys
from dataclasses import replace

import pytest

import lessons
from corpus import ANSWERS
from lessons import failure, solution
from notebook_checks.checker import Checker
from notebook_checks.edits import edits_of
from notebook_checks.observer import Observer
from perceptron_lib.exercises import Function, Mistake

SPREAD = "def spread(values):\n    return max(values) - min(values)"
ADDED = Mistake("added", "Are they added?", lambda values: max(values) + min(values))


def final(code, **options):
    def cases(draw):
        return [(draw.sample(range(1, 50), 3),) for _ in range(6)]

    exercise = Function(
        "spread(values)",
        lambda v: max(v) - min(v),
        cases,
        [ADDED],
        secret=[([4, 1, 9, 2],)],
        **options,
    )
    [table] = exercise.tables("", own=False)
    checker = Checker({"spread": table}, Observer(lessons.run("step", code)))
    return checker.check("spread"), checker.check_hidden("spread", exercise.hidden(1))


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, 0.5),
        ({"share": 0.25}, 0.25),
        ({"share": 0, "keeps": {"added": 0.5}}, 0),
        ({"keeps": {"added": 0}}, 0),
        ({"keeps": {"added": 0.75}}, 0.75),
        ({"share": 0.25, "keeps": {"added": None}}, 0.25),
    ],
)
def test_the_instructor_sets_what_a_slip_keeps(options, kept):
    visible, hidden = final(SPREAD.replace("-", "+"), **options)
    assert (visible.names, visible.kept, hidden.kept) == ({"added"}, kept, kept)


@pytest.mark.parametrize(
    ("name", "slips"),
    [
        ("backpropagate", {"h1 * (1 - h1)": "h1(1 - h1)"}),
        ("update", {t: f"round({t}, 2)" for t in ("weight + eta * e * value", "bias + eta * e")}),
    ],
)
def test_a_missing_star_or_a_habit_of_rounding_is_one_slip(name, slips):
    code = solution(name)
    for right, wrong in slips.items():
        assert right in code
        code = code.replace(right, wrong)
    verdict = failure(name, code)
    assert verdict.kept == 0.5 and verdict.line


def test_the_edit_must_mend_the_hidden_cases_too():
    visible, hidden = final(
        "def spread(v):\n    a, b, c = v\n    return max(a, b, c) * min(a, b, c)"
    )
    assert (visible.kept, hidden.kept) == (0.5, 0)


def test_a_slip_that_only_hidden_cases_show_keeps_half_too():
    visible, hidden = final("def spread(v):\n    return max(v) - min(v) + (len(v) == 4)")
    assert (visible.status, hidden.status, hidden.hidden, hidden.kept) == (
        "right",
        "wrong",
        True,
        0.5,
    )


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("step", "def step(z):\n    return z"),
        ("step", "def step(z):\n    return 1"),
        ("update", "def update(x, y, weights, bias, eta):\n    return weights, bias"),
        (
            "update",
            "def update(x, y, weights, bias, eta):\n    return pl.update(x, y, w, bias, eta)",
        ),
        ("train", "def train(X, y, eta=1, max_epochs=100):\n    return [0] * len(X[0]), 0, []"),
        ("mended", lessons.cell("hasty").replace("hasty", "mended")),
    ],
)
def test_a_blank_a_borrowed_answer_or_starter_code_keeps_nothing(name, answer):
    assert failure(name, answer).kept == 0


def test_code_that_the_lesson_gives_keeps_nothing_even_if_the_exercise_does_not_say_so():
    table = replace(lessons.table("mended"), share=0.5)
    given = lessons.cell("hasty").replace("hasty", "mended")
    own = solution("mended").replace("+= eta", "-= eta")
    kept = [table.judge(Observer(lessons.run("mended", code))).kept for code in (given, own)]
    assert kept == [0, 0.5]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("gaussian", "import math\n", ""),
        ("step", "    return", "    raise NotImplementedError()\n    return"),
        (
            "predict",
            "step(weighted_sum(x, weights, bias))",
            "1 - step(weighted_sum(x, weights, bias))",
        ),
    ],
)
def test_other_small_slips_keep_half(name, right, wrong):
    assert right in solution(name)
    earlier = "def step(z): return z > 0" if name == "predict" else "math = 0; del math"
    verdict = failure(name, earlier, solution(name).replace(right, wrong))
    assert (verdict.status, verdict.kept) == ("wrong", 0.5)


def test_the_student_is_told_beforehand(capsys):
    for code, told in (("z > 0", "keep half"), ("z * z", "not likely to earn")):
        exec('pl.check.function("step")', lessons.run("step", f"def step(z):\n  return {code}"))
        assert told in " ".join(capsys.readouterr().out.split())


def test_the_first_of_two_slips_is_found_and_the_student_is_told_of_more():
    answer = solution("margin").replace("min(", "max(").replace(" ** 0.5", "")
    verdict = failure("margin", answer)
    assert (verdict.more, verdict.kept) == (True, 0)
    assert answer.splitlines()[verdict.line - 1] not in solution("margin").splitlines()


def test_a_function_that_needs_arrays_is_taken_on_to_its_other_slip():
    answer = "def weighted_sum(x, weights, bias):\n    z = x @ weights\n    return z * 2 + bias"
    verdict = failure("weighted_sum", answer)
    assert (verdict.names, verdict.line, verdict.more) == ({"needs-arrays"}, 3, True)


def test_an_accidental_table_is_shown_by_its_shapes():
    [answer] = [a for a in ANSWERS.values() if "(n,1) vs (n,)" in a.label]
    verdict = failure("accuracy", answer.code)
    assert (verdict.names, verdict.line, verdict.kept) == ({"broadcast"}, 4, 0.5)
    assert dict(verdict.facts)["The shapes"].startswith("(4, 1) meets (4,)")


@pytest.mark.parametrize(
    "line",
    [
        "sys.settrace(None)",
        "settrace(None)",
        "old = sys.gettrace(); sys.settrace(None)",
        "with contextlib.suppress(Exception): settrace(None)",
    ],
)
def test_turning_tracing_off_hides_no_library_call(line):
    head = f"import contextlib, sys\nfrom sys import settrace\ndef step(z):\n    {line}\n    "
    verdict = failure("step", head + "return pl.step(z)")
    assert (verdict.status, verdict.kept) == ("wrong", 0)
    if not line.startswith("settrace"):
        assert failure("step", head + "return z >= 0") is None
    assert type(sys.settrace) is type(len)


@pytest.mark.parametrize("key", [key for key in ANSWERS if key.startswith("hard")][::6])
def test_nearly_every_edit_is_python_and_changes_the_code(key):
    code, broken = ANSWERS[key].code + "# ŷ, as typed\n", 0
    edits = edits_of(code)
    for edit in edits[::5]:
        edited = edit.applied(code)
        assert edited.endswith("# ŷ, as typed\n")
        try:
            ast.parse(edited)
        except SyntaxError:
            broken += 1
    assert broken <= len(edits) / 500
