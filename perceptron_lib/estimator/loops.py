"""The compiled loops around the rule.

Two classes need one neuron, and more need one each. A neuron learns to fire on the rows whose
label is its `own`. Its parameters are one array: the weights, and then the bias.
"""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from inspect import getsource
from typing import Any, NamedTuple

import numpy as np

from perceptron_lib import rule
from perceptron_lib.estimator import compiler, instructions, packs, schedules
from perceptron_lib.estimator.compiler import compiled, helper
from perceptron_lib.estimator.schedules import Task

LAST, POCKET, AVERAGED = 0, 1, 2

_BLOCK_BYTES = 2**17  # of X: every neuron sees a block while it is still in the processor's cache
_BLOCK_ROWS = 2**10  # a block's mistakes choose the next one's schedule
_POCKET_ROWS = 2000  # up to here every update is tried for the pocket, which costs rows² an epoch
_POCKET_LOOKS = 100  # an epoch, on more rows than that

# Taken on import, so that it is of the code that runs, even if a file is edited meanwhile.
_MODULES = rule, compiler, instructions, packs, schedules
_SOURCES = sha256("".join(map(getsource, _MODULES)).encode()).digest()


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
    times, plus = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
    state, coming = dice[0], dice[0] * times + plus
    for i in range(len(order)):
        state, coming = coming, state * (times * times) + (plus * times + plus)  # two at a time
        j = ((state >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        order[i] = order[j]
        order[j] = i
    dice[0] = state


@helper
def _count_wrong(X: Any, y: Any, own: int, parameters: Any, tie: int, enough: int) -> int:
    w, b, wrong = packs.weights(X, parameters[:-1]), parameters[-1], 0
    for i in range(len(y)):
        wrong += rule.step(rule.weighted_sum(X, i, w, b), tie) != (y[i] == own)
        if wrong >= enough:
            break
    return wrong


@helper
def _add_to_average(memory: Any, k: int, position: Any) -> None:
    """Neuron `k` has just changed: count what it had once for each step that it lasted."""
    now = memory.steps[0] + position
    lasted, memory.since[k] = now - memory.since[k], now
    for j in range(memory.current.shape[1]):
        memory.total[k, j] += lasted * memory.latest[k, j]
        memory.latest[k, j] = memory.current[k, j]


@helper
def _learn_block(task: Any, start: int, stop: int, memory: Any, k: int, how: Any, rate: Any) -> int:
    """Show neuron `k` the rows at these positions of the epoch. Returns its mistakes, of which it
    lately made `rate` a row."""
    stored = packs.weights(task.X, memory.current[k, :-1])
    w, b, mistakes = packs.held(stored), memory.current[k, -1], 0
    averaged = how.keep == AVERAGED  # which needs to see each update
    if not averaged:
        start, mistakes, b = schedules.without_branches(task, start, stop, w, b, how, rate)
    while True:
        start, more, b = schedules.one_by_one(task, start, stop, w, b, how, 1 if averaged else -1)
        packs.put_back(stored, w)
        memory.current[k, -1] = b
        mistakes += more
        if averaged and more:
            _add_to_average(memory, k, start - 1)
        if start == stop:
            return mistakes


class Loops(NamedTuple):
    learn_epochs: Callable[..., int]
    weighted_sums: Callable[..., None]


@cache
def for_layout(layout: packs.Layout) -> Loops:
    """numba's cache watches only this file and what a function closes over. So these close over
    a digest of the other sources, and a change to the rule compiles them afresh."""
    sources, (width, single) = _SOURCES, layout

    def learn_epochs(
        X: Any, y: Any, owns: Any, order: Any, arrays: Any, settings: Any, notes: Any, log: Any
    ) -> int:
        """Fill a row of `log` with each epoch's mistakes, up to a clean one. Returns how many."""
        _ = sources
        memory, how, rows, row_bytes = Memory(*arrays), Settings(*settings), len(X), X.strides[0]
        fewest, rates = notes  # for each neuron: its pocket's wrong rows; its rate of mistakes
        table = packs.table(X, width, single) if width else X
        whole = packs.fetching(table, schedules.AHEAD_BYTES) if width else X  # to read in order
        block = min(max(1, _BLOCK_BYTES // row_bytes), _BLOCK_ROWS)
        ahead = min(1 + schedules.AHEAD_BYTES // row_bytes, 32)
        if how.keep == POCKET:
            block = 1 if rows <= _POCKET_ROWS else rows // _POCKET_LOOKS
            for k in range(len(owns)):
                fewest[k] = _count_wrong(whole, y, owns[k], memory.pocket[k], how.tie, rows)
        for epoch in range(len(log)):
            if how.shuffle:
                _shuffle(order, memory.dice)
            clean = True
            for start in range(0, rows, block):
                stop = min(start + block, rows)
                for k, own in enumerate(owns):
                    if epoch > 0 and log[epoch - 1, k] == 0:
                        continue  # this neuron has converged
                    task = Task(table, y, own, order, row_bytes, ahead)
                    mistakes = _learn_block(task, start, stop, memory, k, how, rates[k])
                    rates[k] = mistakes / (stop - start)
                    log[epoch, k] += mistakes
                    clean &= mistakes == 0
                    if mistakes and how.keep == POCKET:
                        wrong = _count_wrong(whole, y, own, memory.current[k], how.tie, fewest[k])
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
        table = packs.fetching(packs.table(X, width, single), schedules.AHEAD_BYTES) if width else X
        block = max(1, _BLOCK_BYTES // 8 // X.strides[0])
        for start in range(0, len(X), block):
            for k in range(len(weights)):
                w, b = packs.held(packs.weights(table, weights[k])), biases[k]
                for i in range(np.uintp(start), np.uintp(min(start + block, len(X)))):  # type: ignore[call-overload]
                    z[i, k] = rule.weighted_sum(table, i, w, b)

    for function in learn_epochs, weighted_sums:
        function.__qualname__ += f"_{width}_{single}"  # a cache file each, so none is raced for
    return Loops(compiled(learn_epochs), compiled(weighted_sums))
