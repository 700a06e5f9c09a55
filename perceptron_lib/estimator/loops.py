"""The compiled loops around the rule.

Two classes need one neuron, and more need one each. A neuron learns to fire on the rows whose
label is its `own`. Its parameters are one array: the weights, and then the bias.
"""

import math
from collections.abc import Callable
from hashlib import sha256
from inspect import getsource
from typing import Any, NamedTuple

import numpy as np

from perceptron_lib import rule
from perceptron_lib.estimator import compiler
from perceptron_lib.estimator.compiler import compiled, helper, prefetch

LAST, POCKET, AVERAGED = 0, 1, 2

_BLOCK_BYTES = 2**17  # of X: every neuron sees a block while it is still in the processor's cache
_AHEAD_BYTES = 2**13  # of X: how far ahead rows are fetched
_POCKET_ROWS = 2000  # up to here every update is tried for the pocket, which costs rows² an epoch
_POCKET_LOOKS = 100  # an epoch, on more rows than that


class Settings(NamedTuple):
    eta: float
    tie: int
    learn_bias: bool
    shuffle: bool
    keep: int


class Memory(NamedTuple):
    """All that training changes. The first five have a row or an entry for each neuron."""

    current: np.ndarray
    pocket: np.ndarray
    latest: np.ndarray  # for the average: the parameters that the latest update left,
    since: np.ndarray  # the number of steps before it,
    total: np.ndarray  # and the sum of the parameters over those steps
    steps: np.ndarray
    dice: np.ndarray  # the state of the shuffle's random numbers


@helper
def _shuffle(order: Any, dice: Any) -> None:
    """Fisher and Yates's shuffle, drawing on the high bits of Knuth's MMIX generator."""
    state = dice[0]
    for i in range(len(order)):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = ((state >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        order[i] = order[j]
        order[j] = i
    dice[0] = state


@helper
def _count_wrong(X: Any, y: Any, own: int, parameters: Any, tie: int, enough: int) -> int:
    w, b, wrong = parameters[: X.shape[1]], parameters[-1], 0
    for i in range(len(X)):
        wrong += rule.step(rule.weighted_sum(X, i, w, b), tie) != (y[i] == own)
        if wrong >= enough:
            break
    return wrong


@helper
def _add_to_average(memory: Any, k: int, position: Any) -> None:
    """Neuron `k` has just changed: count what it had once for each step that it lasted."""
    now = memory.steps[0] + np.intp(position)
    lasted, memory.since[k] = now - memory.since[k], now
    for j in range(memory.current.shape[1]):
        memory.total[k, j] += lasted * memory.latest[k, j]
        memory.latest[k, j] = memory.current[k, j]


@helper
def _learn_block(
    X: Any, y: Any, own: int, order: Any, start: int, stop: int, memory: Any, k: int, how: Any
) -> int:
    """Show neuron `k` the rows at these positions of the epoch. Returns its mistakes."""
    w, b, mistakes = memory.current[k, : X.shape[1]], memory.current[k, -1], 0
    ahead = np.uintp(min(1 + _AHEAD_BYTES // X.strides[0], 32))
    # The processor fetches ahead well enough by itself in a small table, or along a long row.
    streaming = k == 0 and X.size >= 2**22 and X.strides[0] <= _AHEAD_BYTES // 2
    for position in range(np.uintp(start), np.uintp(stop)):  # type: ignore[call-overload]
        i: Any = position
        if how.shuffle:
            i = np.uintp(order[position])
            if position + ahead < np.uintp(len(order)):
                soon = np.intp(order[position + ahead])
                prefetch(y, soon * y.strides[0])
                for byte in range(0, X.strides[0] + 56, 64):
                    prefetch(X, soon * X.strides[0] + byte)
        elif streaming:
            for byte in range(0, X.strides[0], 64):
                prefetch(X, np.intp(position) * X.strides[0] + _AHEAD_BYTES + byte)
        z, _, e, b = rule.learn(X, i, int(y[i] == own), w, b, how.eta, how.tie, how.learn_bias)
        if not math.isfinite(z):  # any NaN or infinity in X ends up here: X needs no other check
            raise FloatingPointError
        if e != 0:
            mistakes += 1
            if how.keep == AVERAGED:
                memory.current[k, -1] = b
                _add_to_average(memory, k, position)
    memory.current[k, -1] = b
    return mistakes


def _entry_points(sources: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """numba's cache watches only this file and what a function closes over. So these close over
    a digest of the other sources, and a change to the rule compiles them afresh."""

    def learn_epochs(
        X: Any, y: Any, owns: Any, order: Any, arrays: Any, settings: Any, fewest: Any, log: Any
    ) -> int:
        """Fill a row of `log` with each epoch's mistakes, up to a clean one. Returns how many."""
        _ = sources
        memory, how, rows = Memory(*arrays), Settings(*settings), len(X)
        block = max(1, _BLOCK_BYTES // X.strides[0])
        if how.keep == POCKET:
            block = 1 if rows <= _POCKET_ROWS else rows // _POCKET_LOOKS
            for k in range(len(owns)):
                fewest[k] = _count_wrong(X, y, owns[k], memory.pocket[k], how.tie, rows)
        for epoch in range(len(log)):
            if how.shuffle:
                _shuffle(order, memory.dice)
            clean = True
            for start in range(0, rows, block):
                stop = min(start + block, rows)
                for k in range(len(owns)):
                    if epoch > 0 and log[epoch - 1, k] == 0:
                        continue  # this neuron has converged
                    mistakes = _learn_block(X, y, owns[k], order, start, stop, memory, k, how)
                    log[epoch, k] += mistakes
                    clean &= mistakes == 0
                    if mistakes and how.keep == POCKET:
                        wrong = _count_wrong(X, y, owns[k], memory.current[k], how.tie, fewest[k])
                        if wrong < fewest[k]:
                            fewest[k] = wrong
                            for j in range(memory.current.shape[1]):
                                memory.pocket[k, j] = memory.current[k, j]
            memory.steps[0] += rows
            if clean:
                return epoch + 1
        return len(log)

    def weighted_sums(X: Any, weights: Any, biases: Any, z: Any) -> None:
        """Fill `z`, adding up as training does: a last rounding can decide the side of a tie."""
        _ = sources
        block = max(1, _BLOCK_BYTES // 8 // X.strides[0])
        for start in range(0, len(X), block):
            for k in range(len(weights)):
                w, b = weights[k], biases[k]
                for i in range(np.uintp(start), np.uintp(min(start + block, len(X)))):  # type: ignore[call-overload]
                    z[i, k] = rule.weighted_sum(X, i, w, b)

    return compiled(learn_epochs), compiled(weighted_sums)


learn_epochs, weighted_sums = _entry_points(
    sha256((getsource(rule) + getsource(compiler)).encode()).hexdigest()
)
