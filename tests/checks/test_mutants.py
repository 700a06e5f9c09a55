"""Each small change to a reference solution that alters what it does must lose marks."""

import ast
from copy import deepcopy
from random import Random

import pytest

import lessons
import perceptron_lib as pl
from perceptron_lib.check.calling import call_each

SWAPS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.Lt: [ast.LtE, ast.NotEq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.And: [ast.Or],
}


def mutants(source):
    """Every swapped operator, shifted constant and dropped line."""
    tree = ast.parse(source)
    tree.body[0].args.defaults = []
    for place, original in enumerate(ast.walk(tree)):
        changes = [("op", new()) for new in SWAPS.get(type(getattr(original, "op", None)), [])]
        if isinstance(original, ast.Compare):
            changes += [("ops", [new()]) for new in SWAPS[type(original.ops[0])]]
        if isinstance(original, ast.Constant) and isinstance(original.value, int):
            changes += [("value", original.value + shift) for shift in (1, -1)]
        if isinstance(body := getattr(original, "body", None), list) and original is not tree:
            changes += [("body", [*body[:i], ast.Pass(), *body[i + 1 :]]) for i in range(len(body))]
        for field, value in changes:
            copy = deepcopy(tree)
            setattr(list(ast.walk(copy))[place], field, value)
            yield ast.unparse(copy)


def inputs(name, draw):
    """Drawn here, apart from the checks' own cases."""

    def row(n):
        return [draw.randint(-6, 6) / 2 for _ in range(n)]

    n, [b, z], eta = draw.randint(1, 4), row(2), draw.choice([0.25, 1, 2])
    X = [row(n) for _ in range(draw.randint(1, 5))]
    run = X, [draw.randint(0, 1) for _ in X], eta, draw.randint(1, 5)
    return {
        "step": [z],
        "truth_table": [row(2), b],
        "chain": [row(n), {"w": row(n), "b": b}, {"w": row(1), "b": z}],
        "update": [row(n), draw.randint(0, 1), row(n), b, eta],
        "train": run,
        "mended": run,
    }.get(name, [row(n), row(n), b])


def behaviour(name, source):
    namespace, draw = {"pl": pl, "weighted_sum": pl.weighted_sum, "step": pl.step}, Random(5)
    exec(source, namespace)
    outcomes = call_each(namespace[name], [inputs(name, draw) for _ in range(120)])
    return [(outcome.returned, outcome.value) for outcome in outcomes]


@pytest.mark.parametrize(
    "name", ["weighted_sum", "step", "predict", "truth_table", "chain", "update", "train", "mended"]
)
def test_each_mutant_that_behaves_differently_loses_marks(name, monkeypatch):
    monkeypatch.setattr("perceptron_lib.check.calling.CPU_SECONDS", 0.1)
    source = lessons.solution(name)
    everything = list(mutants(source))
    passing = [mutant for mutant in everything if not lessons.failure(name, mutant)]
    assert len(passing) < len(everything)
    reference = behaviour(name, source)
    assert [mutant for mutant in passing if behaviour(name, mutant) != reference] == []
