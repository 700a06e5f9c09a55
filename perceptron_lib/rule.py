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
    return 1 if z > 0 or (z == 0 and tie == POSITIVE) else 0


def learn(
    X: Any, i: int, y: int, w: Any, b: Any, eta: Any, tie: int, learn_bias: bool
) -> tuple[Any, int, int, Any]:
    """Learn from one sample. Changes `w` in place, and returns z, ŷ, e and the new bias."""
    z = weighted_sum(X, i, w, b)
    y_hat = 1 - y if tie == MISTAKE and z == 0 else step(z, tie)
    e = y - y_hat
    if e != 0:
        for j in range(len(w)):
            w[j] += eta * e * X[i, j]
        if learn_bias:
            b += eta * e
    return z, y_hat, e, b
