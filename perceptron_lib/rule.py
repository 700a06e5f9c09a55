"""The perceptron rule: forward pass → error → update.

This is the only copy. `train` runs it on exact fractions, and `Perceptron` compiles it for floats,
so it is written as plain loops. The sample is row `i` of the table `X`.
"""

from typing import Any

# What z = 0 means: the neuron fires, it does not, or (while learning) it is always a mistake.
POSITIVE, NEGATIVE, MISTAKE = 0, 1, 2


def weighted_sum(X: Any, i: int, w: Any, b: Any) -> Any:
    z = b
    for j in range(len(w)):
        z += w[j] * X[i, j]
    return z


def step(z: Any, tie: int) -> int:
    return int((z > 0) | ((z >= 0) & (tie == POSITIVE)))  # `or` and `and` would compile to jumps


def error(z: Any, y: int, tie: int) -> int:
    if tie == MISTAKE:  # a tie goes against the label
        tie = NEGATIVE if y == 1 else POSITIVE
    return y - step(z, tie)


def update(X: Any, i: int, e: int, w: Any, b: Any, eta: Any, learn_bias: bool) -> Any:
    """Changes `w` in place, and returns the new bias."""
    for j in range(len(w)):
        w[j] += eta * e * X[i, j]
    if learn_bias:
        b += eta * e
    return b


def learn(
    X: Any, i: int, y: int, w: Any, b: Any, eta: Any, tie: int, learn_bias: bool
) -> tuple[Any, int, int, Any]:
    """Learn from one sample. Changes `w` in place, and returns z, ŷ, e and the new bias."""
    z = weighted_sum(X, i, w, b)
    e = error(z, y, tie)
    if e != 0:
        b = update(X, i, e, w, b, eta, learn_bias)
    return z, y - e, e, b
