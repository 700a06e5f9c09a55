"""Teaches numba one more kind of number for the rule: a pack of floats, in vector registers.

Seen as packs, `X[i, j]` and `w[j]` are `width` neighbouring columns each, and their product is the
dot product. A row of up to 128 columns is a single pack, so the rule's loops over `j` compile to
straight code, and the weights can stay in registers.

A pack is read as two halves. A half that would pass the end of the row is moved back to end there,
so nothing outside the row is read. The columns that it then repeats count as 0 in `X`.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from perceptron_lib.estimator.compiler import primitive

_FLOAT, _INDEX = ir.DoubleType(), cgutils.intp_t
_AS_WRITTEN = ("arcp",)  # numba reorders arithmetic that has no flag. This one concerns division.


class Layout(NamedTuple):
    """How the loops see a row. They are compiled once for each layout."""

    width: int = 0  # of a pack; 0 for plain floats
    single: bool = False

    @classmethod
    def of(cls, columns: int, packed: bool) -> Self:
        if not packed:
            return cls()
        if columns > 128:
            return cls(64)
        return cls(max(2, 1 << (columns - 1).bit_length()), single=True)


class Pack(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Pack({width})")


class Packs(types.Type):
    """A table, or a row of weights: its address, its columns, and how far ahead to fetch."""

    def __init__(self, width: int, single: bool) -> None:
        self.width, self.single = width, single
        super().__init__(f"Packs({width}, {single})")


_FIELDS = ir.LiteralStructType([_FLOAT.as_pointer(), _INDEX, _INDEX])
register_model(Pack)(lambda m, t: models.PrimitiveModel(m, t, ir.VectorType(_FLOAT, t.width)))
register_model(Packs)(lambda m, t: models.PrimitiveModel(m, t, _FIELDS))


def _pick(builder: Any, lanes: Any, left: Any, right: Any) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(cgutils.int32_t, len(lanes))([*lanes]))


def _repeat(builder: Any, value: Any, times: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, times)(None), value, _INDEX(0))
    return _pick(builder, [0] * times, first, first)


def _split(builder: Any, pack: Any) -> list[Any]:
    half = pack.type.count // 2
    return [_pick(builder, range(start, start + half), pack, pack) for start in (0, half)]


def _fetch(builder: Any, address: Any, offset: Any) -> None:
    """Tell the processor that the byte at `offset` will be read soon. Reads nothing."""
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
    byte = builder.gep(builder.bitcast(address, cgutils.voidptr_t), [offset])
    to_read, keep_close, as_data = map(cgutils.int32_t, (0, 3, 1))
    builder.call(hint, [byte, to_read, keep_close, as_data])


def _halves(builder: Any, kind: Packs, packs: Any, i: Any, j: Any) -> list[tuple[Any, Any]]:
    """For each half of pack `j` in row `i`: its address, and how many columns it repeats."""
    data, columns, _ = cgutils.unpack_tuple(builder, packs, 3)
    row, half = builder.gep(data, [builder.mul(i, columns)]), kind.width // 2
    last, found = builder.sub(columns, _INDEX(half)), []
    for offset in 0, half:
        wanted = builder.add(builder.mul(j, _INDEX(kind.width)), _INDEX(offset))
        if kind.single:
            start = last if offset else wanted
        else:
            start = builder.select(builder.icmp_signed("<", wanted, last), wanted, last)
        address = builder.gep(row, [start])
        address = builder.bitcast(address, ir.VectorType(_FLOAT, half).as_pointer())
        found.append((address, builder.sub(wanted, start)))
    return found


def _operation(function: Any, *kinds: type, gives: Callable[..., Any]) -> Callable[..., Any]:
    """Declare the type that `function` gives for these kinds of argument, and register what emits
    its code. That takes the builder, the first argument's type, and the arguments."""

    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, found: Any, keywords: Any) -> Any:
            fits = len(found) == len(kinds) and all(map(isinstance, found, kinds))
            return gives(*found)(*found) if fits else None

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        lower_builtin(function, *kinds)(lambda _, to, call, given: emit(to, call.args[0], *given))
        return emit

    return register


@_operation(len, Packs, gives=lambda w: types.intp)
def _count(builder: Any, kind: Packs, w: Any) -> Any:
    rounded_up = builder.add(builder.extract_value(w, 1), _INDEX(kind.width - 1))
    return _INDEX(1) if kind.single else builder.udiv(rounded_up, _INDEX(kind.width))


@_operation(operator.getitem, Packs, types.BaseTuple, gives=lambda X, at: Pack(X.width))
def _read_inputs(builder: Any, kind: Packs, X: Any, at: Any) -> Any:
    halves, parts = _halves(builder, kind, X, *cgutils.unpack_tuple(builder, at, 2)), []
    for byte in range(0, 8 * kind.width, 64):
        _fetch(builder, halves[0][0], builder.add(builder.extract_value(X, 2), _INDEX(byte)))
    for address, repeats in halves:
        values, half = builder.load(address, align=8), kind.width // 2
        lanes = ir.VectorType(_INDEX, half)([*range(half)])
        new = builder.icmp_signed(">=", lanes, _repeat(builder, repeats, half))
        if half == 1:  # the compiler would work out a lone condition again for every row
            parts.append(builder.fmul(values, builder.uitofp(new, values.type), flags=_AS_WRITTEN))
        else:
            parts.append(builder.select(new, values, values.type(None)))
    return _pick(builder, range(kind.width), *parts)


@_operation(operator.getitem, Packs, types.Integer, gives=lambda w, j: Pack(w.width))
def _read_weights(builder: Any, kind: Packs, w: Any, j: Any) -> Any:
    parts = [builder.load(at, align=8) for at, _ in _halves(builder, kind, w, _INDEX(0), j)]
    return _pick(builder, range(kind.width), *parts)


@_operation(operator.setitem, Packs, types.Integer, Pack, gives=lambda *_: types.none)
def _write_weights(builder: Any, kind: Packs, w: Any, j: Any, pack: Any) -> Any:
    """The first half goes last: where the second repeats its columns, it has their old values."""
    halves, parts = _halves(builder, kind, w, _INDEX(0), j), _split(builder, pack)
    for k in 1, 0:
        builder.store(parts[k], halves[k][0], align=8)
    return cgutils.voidptr_t(None)


@_operation(operator.mul, Pack, Pack, gives=lambda *_: types.float64)
def _dot(builder: Any, kind: Pack, left: Any, right: Any) -> Any:
    terms = builder.fmul(left, right, flags=_AS_WRITTEN)
    while terms.type.count > 1:
        terms = builder.fadd(*_split(builder, terms), flags=_AS_WRITTEN)
    return builder.extract_element(terms, _INDEX(0))


@_operation(operator.mul, types.Float, Pack, gives=lambda factor, pack: pack)
def _scale(builder: Any, kind: Any, factor: Any, pack: Any) -> Any:
    return builder.fmul(_repeat(builder, factor, pack.type.count), pack, flags=_AS_WRITTEN)


@_operation(operator.add, Pack, Pack, gives=lambda pack, _: pack)
@_operation(operator.iadd, Pack, Pack, gives=lambda pack, _: pack)
def _add(builder: Any, kind: Pack, left: Any, right: Any) -> Any:
    return builder.fadd(left, right, flags=_AS_WRITTEN)


# For the loops to call. Given plain floats in place of packs, they change nothing.


@primitive
def table(typing: Any, X: Any, width: Any, single: Any) -> Any:
    """The array `X` as packs."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        array = context.make_array(X)(context, builder, given[0])
        columns = builder.extract_value(array.shape, 1)
        return cgutils.make_anonymous_struct(builder, [array.data, columns, _INDEX(0)])

    return Packs(width.literal_value, single.literal_value)(X, width, single), emit


@primitive
def fetching(typing: Any, X: Any, ahead: Any) -> Any:
    """`X`, which as it is read has the processor fetch what lies `ahead` bytes further on."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.insert_value(*given, 2) if isinstance(X, Packs) else given[0]

    return X(X, types.intp), emit


@primitive
def weights(typing: Any, X: Any, w: Any) -> Any:
    """The array `w`, which has a weight for each column of `X`, in the form that `X` has."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        data = context.make_array(w)(context, builder, given[1]).data
        return builder.insert_value(given[0], data, 0) if isinstance(X, Packs) else given[1]

    return (X if isinstance(X, Packs) else w)(X, w), emit


@primitive
def held(typing: Any, w: Any) -> Any:
    """A copy, in registers, of weights that are a single pack. Any others are not copied.

    The copy ends with the function that makes it, and must not be returned."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        if not (isinstance(w, Packs) and w.single):
            return given[0]
        copy = cgutils.alloca_once_value(builder, _read_weights(builder, w, given[0], _INDEX(0)))
        data = builder.bitcast(copy, _FLOAT.as_pointer())
        return cgutils.make_anonymous_struct(builder, [data, _INDEX(w.width), _INDEX(0)])

    return w(w), emit


@primitive
def put_back(typing: Any, w: Any, copy: Any) -> Any:
    """Store in `w` what `held(w)` has become."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        if isinstance(w, Packs) and w.single:
            pack = _read_weights(builder, w, given[1], _INDEX(0))
            _write_weights(builder, w, given[0], _INDEX(0), pack)

    return types.none(w, copy), emit


@primitive
def choose(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, in a form that the compiler does not turn into a branch."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        if isinstance(yes, types.Integer | types.Boolean):
            chosen = builder.select(*given)
            chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
            return chosen
        lone = yes == types.float64  # as a vector, it stays in the registers that floats use
        values = [_repeat(builder, value, 2) if lone else value for value in given[1:]]
        mask = _repeat(builder, builder.sext(given[0], _INDEX), values[0].type.count)
        a, b = (builder.bitcast(value, mask.type) for value in values)
        bits = builder.xor(b, builder.and_(mask, builder.xor(a, b)))
        chosen = builder.bitcast(bits, values[0].type)
        return builder.extract_element(chosen, _INDEX(0)) if lone else chosen

    return yes(types.boolean, yes, yes), emit


@primitive
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Tell the processor that `array[index]` will be read soon."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        data = context.make_array(array)(context, builder, given[0]).data
        _fetch(builder, builder.gep(data, [given[1]]), _INDEX(0))

    return types.none(array, types.intp), emit
