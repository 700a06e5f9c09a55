"""Three ways to take a neuron through rows. They call the same rule, and agree to the last bit.

Whether a row is a mistake is a branch that the processor cannot predict, and a wrong guess costs as
much as ten short rows. So where mistakes are common, `by_leaps` and `by_pairs` work out more than
they need, and choose among the results without a branch. They leave to `one_by_one` the last few
rows, and those from any z that is not finite.

Each takes the positions `start` to `stop` of the epoch, and changes `w` in place. It returns the
position that it reached, its mistakes and the new bias.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from perceptron_lib import rule
from perceptron_lib.estimator import packs
from perceptron_lib.estimator.compiler import helper, helper_by_type
from perceptron_lib.estimator.instructions import choose, prefetch

AHEAD_BYTES = 2**13  # of X: how far ahead rows are fetched
_LEAP = 6  # rows
# The mistakes a row above which leaps are the quickest, then pairs, and pairs on shuffled rows.
_FEW, _MANY, _MANY_SHUFFLED = 0.07, 0.3, 0.19


class Task(NamedTuple):
    """What a neuron is to learn in this epoch."""

    X: Any
    labels: np.ndarray
    own: int  # the label to fire on
    order: np.ndarray  # of the rows; empty if they come as they are
    row_bytes: int
    ahead: int  # in rows, when they are shuffled


@helper_by_type
def _fetching(X: Any, i: Any, far: Any, shuffled: Any) -> Any:
    """`X`, for reading row `i` while what lies `far` bytes further on is fetched."""

    def of_packs(X: Any, i: Any, far: Any, shuffled: Any) -> Any:
        return packs.fetching(X, far)

    def of_floats(X: Any, i: Any, far: Any, shuffled: Any) -> Any:
        # The processor fetches ahead well enough by itself in a small table, or along a long row.
        if shuffled or (X.size >= 2**22 and X.strides[0] <= AHEAD_BYTES // 2):
            for byte in range(0, X.strides[0] + 56 * shuffled, 64):
                prefetch(X, i * X.strides[0] + far + byte)
        return X

    return of_packs if isinstance(X, packs.Packs) else of_floats


@helper
def _sample(task: Task, position: int) -> tuple[Any, Any, int]:
    """The table, the row at this position of the epoch, and its y."""
    i: Any = position
    far, shuffled = AHEAD_BYTES, len(task.order) > 0
    if shuffled:
        i = np.int64(task.order[np.uintp(position)])
        soon = np.int64(task.order[np.uintp(min(position + task.ahead, len(task.order) - 1))])
        prefetch(task.labels, soon * task.labels.itemsize)
        far = (soon - i) * task.row_bytes
    row = np.uintp(i)  # unsigned, or numba would allow for counting from the end
    return _fetching(task.X, i, far, shuffled), row, int(task.labels[row] == task.own)


@helper
def one_by_one(task: Task, start: int, stop: int, w: Any, b: float, how: Any, most: int) -> Any:
    """Stops after `most` mistakes."""
    mistakes = 0
    while start < stop:
        X, i, y = _sample(task, start)
        z, _, e, b = rule.learn(X, i, y, w, b, how.eta, how.tie, how.learn_bias)
        if not math.isfinite(z):  # any NaN or infinity in X ends up here: X needs no other check
            raise FloatingPointError
        start += 1
        if e != 0:
            mistakes += 1
            if mistakes == most:
                break
    return start, mistakes, b


@helper
def by_leaps(task: Task, start: int, stop: int, w: Any, b: float, how: Any) -> Any:
    """Try the next few rows at once, and leap to the first mistake, or else to the last row."""
    mistakes = 0
    while start + _LEAP <= stop:
        row: Any = np.uintp(0)
        to, e, total = 0, 0, 0.0
        for back in range(_LEAP):
            position = start + _LEAP - 1 - back
            X, i, y = _sample(task, position)
            z = rule.weighted_sum(X, i, w, b)
            found = rule.error(z, y, how.tie)
            take = (found != 0) | (back == 0)
            to, row, e = choose(take, position, to), choose(take, i, row), choose(take, found, e)
            total += z
        if not math.isfinite(total):
            break
        b = rule.update(task.X, row, e, w, b, how.eta, how.learn_bias)  # e = 0 changes nothing
        start, mistakes = to + 1, mistakes + (e != 0)
    return start, mistakes, b


@helper
def by_pairs(task: Task, start: int, stop: int, w: Any, b: float, how: Any) -> Any:
    """Try a row and, at the same time, the next row for either outcome."""
    mistakes = 0
    while start + 2 <= stop:
        X1, i1, y1 = _sample(task, start)
        X2, i2, y2 = _sample(task, start + 1)
        w1 = packs.held(w)  # w1 and b1 are what a mistake would leave: its error is y − (1 − y)
        b1 = rule.update(task.X, i1, 2 * y1 - 1, w1, b, how.eta, how.learn_bias)
        z = rule.weighted_sum(X1, i1, w, b)
        z_kept, z_moved = rule.weighted_sum(X2, i2, w, b), rule.weighted_sum(task.X, i2, w1, b1)
        if not math.isfinite(z + z_kept + z_moved):
            break
        first = rule.error(z, y1, how.tie) != 0
        e_kept, e_moved = rule.error(z_kept, y2, how.tie), rule.error(z_moved, y2, how.tie)
        second = choose(first, e_moved != 0, e_kept != 0)
        w[0], b = choose(first, w1[0], w[0]), choose(first, b1, b)
        w2 = packs.held(w)
        b2 = rule.update(task.X, i2, 2 * y2 - 1, w2, b, how.eta, how.learn_bias)
        w[0], b = choose(second, w2[0], w[0]), choose(second, b2, b)
        start, mistakes = start + 2, mistakes + first + second
    return start, mistakes, b


@helper_by_type
def without_branches(task: Any, start: Any, stop: Any, w: Any, b: Any, how: Any, rate: Any) -> Any:
    """Go by leaps or by pairs, if the rows are short and mistakes come at a `rate` that suits."""
    short = isinstance(w, packs.Packs) and w.single and w.width <= 64

    def by_rate(task: Any, start: Any, stop: Any, w: Any, b: Any, how: Any, rate: Any) -> Any:
        if not short:  # known while compiling, which drops the rest
            return start, 0, b
        if rate > (_MANY_SHUFFLED if how.shuffle else _MANY):
            return by_pairs(task, start, stop, w, b, how)
        if rate > _FEW:
            return by_leaps(task, start, stop, w, b, how)
        return start, 0, b

    return by_rate
