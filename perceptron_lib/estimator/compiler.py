"""How numba compiles the rule, and caches the result."""

from collections.abc import Callable
from typing import Any

from numba import njit
from numba.extending import intrinsic, overload, register_jitable

from perceptron_lib import rule

# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning.
# The loops allocate nothing, so they do without reference counts.
_OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "_nrt": False,
}
_INLINED: Any = {"forceinline": True, **_OPTIONS}

helper = register_jitable(**_INLINED)
for function in rule.weighted_sum, rule.step, rule.error, rule.update, rule.learn:
    helper(function)


def primitive(declare: Callable[..., Any]) -> Callable[..., Any]:
    """A helper for which `declare` returns a signature, and a function that emits the code."""
    return intrinsic(prefer_literal=True)(declare)


def helper_by_type(implement: Callable[..., Any]) -> Callable[..., Any]:
    """A helper whose code `implement` returns, when given the types of the arguments."""
    return overload(implement, jit_options=_INLINED)(implement)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on the first call, and keep the result beside the code or in the user's cache."""
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither folder can be written to
        return njit(nogil=True, **_OPTIONS)(function)
