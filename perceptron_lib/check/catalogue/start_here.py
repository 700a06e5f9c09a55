"""The two ungraded warm-ups of lesson 00."""

from perceptron_lib.check.functions import Function, by_rule
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.verdict import Mistake

EXERCISES = [
    Numbers(
        "bill",
        {"total": 3 * 2 + 4},
        [
            Mistake(
                "delivery-left-out", "Is the delivery missing from the bill?", {"total": 3 * 2}
            ),
            Mistake(
                "delivery-per-pen", "Is delivery paid once, or thrice?", {"total": 3 * (2 + 4)}
            ),
        ],
        ["There are two things to pay for.", "total = number of pens · price + delivery"],
    ),
    Function(
        "double(n)",
        by_rule(lambda n: n + n, lambda _: [(3,), (2,), (0,), (-1.5,)]),
        [Mistake("squared", "Is that n times n? `**` raises to a power.", lambda n: n**2)],
        ["A function hands its result back with `return`.", "Twice n is 2·n, and · is `*`."],
    ),
]
