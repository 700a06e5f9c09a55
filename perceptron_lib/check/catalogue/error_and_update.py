"""The exercises of lesson 03."""

from random import Random

from perceptron_lib import steps
from perceptron_lib.check import mistakes as known
from perceptron_lib.check import models
from perceptron_lib.check.catalogue import cases
from perceptron_lib.check.functions import Case, Function, by_rule
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.verdict import Mistake


def _updates(draw: Random) -> list[Case]:
    drawn = []
    for n in 2, 2, 3, 1, 5:
        for z, y in (
            (0, 0),
            (0, 1),
            (-0.125, 1),
            (n / 8, 0),
            (0.5, 0),
            (-2, 0),
            (draw.randint(8, 40), 0),
        ):
            x, weights, bias = cases.near_the_line(draw, n, z)
            drawn.append((x, y, weights, bias, draw.choice([0.5, 0.25, 0.125, 2])))
    simple = [([2, 3], y, [1, 1], bias, 0.5) for y, bias in ((1, -9), (0, -1), (1, -1), (0, -9))]
    return [*simple, *drawn]


def _error_table() -> Numbers:
    x, y, w, b = (2, 1), 1, (1, -3), -2

    def z_after(slip: str) -> float:
        return steps.weighted_sum(x, *models.update(slip, x, y, w, b, 1))

    right = steps.weighted_sum(x, *steps.update(x, y, w, b))
    by_table = z_after("sign-flipped")
    return Numbers(
        "error_table",
        {"z_before": steps.weighted_sum(x, w, b), "z_by_table": by_table, "z_by_rule": right},
        [
            Mistake(
                "updates-swapped",
                "Are the two updates swapped? The table's e is −1 here.",
                {"z_by_table": right, "z_by_rule": by_table},
            ),
            known.named("sign-flipped", {"z_by_rule": by_table}),
            known.named(
                "bias-not-updated",
                {"z_by_table": by_table + 1, "z_by_rule": z_after("bias-not-updated")},
            ),
            known.named("bias-left-out", {"z_before": steps.weighted_sum(x, w, 0)}),
        ],
        [
            "Make the update twice from the same start: with the table's e, then with your own.",
            "e = y − ŷ. The new parameters are w + η·e·x and b + η·e; put x through them again.",
        ],
    )


def _trick() -> Numbers:
    x, y, w, b, eta = (4, 5), 0, (3, 4), -10, 0.1
    new_w, new_b = steps.update(x, y, w, b, eta)
    return Numbers(
        "trick",
        {"w": new_w, "b": new_b},
        [
            Mistake("bias-sign-lost", "Can a step of 0.1 carry −10 that far?", {"b": -new_b}),
            *(
                known.named(slip, models.work(slip, x, y, w, b, eta)._asdict())
                for slip in models.CHANGE_SLIPS
            ),
        ],
        [
            "An update is a small nudge. Which of the note's three numbers has moved a long way?",
            "Each new wᵢ is wᵢ + η·e·xᵢ, and the new b is b + η·e.",
        ],
    )


EXERCISES = [
    _error_table(),
    _trick(),
    Function(
        "update(x, y, weights, bias, eta)",
        by_rule(steps.update, _updates),
        [
            *cases.modelled(models.update, models.UPDATE_SLIPS),
            known.named("results-swapped", lambda *case: steps.update(*case)[::-1]),
            cases.two_inputs_only(steps.update),
        ],
        [
            "Predict once and find the error once. Then build the new weights, one for each input.",
            "e = y − ŷ. Each new wᵢ is wᵢ + η·e·xᵢ, and the new b is b + η·e.",
        ],
        returns=["weights", "bias"],
        brought=cases.FORWARD_PASS,
        forbidden=["perceptron_lib.rule.learn", "perceptron_lib.rule.update"],
    ),
]
