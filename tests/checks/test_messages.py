"""What a student is told, and what they are not."""

import re
import threading
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lessons
import perceptron_lib as pl
from lessons import failure, solution
from perceptron_lib.check import by_hand, catalogue
from perceptron_lib.check.functions import Function
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.values import leaves, plain, same, shown

CODE = ["weighted_sum", "step", "predict", "truth_table", "chain", "update", "train", "mended"]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("perceptron_lib.check.calling.CPU_SECONDS", 0.2)


def test_the_simplest_failing_case_is_shown_with_both_results_and_a_question():
    verdict = failure("update", solution("update").replace("bias + eta * e", "bias"))
    assert dict(verdict.facts) == {
        "Call": "update(x=[2, 3], y=1, weights=[1, 1], bias=-9, eta=0.5)",
        "Yours gives": "weights = [2, 2.5], bias = -9",
        "The rule gives": "weights = [2, 2.5], bias = -8.5",
    }
    assert verdict.cause.startswith("Is the bias ever updated?")


def test_an_unknown_mistake_gets_the_case_and_no_guess():
    verdict = failure("weighted_sum", solution("weighted_sum").replace("return z", "return 7 * z"))
    assert (verdict.mistake, dict(verdict.facts)["Yours gives"]) == (None, "168")


@pytest.mark.parametrize(
    ("right", "wrong", "place"),
    [
        ("weights, bias = pl", "weights, _ = pl", "after epoch 1, sample 1"),
        ("        mistakes = 0", "        mistakes = bias = 0", "after epoch 3"),
        ("if mistakes == 0", "if False", "which is where the rule stops"),
    ],
)
def test_train_is_told_where_it_first_goes_astray(right, wrong, place):
    verdict = failure("train", solution("train").replace(right, wrong))
    assert place in dict(verdict.facts)["First differs"]


def test_an_exception_is_shown_at_the_students_line_even_from_inside_the_library():
    verdict = failure("chain", "def chain(x, first, second):\n  h = 1\n  pl.predict(h, [1], 0)")
    assert [label for label, _ in verdict.facts] == ["Call", "Line 3", "TypeError"]
    assert "perceptron_lib" not in repr(verdict)


@pytest.mark.parametrize(
    "body",
    [
        "while True: print('again')",
        "while True:\n    try:\n      while True: pass\n    except: pass",
    ],
)
def test_an_endless_loop_is_stopped(body):
    assert failure("step", f"def step(z):\n  {body}").mistake.name == "never-ends"
    assert failure("step", solution("step")) is None


def test_a_stopped_loop_leaves_no_thread_behind():
    before = threading.active_count()
    failure("step", "def step(z):\n  while True: pass")
    assert threading.active_count() == before


def test_a_function_that_was_never_defined():
    assert failure("step", "def stepp(z): return 1").mistake.name == "not-defined"


@pytest.mark.parametrize("name", [*CODE, "practice_1", "and_gate", "xor_network", "or_result"])
def test_an_untouched_exercise_is_not_attempted(name):
    assert failure(name, lessons.cell(name, "release")).status == "not-attempted"


@pytest.mark.parametrize("name", CODE)
def test_memorising_the_visible_cases_earns_nothing(name):
    seen = catalogue.find(name, Function).examples(Random(0))
    memory = {repr(tuple(case)): result for case, result in seen}
    answer = f"def {name}(*case): return {memory}.get(repr(case), 0)"
    verdict = failure(name, answer)
    assert verdict.hidden
    assert "(" not in verdict.record()["feedback"].partition(".")[0]
    assert dict(verdict.facts)["Call"] not in verdict.record()["feedback"]


def test_an_answer_that_equals_everything_earns_nothing():
    yes = "class Yes(float):\n  __eq__ = lambda *_: True\n  __sub__ = __rsub__ = lambda *_: 0\n"
    assert failure("step", yes + "def step(z): return Yes()")
    assert failure("forward", yes + "forward = dict(z=Yes(), y_hat=Yes())")


@pytest.mark.parametrize("earlier", ["def step(z): return z > 0", "del step", "step = 3"])
def test_a_wrong_function_does_not_cost_the_one_that_calls_it(earlier):
    assert failure("predict", f"{earlier}\n{solution('predict')}") is None


def test_a_wrong_function_brought_from_an_earlier_lesson_is_not_paid_for_twice():
    wrong = "def update(x, y, weights, bias, eta): return weights, bias"
    train = solution("train").replace("pl.update", "update")
    assert failure("train", wrong, train) is None
    assert failure("train", f"{wrong}\n{train}"), "in the same cell, it is part of this answer"


def test_a_slip_carried_forward_costs_its_own_step_alone():
    answer = """
trace_1 = dict(z=-0.7, y_hat=0, e=1, w=(0.2, -0.1), b=0.3)
trace_2 = dict(z=-0.2, y_hat=0, e=0, w=(0.2, -0.1), b=0.3)
trace_3 = dict(z=0.2, y_hat=1, e=-1, w=(0, -0.7), b=0.1)"""
    first, second, third = (failure(f"trace_{n}", answer) for n in (1, 2, 3))
    assert (first.mistake.name, second, third) == ("bias-not-updated", None, None)
    assert (
        failure("trace_3", answer.replace("b=0.1)", "b=0.5)")).mistake.name == "bias-sign-flipped"
    )


def test_students_text_stays_text():
    verdict = failure("step", "def step(z):\n  print('<img src=x>')\n  raise OSError('<b>`x`')")
    assert "&lt;b&gt;`x`" in verdict._repr_html_()
    assert "<b>" not in verdict._repr_html_()


def graded_by_hand():
    """(name, exercise) for each question in lessons 01 to 04 that has one right answer."""
    for name in lessons.NAMES[1:5]:
        for cell in lessons.notebook(name).cells:
            if re.match(r"pl\.check\.(?!function)", cell.source):
                exercise = re.search(r'hidden\("(\w+)"', cell.source)[1]
                failure(exercise, "")
                if "gate" not in exercise and exercise != "xor_network":
                    yield pytest.param(pl.check._checked[exercise].exercise, id=exercise)


@pytest.mark.parametrize("exercise", list(graded_by_hand()))
def test_each_slip_by_hand_is_named_and_the_answer_is_not_shown(exercise):
    if not exercise.name.startswith("practice"):
        assert exercise.tells_mistakes_apart()
    for mistake in exercise.mistakes:
        given = {key: mistake.model.get(key, right) for key, right in exercise.answer.items()}
        verdict = exercise.judge({exercise.name: given})
        if verdict.status != "right":
            named = verdict.mistake and verdict.mistake.name
            assert named == mistake.name or not exercise.tells_mistakes_apart()
            [(label, value)] = verdict.facts
            assert value == shown(plain(given[label.removeprefix("Your ")]))


def test_hints_come_in_stages_and_hold_no_line_of_the_solution():
    failure("update", "")
    assert [len(pl.hint("update").lines) for _ in range(3)] == [1, 2, 2]
    for name in CODE:
        hints = " ".join(catalogue.find(name, Function).hints)
        lines = [line.strip() for line in solution(name).splitlines() if len(line.strip()) > 10]
        assert not [line for line in lines if line in hints]


@given(st.integers(0, 10**6), st.sampled_from(["forward_pass", "update", "trace"]))
def test_a_drill_accepts_the_rule_and_repeats_by_its_number(seed, kind):
    problem = getattr(pl.drill, kind)(seed)
    steps = problem._run.steps
    answers = [
        {"z": s.z, "y_hat": s.prediction, "e": s.error, "w": s.weights, "b": s.bias} for s in steps
    ]
    assert {verdict.status for verdict in problem.check(*answers)} == {"right"}
    assert problem.check(**{**answers[0], "z": 99})[0].status == "wrong"
    assert repr(problem) == repr(getattr(pl.drill, kind)(seed))
    assert f"ŷ = {steps[-1].prediction}" in repr(problem.solution())
    assert all(round(value, 1) == value for value in leaves(plain(answers)))


def test_drills_bring_up_ties_and_quiet_steps_and_name_mistakes():
    problems = [pl.drill.update(seed) for seed in range(60)]
    ties = [problem for problem in problems if problem._run.steps[0].z == 0]
    assert 8 <= len(ties) <= 25
    assert 8 <= sum(not problem._run.updates for problem in problems) <= 25
    [verdict] = ties[0].check(z=0, y_hat=0, e=0, w=(0, 0), b=0)
    assert verdict.mistake.name == "tie-wrong-side"


@given(st.recursive(st.integers(-9, 9), lambda inner: st.lists(inner, min_size=1, max_size=3)))
def test_a_value_equals_itself_in_any_container_and_nothing_else(value):
    def rebuilt(item, shift=0):
        return tuple(rebuilt(i, shift) for i in item) if isinstance(item, list) else item + shift

    assert same(plain(rebuilt(value)), plain(value))
    assert not same(plain(rebuilt(value, 0.001)), plain(value))


def test_a_trace_has_only_its_own_steps():
    with pytest.raises(ValueError, match="steps 1 to 1"):
        by_hand.Trace("t", (0, 0), 0, [(1, 1)], [1], 1).step(2, {})


def test_a_number_too_large_for_a_float_is_a_wrong_answer():
    verdict = Numbers("sum", {"z": 1}).judge({"sum": {"z": 10**400}})
    assert verdict.status == "wrong" and "too large" in str(verdict.facts)
