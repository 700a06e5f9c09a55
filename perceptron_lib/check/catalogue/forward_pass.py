"""The exercises of lesson 01."""

from random import Random

from perceptron_lib import steps
from perceptron_lib.check import mistakes as known
from perceptron_lib.check import models
from perceptron_lib.check.catalogue import cases
from perceptron_lib.check.functions import Case, Function, by_rule
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.verdict import Mistake


def _sums(draw: Random) -> list[Case]:
    drawn = [
        (cases.vector(draw, n), cases.vector(draw, n, 0.25), *cases.vector(draw, 1, 0.125))
        for n in (2, 2, 2, 3, 1, 4, 7, 12)
    ]
    return [([2, 3], [4, 5], 1), ([0, 1], [3, -2], 0), *drawn]


def _steps(draw: Random) -> list[Case]:
    drawn = [sign * draw.randint(1, 400) / 8 for sign in (1, -1) * 5]
    return [(z,) for z in (3, -2, 0, 0.0, 1, -1, 0.5, 0.125, -0.125, *drawn)]


def _predictions(draw: Random) -> list[Case]:
    drawn = [
        cases.near_the_line(draw, n, z)
        for n in (2, 2, 2, 3, 1, 6)
        for z in (0, -0.125, n / 8, 0.5, draw.choice([-2, 3]))
    ]
    return [*(([2, 3], [1, 1], bias) for bias in (-4, -7, -5, 6)), *drawn]


def _threshold() -> Numbers:
    x, w, theta = (2, 5), (3, -1), 4
    answer = {"b": -theta, "z": steps.weighted_sum(x, w, -theta)}
    return Numbers(
        "threshold",
        answer,
        [
            Mistake(
                "threshold-as-bias",
                "A higher threshold makes firing harder. Does a higher bias?",
                {"b": theta, "z": steps.weighted_sum(x, w, theta)},
            ),
            *(
                known.named(slip, {"z": models.weighted_sum(slip, x, w, -theta)})
                for slip in ("bias-left-out", "bias-subtracted", "pairs-crossed", "minus-lost")
            ),
        ],
        ["Move the threshold to the left of the ≥, so that 0 is left on the right.", "b = −θ."],
    )


EXERCISES = [
    _threshold(),
    Function(
        "weighted_sum(x, weights, bias)",
        by_rule(steps.weighted_sum, _sums),
        [
            *cases.modelled(models.weighted_sum, models.SUM_SLIPS),
            known.named("not-summed", lambda x, w, b: [w[j] * x[j] + b for j in range(len(x))]),
            cases.two_inputs_only(steps.weighted_sum),
        ],
        [
            "Keep a running total, and visit the inputs and their weights in pairs.",
            "z = w₁·x₁ + … + wₙ·xₙ + b. `zip` pairs up two lists, however long they are.",
        ],
        forbidden=["perceptron_lib.rule.weighted_sum"],
    ),
    Function(
        "step(z)",
        by_rule(steps.step, _steps),
        cases.modelled(models.step, models.STEP_SLIPS),
        [
            "There are two possible answers, so one comparison is enough. Which side is 0 on?",
            "ŷ = 1 when z ≥ 0, and ŷ = 0 when z < 0.",
        ],
        forbidden=["perceptron_lib.rule.step"],
    ),
    Function(
        "predict(x, weights, bias)",
        by_rule(steps.predict, _predictions),
        [
            *cases.modelled(models.predict, (*models.SUM_SLIPS, *models.STEP_SLIPS)),
            cases.two_inputs_only(steps.predict),
        ],
        [
            "You have written both halves already. Follow the arrows in the neuron diagram.",
            "ŷ is the step of z, and z is the weighted sum.",
        ],
        helpers={"weighted_sum": steps.weighted_sum, "step": steps.step},
        forbidden=["perceptron_lib.steps.predict", "perceptron_lib.rule.learn"],
    ),
]
