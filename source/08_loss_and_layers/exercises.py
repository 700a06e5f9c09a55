"""The exercises of loss and layers."""

import math
from functools import partial

import perceptron_lib as pl
from perceptron_lib.drill import gradients
from perceptron_lib.exercises import Function, Numbers, Paper, cases, made_by
from perceptron_lib.network import loss, sigmoid
from perceptron_lib.notation import factor, number, vector, weighted_sum

QUESTIONS = {
    **gradients.QUESTIONS,
    "loss-not-squared": "Is the square missing from the loss?",
    "sign-left-out": "Is z multiplied by s? For s = −1, the right side is the negative one.",
    "max-left-out": "Can a loss be negative? max(0, …) stops it at 0.",
    "corner-at-minus-one": "Is the hinge's corner at s·z = −1? It is at +1, on the right side.",
    "one-added-to-loss": "Is the 1 outside the max? The hinge loss is max(0, 1 − s·z).",
    "step-for-sigmoid": "Is that the step's 0 or 1? This neuron gives the sigmoid of z.",
    "error-reversed": "Is that p − y? The update adds η·(y − p)·x.",
    "right-sample-skipped": "Is there no update because ŷ is right? Here y − p is still not 0.",
    "table-not-used": "Is that the sigmoid to two places? Use the question's table, which has one.",
    "z-passed-on": "Does the output neuron get z₁ and z₂? It gets their sigmoids, h₁ and h₂.",
    "outputs-crossed": "Has v₁ met h₁, and v₂ met h₂?",
    "step-at-half": "Is z being compared with 0.5? p reaches 0.5 where z reaches 0.",
    "one-sided": "Is the loss measured on one side only? Nudge both up and down.",
    "two-left-out": "How far apart are the two points? One is a nudge up, the other a nudge down.",
    "brackets-missing": "Are there brackets around `2 * nudge`? Without them it multiplies.",
    "not-divided": "Is that just the rise? A slope is the rise divided by the distance.",
    "nudge-ignored": "Does it use the `nudge` that it is given?",
    "nudge-not-undone": "Is each parameter put back before the next one is nudged?",
    "down-from-up": "Does the nudge down start from the nudged value? That only undoes it.",
    "found-by-value": "Is the place found by `.index`? Of equal parameters, it finds the first.",
    "list-not-copied": "Are `up` and `down` the same list? `list(parameters)` makes a copy.",
}
mistakes = partial(made_by, QUESTIONS)


SIGMOID = (
    "To one decimal place, the sigmoid is:\n\n"
    "| z | −2 | −1 | 0 | 1 | 2 |\n|:-:|:-:|:-:|:-:|:-:|:-:|\n"
    "| σ(z) | 0.1 | 0.3 | 0.5 | 0.7 | 0.9 |\n\n"
)


def from_table(z):
    """The sigmoid to one decimal place, as the questions give it."""
    return round(float(sigmoid(z)), 1)


def on_a_bowl(lowest, w, eta, slip=""):
    power = 1 if slip == "loss-not-squared" else 2
    up, down = ((w + nudge - lowest) ** power for nudge in (0.1, -0.1))
    distance = {"two-left-out": 0.1, "not-divided": 1, "gradient-sign-flipped": -0.2}
    slope = (up - down) / distance.get(slip, 0.2)
    rate = {"stepped-uphill": -eta, "eta-left-out": 1}.get(slip, eta)
    return {"loss_up": up, "loss_down": down, "slope": slope, "new_w": w - rate * slope}


def bowl_lines(lowest, w, eta):
    up, down, slope, new = on_a_bowl(lowest, w, eta).values()
    return [
        f"The losses are {factor(w + 0.1 - lowest)}² = {up:g} "
        f"and {factor(w - 0.1 - lowest)}² = {down:g}",
        f"The slope is ({up:g} − {down:g}) / 0.2 = {number(slope)}",
        f"The new w is {w} − {eta}·{factor(slope)} = {number(new)}",
    ]


def other_bowl(draw):
    lowest, gap = draw.randint(4, 12), draw.choice([-4, -3, -1, 1, 2, 3, 4, 5])
    return {"lowest": lowest, "w": lowest + gap, "eta": draw.choice([0.1, 0.2, 0.3])}


def two_losses(z, s, slip=""):
    safety = z if slip == "sign-left-out" else [a * b for a, b in zip(s, z, strict=True)]
    floor = -math.inf if slip == "max-left-out" else 0
    corner = -1 if slip == "corner-at-minus-one" else 1
    plain = [max(floor, -value) for value in safety]
    hinge = [max(floor, corner - value) for value in safety]
    if slip == "one-added-to-loss":
        hinge = [value + 1 for value in plain]
    return {"perceptron": plain, "hinge": hinge}


def loss_lines(z, s):
    perceptron, hinge = two_losses(z, s).values()
    return [
        f"The samples have s·z = {vector(a * b for a, b in zip(s, z, strict=True))}",
        f"max(0, −s·z) gives {vector(perceptron)}, and max(0, 1 − s·z) gives {vector(hinge)}",
    ]


def other_three(draw):
    """In any order: a wrong sample, a narrowly right one, and a safely right one."""
    tenths = [-draw.randint(2, 25), draw.randint(1, 9), draw.randint(12, 30)]
    s = draw.sample([1, -1, -1], 3)
    return {"z": [a * b / 10 for a, b in zip(s, draw.sample(tenths, 3), strict=True)], "s": s}


def logistic_step(w, b, x, y, eta, slip=""):
    z = pl.weighted_sum(x, w, b * (slip != "bias-left-out"))
    p = pl.step(z) if slip == "step-for-sigmoid" else from_table(z)
    rates = {"error-reversed": -eta, "eta-left-out": 1, "right-sample-skipped": 0}
    change = (y - p) * rates.get(slip, eta)
    return {
        "z": z,
        "p": p,
        "w": [old + change * value for old, value in zip(w, x, strict=True)],
        "b": b + change * (slip != "bias-not-updated"),
    }


def logistic_lines(w, b, x, y, eta):
    z, p, new_w, new_b = logistic_step(w, b, x, y, eta).values()
    gain = eta * (y - p)
    return [
        f"z = {weighted_sum(x, w, b)} = {number(z)}, so p = {p}",
        f"η·(y − p) = {eta}·({y} − {p}) = {number(gain)}",
        f"w = {vector(w)} + {factor(gain)}·{vector(x)} = {vector(new_w)}, and b = {number(new_b)}",
    ]


def other_right_sample(draw):
    """A sample that is already on its own side, so that a perceptron would not move."""
    *w, b = draw.sample([-3, -2, -1, 1, 2, 3], 3)
    x = draw.sample([-2, -1, 2, 3], 2)
    z = pl.weighted_sum(x, w, b)
    given = {"w": w, "b": b, "x": x, "y": pl.step(z), "eta": draw.choice([0.5, 2])}
    return given if abs(z) in (1, 2) else None


def two_layer_pass(first, second, output, x, slip=""):
    z = [w1 * x[0] + w2 * x[1] + b * (slip != "bias-left-out") for w1, w2, b in (first, second)]
    activation = {
        "step-for-sigmoid": pl.step,
        "z-passed-on": float,
        "table-not-used": lambda value: round(float(sigmoid(value)), 2),
    }.get(slip, from_table)
    h = [*map(activation, z)]
    d = output[2] * (not slip.startswith("bias-left-out"))
    z_output = pl.weighted_sum(h[::-1] if slip == "outputs-crossed" else h, output[:2], d)
    y_hat = pl.step(z_output - 0.5 * (slip == "step-at-half"))
    return {"z_hidden": z, "h": h, "z_output": z_output, "y_hat": y_hat}


def pass_lines(first, second, output, x):
    z, h, z_output, y_hat = two_layer_pass(first, second, output, x).values()
    return [
        *(
            f"z = {weighted_sum(x, w, b)} = {number(z[j])}, so h = {h[j]}"
            for j, (*w, b) in enumerate((first, second))
        ),
        f"z = {weighted_sum(h, output[:2], output[2])} = {number(z_output)}, so ŷ = {y_hat}",
    ]


def other_network(draw):
    first, second, output = (draw.sample([-3, -2, -1, 1, 2, 3], 3) for _ in range(3))
    x = draw.choice([(1, 2), (2, 1), (1, -1), (-1, 1)])
    z = {w1 * x[0] + w2 * x[1] + b for w1, w2, b in (first, second)}
    given = {"first": first, "second": second, "output": output, "x": x}
    return given if len(z & {-2, -1, 1, 2}) == 2 else None


def measured(parameters, x, y, nudge=0.001, slip=""):
    nudge = 0.001 if slip == "nudge-ignored" else nudge
    down = 0 if slip in ("one-sided", "down-from-up") else -nudge
    distance = {
        **dict.fromkeys(["one-sided", "two-left-out"], nudge),
        "brackets-missing": 2 / nudge,
        "not-divided": 1,
        "gradient-sign-flipped": -2 * nudge,
    }.get(slip, 2 * nudge)
    start, slopes = list(parameters), []
    for place, value in enumerate(parameters):
        i = start.index(value) if slip == "found-by-value" else place
        high, low = (loss([*start[:i], value + n, *start[i + 1 :]], x, y) for n in (nudge, down))
        slopes.append(0 if slip == "list-not-copied" else (high - low) / distance)
        start[i] -= nudge * (slip == "nudge-not-undone")
    return slopes


def networks(draw):
    """None has a p so near 0 or 1 that a right formula which divides by p or 1 − p would fail."""
    return [
        ([1, -1, 0, 0.5, 2, -1, 2, -1, 0.5], [1, 2], 1),
        ([1, -1, 0, 0.5, 2, -1, 2, -1, 0.5], [2, -1], 0),
        *((cases.vector(draw, 9, 0.25), cases.vector(draw, 2), y) for y in (0, 1, 0, 1)),
        (cases.vector(draw, 9, 0.5), (0, 1), 1),
        (cases.vector(draw, 9, 0.25), (0, 0), 0),
        (cases.negative(draw, 9, 0.25), cases.negative(draw, 2), 0),
        (
            [*cases.vector(draw, 6, 2), *cases.vector(draw, 3)],
            cases.vector(draw, 2, 0.125),
            draw.randint(0, 1),
        ),
        ([0.5] * 9, [2, 2], 0),
    ]


def nudged(draw):
    first, *rest = networks(draw)
    return [(*first, 0.5), first, *((*case, draw.choice([0.25, 0.125, 0.01])) for case in rest)]


BOWL_SLIPS = [
    *("loss-not-squared", "two-left-out", "not-divided", "gradient-sign-flipped"),
    *("stepped-uphill", "eta-left-out"),
]
HINGE_SLIPS = "sign-left-out", "max-left-out", "corner-at-minus-one", "one-added-to-loss"
LOGISTIC_SLIPS = [
    *("bias-left-out", "step-for-sigmoid", "error-reversed"),
    *("eta-left-out", "bias-not-updated", "right-sample-skipped"),
]
PASS_SLIPS = [
    *("bias-left-out", "bias-left-out:output", "step-for-sigmoid", "z-passed-on"),
    *("outputs-crossed", "step-at-half", "table-not-used"),
]
MEASURING_SLIPS = [
    *("one-sided", "two-left-out", "brackets-missing", "not-divided", "gradient-sign-flipped"),
    *("nudge-ignored", "nudge-not-undone", "down-from-up", "found-by-value"),
]
SLOPES = "w1", "w2", "b", "u1", "u2", "c", "v1", "v2", "d"
SIMULATED = {"measured": [("(2 * nudge)", "nudge"), ("(2 * nudge)", "2 * nudge")]}

EXERCISES = [
    Numbers(
        "slope_by_hand",
        on_a_bowl,
        mistakes(on_a_bowl, *BOWL_SLIPS),
        [
            "Put w + 0.1 into the loss, and then w − 0.1. Those two places are 0.2 apart.",
            "The slope is (loss up − loss down) / 0.2. The new w is the old w minus η times that.",
        ],
        question="A loss is (w − {lowest})², and w is now {w}. Find the loss with w nudged up by "
        "0.1, the loss with w nudged down by 0.1, the slope, and the new w after one step of "
        "gradient descent with η = {eta}.",
        given={"lowest": 4, "w": 7, "eta": 0.1},
        vary=other_bowl,
        paper=Paper(working=bowl_lines, minutes=3),
    ),
    gradients.DOWNHILL,
    Numbers(
        "two_losses",
        two_losses,
        mistakes(two_losses, *HINGE_SLIPS),
        [
            "Find s·z for each sample first. Both losses depend on nothing else.",
            "The perceptron loss is max(0, −s·z), and the hinge loss is max(0, 1 − s·z).",
        ],
        question="Three samples have z = {z[0]}, {z[1]} and {z[2]}. Their labels are s = {s[0]}, "
        "{s[1]} and {s[2]}. Find the perceptron loss of each, and the hinge loss of each.",
        given={"z": (1.5, -0.4, 2.2), "s": (-1, -1, 1)},
        vary=other_three,
        paper=Paper(
            labels={"perceptron": "perceptron losses", "hinge": "hinge losses"}, working=loss_lines
        ),
    ),
    Numbers(
        "logistic_step",
        logistic_step,
        mistakes(logistic_step, *LOGISTIC_SLIPS),
        [
            "Find z as always, and read p from the table. Then y − p takes the place of e.",
            "Each weight gains η·(y − p)·xᵢ, and the bias gains η·(y − p).",
        ],
        question=SIGMOID + "A sigmoid neuron has (w₁, w₂; b) = {parameters}. For x = {x} with "
        "y = {y}, find z, then p from the table, and then the parameters after one step down the "
        "log loss with η = {eta}.",
        given={"w": (2, -1), "b": -2, "x": (2, 3), "y": 0, "eta": 0.5},
        vary=other_right_sample,
        paper=Paper(labels={"w": "new w", "b": "new b"}, working=logistic_lines, minutes=3),
    ),
    Numbers(
        "two_layer_pass",
        two_layer_pass,
        mistakes(two_layer_pass, *PASS_SLIPS),
        [
            "Each hidden neuron is a weighted sum of x, and then a look in the table.",
            "The output's z is v₁·h₁ + v₂·h₂ + d. Its p is at least 0.5 just when that z ≥ 0.",
        ],
        question=SIGMOID + "Two hidden neurons have (w₁, w₂; b) = ({first[0]}, {first[1]}; "
        "{first[2]}) and (u₁, u₂; c) = ({second[0]}, {second[1]}; {second[2]}). The output neuron "
        "has (v₁, v₂; d) = ({output[0]}, {output[1]}; {output[2]}). For x = {x}, find the z of "
        "each hidden neuron, their outputs h from the table, the output neuron's z, and ŷ.",
        given={"first": (1, -2, 2), "second": (3, -1, 1), "output": (-1, 3, -2), "x": (1, 2)},
        vary=other_network,
        paper=Paper(
            labels={"z_hidden": "the hidden z", "z_output": "the output's z", "y_hat": "ŷ"},
            working=pass_lines,
            minutes=4,
        ),
    ),
    Function(
        "measured(parameters, x, y, nudge=0.001)",
        measured,
        nudged,
        mistakes(measured, *MEASURING_SLIPS, "list-not-copied"),
        [
            "For each place i, make two copies of the parameters, and change entry i of each.",
            "The slope is `(loss(up, x, y) - loss(down, x, y)) / (2 * nudge)`.",
        ],
        returns=SLOPES,
        keeps=dict.fromkeys(MEASURING_SLIPS),
    ),
]
