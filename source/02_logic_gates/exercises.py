"""The exercises of the logic gates."""

import perceptron_lib as pl
from perceptron_lib.exercises import Function, Gate, Mistake, Numbers, Paper, cases, slips, usual
from perceptron_lib.notation import number, vector, weighted_sum

ROWS = pl.data.AND.X
SLIPS = ("bias-left-out", "bias-subtracted", "tie-wrong-side", "step-left-out", "sign-for-step")
SMALL_SLIPS = *SLIPS, "two-inputs-only"
DEMANDS = "Each row demands z ≥ 0 or z < 0. The four sums are b, w₂ + b, w₁ + b and w₁ + w₂ + b."
ROW_ORDER = "Are the rows in the order (0, 0), (0, 1), (1, 0), (1, 1)?"


def table(weights, bias):
    return [pl.predict(x, weights, bias) for x in ROWS]


def tables(draw):
    """Weights of opposite signs or far apart, so that no case shows a gate that is asked for."""
    drawn = []
    for _ in range(12):
        weights = [draw.randint(1, 16) / 4, -draw.randint(1, 16) / 4][:: draw.choice([1, -1])]
        row = draw.choice(ROWS)
        drawn.append((weights, draw.choice([0, -0.125]) - pl.weighted_sum(row, weights, 0)))
    large = draw.randint(1000, 9000)
    awkward = [([large, -large], -0.5), (cases.negative(draw, 2), -1), ([0, 0], 0), ([-3, 0], 0)]
    return [([2, -2], -1), ([1, 3], -3), ([1, 1], 1), ([1, 1], -5), *drawn, *awkward]


def chain(x, first, second):
    return pl.predict([pl.predict(x, first["w"], first["b"])], second["w"], second["b"])


def chain_model(slip, x, first, second):
    passed = slips.predict(slip, x, first["w"], first["b"])
    return slips.predict(slip, [passed], second["w"], second["b"])


def chains(draw):
    """The second neuron has any weight, so that `chain` cannot assume that it is NOT."""
    drawn = []
    for n in (2,) * 14 + (3,) * 8:
        x, w, b = cases.near_the_line(draw, n, draw.choice([0, -0.125, 3, -2]))
        weight = draw.choice([-1, 1]) * draw.randint(9, 40) / 8
        bias = weight * draw.choice([-1, -0.5, -0.5, 0, 1, -2])
        drawn.append((x, {"w": w, "b": b}, {"w": [weight], "b": bias}))
    alarm, copy, always = {"w": [2, -2], "b": -1}, {"w": [2], "b": -1}, {"w": [1], "b": 0}
    simple = [(list(x), alarm, second) for second in (copy, always) for x in ROWS]
    awkward = [(x, {"w": w, "b": b}, copy) for x, w, b in cases.awkward_neurons(draw)[:-1]]
    # The lesson's gates hold tuples, and a one-input neuron may be used twice.
    tuples = [(x, {"w": (2, -2), "b": -1}, {"w": (3,), "b": -2}) for x in ROWS]
    return [*simple, *drawn, *awkward, *tuples, ([0], copy, copy), ([1], copy, copy)]


def rows_worked(w, b, slip=""):
    z = [slips.weighted_sum(slip, x, w, b) for x in ROWS]
    return {"z": z, "y_hat": [slips.step(slip, value) for value in z]}


def rows_working(w, b):
    rows = zip(ROWS, *rows_worked(w, b).values(), strict=True)
    return [
        f"x = {vector(x)}: z = {weighted_sum(x, w, b)} = {number(z)}, so ŷ = {y_hat:d}"
        for x, z, y_hat in rows
    ]


def other_claims(draw, most=9):
    """They make AND only where z = 0 does not fire."""
    w = draw.randint(1, most) / 2, draw.randint(1, most) / 2
    return {"w": w, "b": -max(w)}


EXERCISES = [
    Gate(
        "and_gate",
        "AND",
        ["One input alone must fall short of the threshold, and two must reach it.", DEMANDS],
    ),
    Gate(
        "or_gate", "OR", ["Either input alone must be enough, but no input must not be.", DEMANDS]
    ),
    Gate(
        "not_gate",
        "NOT",
        [
            "With the input at 0, only the bias speaks. Switching the input on must overrule it.",
            "The two sums are b and w₁ + b. The first must be ≥ 0 and the second < 0.",
        ],
    ),
    Gate(
        "nand_gate",
        "NAND",
        ["It fires until both inputs are on, so each input must count against firing.", DEMANDS],
    ),
    Numbers(
        "and_claim",
        rows_worked,
        [usual(slip, lambda w, b, slip=slip: rows_worked(w, b, slip)) for slip in SLIPS],
        [
            "Forget what the note says the answer is. Work out each row from the numbers.",
            "z = w₁·x₁ + w₂·x₂ + b, and ŷ = 1 when z ≥ 0.",
        ],
        question='A set of lecture notes says:\n\n> "The parameters {parameters} make an AND gate."'
        "\n\nTest the claim under our rule. Give z and ŷ for the four rows, in the usual order.",
        given={"w": (1, 1), "b": -1},
        vary=other_claims,
        paper=Paper(
            "Somebody claims that (w₁, w₂; b) = {parameters} makes an AND gate. Test the claim: "
            "give z and ŷ for x = (0, 0), (0, 1), (1, 0) and (1, 1), in that order.",
            {"y_hat": "ŷ"},
            rows_working,
            vary=lambda draw: other_claims(draw, most=19),
        ),
    ),
    Function(
        "truth_table(weights, bias)",
        table,
        tables,
        [
            *cases.modelled(lambda slip, w, b: [slips.predict(slip, x, w, b) for x in ROWS], SLIPS),
            Mistake("rows-out-of-order", ROW_ORDER, lambda w, b: table(w[::-1], b)),
            Mistake("rows-out-of-order", ROW_ORDER, lambda w, b: table(w, b)[::-1]),
            *(
                Mistake(
                    "one-row-only",
                    "Is every row's prediction kept in a list, and returned after the loop?",
                    lambda w, b, row=row: table(w, b)[row],
                )
                for row in (0, -1)
            ),
        ],
        [
            "Start with an empty list, and add one prediction to it for each row.",
            "The rows are (0, 0), (0, 1), (1, 0), (1, 1). `pl.predict` does one row.",
        ],
        keeps=dict.fromkeys(["rows-out-of-order", "one-row-only", *SMALL_SLIPS]),
    ),
    Function(
        "chain(x, first, second)",
        chain,
        chains,
        [
            Mistake(
                "z-passed-on",
                "Is the first neuron passing on its z? It should pass on its ŷ.",
                lambda x, f, s: pl.predict([pl.weighted_sum(x, f["w"], f["b"])], s["w"], s["b"]),
            ),
            Mistake(
                "second-neuron-ignored",
                "Is the second neuron used, with its own weight and bias? It is not always NOT.",
                lambda x, f, s: pl.predict(x, f["w"], f["b"]),
            ),
            Mistake(
                "second-neuron-ignored",
                "Is the second neuron used, with its own weight and bias? It is not always NOT.",
                lambda x, f, s: 1 - pl.predict(x, f["w"], f["b"]),
            ),
            usual(
                "step-left-out",
                lambda x, f, s: pl.weighted_sum([pl.predict(x, f["w"], f["b"])], s["w"], s["b"]),
            ),
            *cases.modelled(chain_model, SLIPS),
            cases.two_inputs_only(chain),
            Mistake(
                "number-for-list",
                "Is that one number where a list is needed? A list of one is written `[h]`.",
            ),
        ],
        [
            "Two forward passes. A neuron takes a list of inputs, even when there is only one.",
            "h = step(w·x + b) with the first neuron's numbers; then the same with the second's, "
            "on the input list that holds just h.",
        ],
        keeps=dict.fromkeys(["z-passed-on", *SMALL_SLIPS]),
        secret=[(x, {"w": (1, 1), "b": -1.5}, {"w": (-1,), "b": 0.5}) for x in ROWS],
    ),
    Gate(
        "xor_network",
        "XOR",
        [
            "Say XOR in words that use the gates you have: at least one is on, and also …",
            "Draw two lines with (0, 1) and (1, 0) between them. `first` and `second` each fire on "
            "the inner side of one line; `output` fires where both do.",
        ],
        neurons=["first", "second", "output"],
        earlier={"and_gate": "AND", "or_gate": "OR", "nand_gate": "NAND"},
    ),
]

# The slips of a simulated class, as right and wrong text. The commonest come first.
SIMULATED = {
    "and_gate": [("-1.5", "-1"), ("-1.5", "1.5")],
    "or_gate": [("-0.5", "0")],
    "nand_gate": [("1.5", "2")],
    "chain": [("hidden = pl.predict", "hidden = pl.weighted_sum")],
}
