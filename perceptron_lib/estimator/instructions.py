"""Instructions that numba has no Python for: vectors, a choice without a branch, and prefetches."""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from perceptron_lib.estimator.compiler import primitive

INDEX = cgutils.intp_t


def pick(builder: Any, lanes: Any, vector: Any) -> Any:
    positions = ir.VectorType(cgutils.int32_t, len(lanes))([*lanes])
    return builder.shuffle_vector(vector, vector, positions)


def repeat(builder: Any, value: Any, times: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, times)(None), value, INDEX(0))
    return pick(builder, [0] * times, first)


def each(builder: Any, emit: Callable[..., Any], *packs: Any) -> Any:
    """A pack of what `emit` makes of the first halves, and of the second halves."""
    halves = [cgutils.unpack_tuple(builder, pack) for pack in packs]
    return cgutils.pack_array(builder, [*map(emit, *halves)])


def _blend(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
    """One of two vectors, by masking bits. A lone float is doubled, to stay in vector registers."""
    lanes = [*range(yes.type.count)] if yes.type.count > 1 else [0, 0]
    mask = repeat(builder, builder.sext(condition, INDEX), len(lanes))
    a, b = (builder.bitcast(pick(builder, lanes, vector), mask.type) for vector in (yes, no))
    bits = builder.xor(b, builder.and_(mask, builder.xor(a, b)))
    floats = builder.bitcast(bits, ir.VectorType(yes.type.element, len(lanes)))
    return pick(builder, range(yes.type.count), floats)


def fetch(builder: Any, address: Any, offset: Any) -> None:
    """Tell the processor that the byte at `offset` will be read soon. Reads nothing."""
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
    byte = builder.gep(builder.bitcast(address, cgutils.voidptr_t), [offset])
    to_read, keep_close, as_data = map(cgutils.int32_t, (0, 3, 1))
    builder.call(hint, [byte, to_read, keep_close, as_data])


@primitive
def choose(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, of numbers or packs, in a form that does not become a branch."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        blend = partial(_blend, builder, given[0])
        if isinstance(given[1].type, ir.ArrayType):
            return each(builder, blend, *given[1:])
        if isinstance(yes, types.Float):
            chosen = blend(*(repeat(builder, value, 1) for value in given[1:]))
            return builder.extract_element(chosen, INDEX(0))
        chosen = builder.select(*given)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return yes(types.boolean, yes, yes), emit


@primitive
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Tell the processor that the byte at `offset` of `array` will be read soon."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        fetch(builder, context.make_array(array)(context, builder, given[0]).data, given[1])

    return types.none(array, types.intp), emit
