"""How numba compiles the rule, and caches the result."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from perceptron_lib import rule

# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning.
# The loops allocate nothing, so they do without reference counts.
_OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "_nrt": False,
}

helper = register_jitable(forceinline=True, **_OPTIONS)
for function in rule.weighted_sum, rule.step, rule.learn:
    helper(function)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on the first call, and keep the result beside the code or in the user's cache."""
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither folder can be written to
        return njit(nogil=True, **_OPTIONS)(function)


def _prefetch(typing_context: Any, array: Any, offset: Any) -> Any:
    """Tell the processor that the byte at `offset` of `array` will be read soon. Reads nothing."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = cgutils.pointer_add(builder, start, arguments[1], cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        to_read, keep_close, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [address, to_read, keep_close, as_data])

    return types.void(array, types.intp), emit


prefetch: Callable[..., None] = intrinsic(_prefetch)
