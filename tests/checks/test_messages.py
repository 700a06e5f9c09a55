"""What a student is told, and what they are not."""

# ruff: noqa: E501
import contextlib
import fnmatch
import inspect
import itertools
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lessons
import perceptron_lib as pl
import perceptron_lib.limits
from lessons import failure, solution
from notebook_checks import arguments
from notebook_checks.step_limit import StepLimit, TooManySteps
from notebook_checks.values import leaves, plain, same
from notebook_checks.versions import Versions

CODE = lessons.FUNCTIONS


def test_the_simplest_failing_case_is_shown_with_both_results_and_a_question():
    verdict = failure("update", solution("update").replace("bias + eta * e", "bias"))
    assert dict(verdict.facts) == {
        "Call": "update(x=[2, 3], y=1, weights=[1, 1], bias=-9, eta=0.5)",
        "Already right": "weights",
        "Yours gives": "bias = -9",
        "It should give": "bias = -8.5",
    }
    assert verdict.cause.startswith("Is the bias ever updated?")


def test_an_unknown_mistake_gets_the_case_and_no_guess():
    verdict = failure("weighted_sum", solution("weighted_sum").replace("return z", "return 7 * z"))
    assert (verdict.mistake, dict(verdict.facts)["Yours gives"]) == (None, "168")


# exercise, a change to its solution, and the mistake's name or else the text of the line shown
# fmt: off
DIAGNOSES = [
    ("train", "weights, bias = pl", "weights, _ = pl", "bias-not-updated"),
    ("train", "if mistakes == 0", "if False", "never-stops-early"),
    ("train", "        mistakes_per_epoch.append", "            mistakes_per_epoch.append", "count-per-sample"),
    ("train", "range(max_epochs)", "range(1, max_epochs)", "cap-off-by-one"),
    ("train", "[0] * len(X[0])", "[__import__('random').random() for _ in X[0]]", "not-repeatable"),
    ("train", "    return weights", "        return weights", "return weights,"),
    ("train", "pl.update(x, target,", "pl.update(x, target - pl.predict(x, weights, bias),", "pl.update("),
    ("train", "        mistakes = 0", "        mistakes = bias = 0", "mistakes = bias = 0"),
    ("update", "return new_weights, new_bias", "return new_weights", "result-missing"),
    ("update", "predict(x, weights, bias)", "predict(x, bias, weights)", "number-for-list"),
    ("chain", "[hidden]", "hidden", "number-for-list"),
    ("margin", "w**2", "w^2", "caret-for-power"),
    ("update", "e = y - pl.predict(x, weights, bias)", "e = max(y - pl.predict(x, weights, bias), 0)", "one-kind-only or label-for-error"),
    ("update", "eta * e * value", "eta * e + value", "eta * e + value"),
    ("update", "pl.predict(", "pl.weighted_sum(", "step-left-out"),
    ("update", "e = y - pl.predict(x, weights, bias)",
     "s = 2 * y - 1; e = s * (s * pl.weighted_sum(x, weights, bias) <= 0)", "tie-is-mistake"),
    ("update", "[weight + eta * e * value for weight, value in zip(weights, x)]",
     "weights + [eta * e * a for a in x]", "needs-arrays"),
    ("weighted_sum", "return z", "return x * weights + bias", "needs-arrays"),
    ("weighted_sum", "return z", "return sum(x * weights) + bias", "needs-arrays"),
    ("weighted_sum", "z = bias", "x.append(1); weights.append(bias); z = 0", "shared-argument"),
    ("margin", "** 0.5", "** 1/2", "** 1/2"),
    ("margin", "(sum(w**2 for w in weights) + bias**2)", "sum(w**2 for w in weights + [bias])", "needs-lists"),
    ("standardise", "return [[(x[j] - means[j]) / sds[j] for j in range(len(x))] for x in X]",
     "out = __import__('numpy').array(X); out[:] = (out - means) / sds; return out", "integer-array"),
    ("update", "eta * e * value", "eta * e * weight", "eta * e * weight"),
    ("update", "eta * e", "0.1 * e", "0.1 * e * value"),
    ("train", "weights, bias = pl.update", "weights = pl.update", "weights = pl.update("),
    ("train", "pl.update(x, target, weights, bias, eta)", "pl.update(x, weights, target, bias, eta)", "pl.update("),
    ("mended", "finished = total == 0", "pass", "never-stops-early"),
]
# fmt: on


@pytest.mark.parametrize(("name", "right", "wrong", "told"), DIAGNOSES)
def test_a_slip_gets_its_cause_or_its_line(name, right, wrong, told):
    assert right in solution(name)
    answer = solution(name).replace(right, wrong)
    verdict = failure(name, answer)
    if told.replace(" or ", "-").replace("-", "").isalpha():
        assert verdict.record()["mistake"] == told
    else:
        assert told in answer.splitlines()[verdict.record()["line"] - 1]


def test_code_that_needs_arrays_is_given_a_cure_that_works():
    answer = "import numpy as np\ndef weighted_sum(x, weights, bias):\n    {}\n    return x @ weights + bias"
    cure = dict(failure("weighted_sum", answer.format("")).facts)["To convert them"]
    assert failure("weighted_sum", answer.format(cure)) is None


def test_no_edit_puts_a_list_into_itself():
    """NumPy would take for ever over such a list, and no step limit could stop it."""
    cell = "def f(X):\n  rows, w = [], [0]\n  for x in X:\n    w[0] = x\n    row = [x]\n    rows.append(row)\n  return rows, w"
    versions, names = Versions(cell), {}
    for number in versions.each(range(len(versions.edits)), names):
        result = None
        with contextlib.suppress(Exception, TooManySteps):
            result = StepLimit(999).run(lambda: names["f"]([1, 2]))
        assert "[...]" not in repr(result), versions.edits[number].applied(cell)


def test_mistakes_counted_after_the_update_are_sent_to_one_of_those_two_lines():
    answer = """def train(X, y, eta=1, max_epochs=100):
    w, b, counts = [0] * len(X[0]), 0, []
    while len(counts) < max_epochs and 0 not in counts:
        counts.append(0)
        for x, label in zip(X, y):
            w, b = pl.update(x, label, w, b, eta)
            if pl.predict(x, w, b) != label:
                counts[-1] += 1
    return w, b, counts"""
    verdict = failure("train", answer)
    assert verdict.line in (6, 7) and "right moment" in verdict.cause


def test_a_bias_that_moved_is_not_said_to_have_stayed():
    answer = "other_target = dict(z=0.1, y_hat=1, e=-1, w=(0.2, 0.3), b=-0.5)"
    assert "have not moved" not in failure("other_target", answer).cause


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("module", [arguments, pl.steps, pl.limits, contextlib, fnmatch])
def test_any_python_can_be_edited(module):
    versions = Versions(inspect.getsource(module))
    assert sum(1 for _ in versions.each(range(0, len(versions.edits), 9), {**vars(module)})) > 20


def test_a_keyword_only_parameter_is_accepted_and_a_changed_header_is_shown():
    assert failure("update", solution("update").replace("bias, eta)", "bias, *, eta=1)", 1)) is None
    facts = dict(failure("update", solution("update").replace("x, y,", "y, x,", 1)).facts)
    assert facts["Yours takes"] != facts["It should take"]


def test_a_run_with_our_helper_is_never_quoted():
    helper = "def step(x, y, weights, bias, eta):\n    return pl.update(x, y, weights, bias, eta)"
    train = solution("train").replace("pl.update", "step").replace("mistakes += 1", "mistakes -= 1")
    assert "TypeError" not in repr(failure("train", helper, train))


@pytest.mark.parametrize(
    ("name", "answer", "told"),
    [
        ("and_gate", "dict(w=(1/3, 1/3), b=-2/3)", "right"),
        ("and_gate", "dict(w=(2**0.5, 2**0.5), b=-(8**0.5))", "right"),
        ("and_gate", "dict(w=(1, 1), b=-2.0000000001)", None),
        ("practice_1", "dict(z=0, y_hat=1)", "right"),
        ("practice_2", "dict(z=0.1, y_hat=1, e=0, w=(0.2, 0.3), b=-0.4)", "right"),
        ("other_target", "dict(z=0.1, y_hat=1, e=-1, w=(0.1, 0.2), b=-0.5)", "right"),
        ("practice_3_1", "dict(z=0, y_hat=1, e=-1, w=(0, 0), b=-1)", "right"),
        ("practice_3_2", "dict(z=-1, y_hat=0, e=1, w=(0, 1), b=0)", "right"),
        ("practice_1", "dict(z=0, y_hat=-1)", "sign-for-step"),
        ("practice_3_1", "dict(z=0, y_hat=1, e=-1, w=(0, 0), b=0)", "bias-not-updated or update-not-kept"),
        ("one_update", "dict(z=0.1, y_hat=1, e=-0.1, w=(0, 0), b=0)", "error-from-z"),
        ("read_matrix", "dict(accuracy=0.7, recall=0.4, precision=0.8)", "rounded"),
    ],
)  # fmt: skip
def test_typed_answers(name, answer, told):
    verdict = failure(name, f"{name} = {answer}")
    assert (verdict.record()["mistake"] if verdict else "right") == told


def test_a_list_with_no_known_mistake_is_told_its_first_wrong_entry():
    verdict = failure("two_losses", "two_losses = dict(perceptron=(1.5, 0, 0), hinge=(2.5, 7, 0))")
    assert verdict.facts[-1] == ("First wrong entry", "7, in place 2")


def test_an_exception_is_shown_at_the_students_line_even_from_inside_the_library():
    verdict = failure("chain", "def chain(x, first, second):\n  h = 1\n  pl.predict(h, [1], 0)")
    assert [label for label, _ in verdict.facts] == ["Call", "Stopped at line 3", "TypeError"]
    assert (verdict.kind, verdict.error, verdict.line) == ("error", "TypeError", None)
    assert "perceptron_lib" not in repr(verdict)


@pytest.mark.parametrize(
    "body",
    [
        "while True: print('again')",
        "while True:\n    try:\n      while True: pass\n    except: pass",
        "while True:\n    try: abs(z)\n    except BaseException as error: z = error",
        "while True:\n    try:\n      while True: pass\n    finally: continue",
        "return (0 for _ in __import__('itertools').count() if False)",
    ],
)
def test_an_endless_loop_is_stopped(body):
    assert failure("step", f"def step(z):\n  {body}").mistake.name == "never-ends"
    assert failure("step", solution("step")) is None


def test_a_check_starts_no_thread_and_waits_for_a_slow_answer(monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    for clock in "monotonic", "process_time", "time":
        monkeypatch.setattr(f"time.{clock}", itertools.count(0, 1000).__next__)
    assert failure("step", solution("step")) is None


def test_a_function_that_was_never_defined():
    assert failure("step", "def stepp(z): return 1").mistake.name == "not-defined"


GATES = {
    "and_gate": "dict(w=(1, 1), b=-1.5)",
    "or_gate": "dict(w=(1, 1), b=-0.5)",
    "nand_gate": "dict(w=(-1, -1), b=1.5)",
}


@pytest.mark.parametrize(
    ("slips", "wiring", "earns"),
    [
        ({"or_gate": "dict(w=(1, 1), b=0)"}, "or_gate, nand_gate, and_gate", True),
        ({"or_gate": "dict(w=(1, 1), b=0)"}, "and_gate, nand_gate, or_gate", False),
        ({"and_gate": GATES["or_gate"]}, "or_gate, nand_gate, and_gate", True),
        (
            {"and_gate": "dict(w=(1, 1), b=-1)", "nand_gate": "dict(w=(1, 1), b=0)"},
            "nand_gate, or_gate, and_gate",
            True,
        ),
        (dict.fromkeys(GATES, GATES["and_gate"]), "or_gate, nand_gate, and_gate", False),
        ({"or_gate": "dict(w=..., b=...)"}, "dict(w=(1, 1), b=0), nand_gate, and_gate", False),
    ],
)
def test_a_slip_in_a_gate_is_not_paid_for_again_in_the_network(slips, wiring, earns):
    gates = [f"{name} = {answer}" for name, answer in (GATES | slips).items()]
    network = f"xor_network = dict(zip(['first', 'second', 'output'], [{wiring}]))"
    assert (lessons.failure("xor_network", "\n".join([*gates, network])) is None) == earns


@pytest.mark.parametrize("name", [*CODE, "practice_1", "and_gate", "xor_network", "or_result"])
def test_an_untouched_exercise_is_not_attempted(name):
    assert failure(name, lessons.cell(name, "release")).status == "not-attempted"


@pytest.mark.parametrize("name", CODE)
def test_memorising_the_visible_cases_earns_nothing(name):
    seen = lessons.table(name)
    cases = [tuple(arguments.unpack(case)) for case in seen.cases]
    memory = dict(zip(map(repr, cases), seen.results, strict=True))
    answer = f"def {name}(*case): return {memory}.get(repr(case), 0)"
    verdict = failure(name, answer)
    assert (verdict.hidden, verdict.kept) == (True, 0)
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


@pytest.mark.parametrize("kind", ["forward_pass", "update", "trace"])
def test_a_drill_says_how_to_answer_without_a_name(kind):
    call = repr(getattr(pl.drill, kind)()).split("`")[1]
    assert eval(call)[0].status == "not-attempted"


def test_hints_come_in_stages_and_hold_no_line_of_the_solution():
    names = lessons.run("update", "hints = [pl.hint('update') for _ in range(3)]")
    assert [len(hint.lines) for hint in names["hints"]] == [1, 2, 2]
    assert "Hint 1" in repr(lessons.run("practice_3_1", "hint = pl.hint('practice_3')")["hint"])
    for name in CODE:
        hints = " ".join(lessons.table(name).hints)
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
        pl.check.trace("t", 2, w=(0, 0), b=0, X=[(1, 1)], y=[1], eta=1)


def test_a_number_too_large_for_a_float_is_a_wrong_answer():
    verdict = failure("forward", "forward = dict(z=10**400, y_hat=1)")
    assert verdict.status == "wrong" and "too large" in str(verdict.facts)
