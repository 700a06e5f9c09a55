"""A student's value as plain data, so that every right form of an answer compares equal."""

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

MOST_ITEMS, DEEPEST = 20_000, 6  # far above any answer; they stop an endless or circular value

# A mistake's model returns this for a case on which it predicts nothing.
ANYTHING: Any = object()


def plain(value: Any) -> Any:
    """Floats, lists, dicts, `None` and `...`. Anything else becomes text that describes it.

    No comparison ever reaches a student's object, so an `==` that is always true wins nothing.
    """
    room = MOST_ITEMS

    def read(value: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if type(value) is float or value is None or value is ...:
            return value
        if isinstance(value, int | Real | Decimal | np.bool_):
            try:
                return float(value)
            except OverflowError:
                return "a number too large for a float"
        if isinstance(value, str | bytes):
            return f"the text {value!r:.80}"
        if hasattr(value, "__array__"):
            value = np.asarray(value)
            if value.ndim == 0 and value.dtype != object:
                return read(value.item(), depth)
        if depth < DEEPEST and isinstance(value, Mapping):
            return {str(key): read(item, depth + 1) for key, item in value.items()}
        if depth < DEEPEST and isinstance(value, Iterable) and getattr(value, "ndim", None) != 0:
            return [read(item, depth + 1) for item in islice(value, max(room, 0)) if room > 0]
        return f"a value of type {type(value).__name__}"

    return read(value, 0)


def same(given: Any, wanted: Any) -> bool:
    """Whether two plain values agree, up to rounding. A 1×1 array counts as its one number."""
    given, wanted = _unwrapped(given), _unwrapped(wanted)
    if isinstance(given, float) and isinstance(wanted, float):
        return math.isclose(given, wanted, rel_tol=1e-7, abs_tol=1e-9)
    if isinstance(given, list) and isinstance(wanted, list):
        return len(given) == len(wanted) and all(map(same, given, wanted))
    if isinstance(given, dict) and isinstance(wanted, dict):
        return given.keys() == wanted.keys() and all(same(given[k], wanted[k]) for k in wanted)
    return type(given) is type(wanted) and given == wanted


def same_shape(given: Any, wanted: Any) -> bool:
    """Whether there is a number wherever one is wanted, whatever its value."""
    return same(_zeroed(given), _zeroed(wanted))


def leaves(value: Any) -> list[Any]:
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return [leaf for item in items for leaf in leaves(item)]
    return [value]


def shown(value: Any) -> str:
    """A plain value as Python would write it, without the noise, and cut short if it is long."""
    if isinstance(value, float):
        return f"{value + 0.0:.10g}"
    if isinstance(value, list):
        more = [f"… {len(value) - 16} more"] if len(value) > 16 else []
        return f"[{', '.join([*map(shown, value[:16]), *more])}]"
    if isinstance(value, dict):
        return f"dict({', '.join(f'{key}={shown(item)}' for key, item in value.items())})"
    return "..." if value is ... else str(value)


def _unwrapped(value: Any) -> Any:
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def _zeroed(value: Any) -> Any:
    if isinstance(value, list):
        return [_zeroed(item) for item in value]
    if isinstance(value, dict):
        return {key: _zeroed(item) for key, item in value.items()}
    return 0.0 if isinstance(value, float) else value
