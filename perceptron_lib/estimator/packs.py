"""Teaches numba one more kind of number for the rule: a pack of floats, in vector registers.

Seen as packs, `X[i, j]` and `w[j]` are `width` neighbouring columns each, and their product is the
dot product. A short row is a single pack, so the rule's loops over `j` compile to straight code,
and the weights can stay in registers.

A pack is two halves, a vector each. A half that would pass the end of the row is moved back to end
there, so nothing outside the row is read. The columns that it then repeats count as 0 in `X`.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Self

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from perceptron_lib.estimator.compiler import primitive
from perceptron_lib.estimator.instructions import INDEX, each, fetch, pick, repeat

_FLOAT = ir.DoubleType()
_AS_WRITTEN = ("arcp",)  # numba reorders arithmetic that has no flag. This one concerns division.

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
_AVX512 = "+avx512f" in _FEATURES
_WIDEST = 128 if _AVX512 else 32 if "+avx2" in _FEATURES else 16  # that suits the registers


class Layout(NamedTuple):
    """How the loops see a row. They are compiled once for each layout."""

    width: int = 0  # of a pack; 0 for plain floats
    single: bool = False

    @classmethod
    def of(cls, columns: int, packed: bool) -> Self:
        if packed and columns <= _WIDEST:
            return cls(max(2, 1 << (columns - 1).bit_length()), single=True)
        return cls(32) if packed and _AVX512 else cls()  # elsewhere plain floats are quicker


class Pack(types.Type):
    def __init__(self, width: int) -> None:
        self.half = ir.VectorType(_FLOAT, width // 2)
        super().__init__(f"Pack({width})")


class Packs(types.Type):
    """A table, or a row of weights: its address, its columns, and how far ahead to fetch."""

    def __init__(self, width: int, single: bool, fetches: bool = False) -> None:
        self.width, self.single, self.fetches = width, single, fetches
        super().__init__(f"Packs({width}, {single}, {fetches})")


_FIELDS = ir.LiteralStructType([_FLOAT.as_pointer(), INDEX, INDEX])
register_model(Pack)(lambda m, t: models.PrimitiveModel(m, t, ir.ArrayType(t.half, 2)))
register_model(Packs)(lambda m, t: models.PrimitiveModel(m, t, _FIELDS))


def _halves(builder: Any, kind: Packs, packs: Any, i: Any, j: Any) -> list[tuple[Any, Any]]:
    """For each half of pack `j` in row `i`: its address, and how many columns it repeats."""
    data, columns, _ = cgutils.unpack_tuple(builder, packs, 3)
    row, half = builder.gep(data, [builder.mul(i, columns)]), kind.width // 2
    last, found = builder.sub(columns, INDEX(half)), []
    for offset in 0, half:
        wanted = builder.add(builder.mul(j, INDEX(kind.width)), INDEX(offset))
        if kind.single:
            start = last if offset else wanted
        else:
            start = builder.select(builder.icmp_signed("<", wanted, last), wanted, last)
        address = builder.gep(row, [start])
        address = builder.bitcast(address, ir.VectorType(_FLOAT, half).as_pointer())
        found.append((address, builder.sub(wanted, start)))
    return found


def _fetch_ahead(builder: Any, kind: Packs, X: Any, first: Any, second: Any) -> None:
    """Fetch each line of the cache that lies ahead of the pack whose halves are here."""
    size = 4 * kind.width  # of a half, in bytes
    lines = [(start, byte) for start in (first, second) for byte in range(0, size, 64)]
    if kind.single:  # a row seldom starts with a line of the cache, so it can reach into one more
        lines = [*(lines[:1] if size < 64 else lines), (second, size - 1)]
    for address, byte in lines:
        fetch(builder, address, builder.add(builder.extract_value(X, 2), INDEX(byte)))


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
    rounded_up = builder.add(builder.extract_value(w, 1), INDEX(kind.width - 1))
    return INDEX(1) if kind.single else builder.udiv(rounded_up, INDEX(kind.width))


@_operation(operator.getitem, Packs, types.BaseTuple, gives=lambda X, at: Pack(X.width))
def _read_inputs(builder: Any, kind: Packs, X: Any, at: Any) -> Any:
    halves, parts = _halves(builder, kind, X, *cgutils.unpack_tuple(builder, at, 2)), []
    if kind.fetches:
        _fetch_ahead(builder, kind, X, *(address for address, _ in halves))
    for address, repeats in halves:
        values, half = builder.load(address, align=8), kind.width // 2
        lanes = ir.VectorType(INDEX, half)([*range(half)])
        new = builder.icmp_signed(">=", lanes, repeat(builder, repeats, half))
        if half == 1:  # the compiler would work out a lone condition again for every row
            parts.append(builder.fmul(values, builder.uitofp(new, values.type), flags=_AS_WRITTEN))
        else:
            parts.append(builder.select(new, values, values.type(None)))
    return cgutils.pack_array(builder, parts)


@_operation(operator.getitem, Packs, types.Integer, gives=lambda w, j: Pack(w.width))
def _read_weights(builder: Any, kind: Packs, w: Any, j: Any) -> Any:
    parts = [builder.load(at, align=8) for at, _ in _halves(builder, kind, w, INDEX(0), j)]
    return cgutils.pack_array(builder, parts)


@_operation(operator.setitem, Packs, types.Integer, Pack, gives=lambda *_: types.none)
def _write_weights(builder: Any, kind: Packs, w: Any, j: Any, pack: Any) -> Any:
    """The first half goes last: where the second repeats its columns, it has their old values."""
    halves, parts = _halves(builder, kind, w, INDEX(0), j), cgutils.unpack_tuple(builder, pack)
    for k in 1, 0:
        builder.store(parts[k], halves[k][0], align=8)
    return cgutils.voidptr_t(None)


@_operation(operator.mul, Pack, Pack, gives=lambda *_: types.float64)
def _dot(builder: Any, kind: Pack, left: Any, right: Any) -> Any:
    products = each(builder, partial(builder.fmul, flags=_AS_WRITTEN), left, right)
    terms = builder.fadd(*cgutils.unpack_tuple(builder, products), flags=_AS_WRITTEN)
    while half := terms.type.count // 2:
        parts = [pick(builder, range(start, start + half), terms) for start in (0, half)]
        terms = builder.fadd(*parts, flags=_AS_WRITTEN)
    return builder.extract_element(terms, INDEX(0))


@_operation(operator.mul, types.Float, Pack, gives=lambda factor, pack: pack)
def _scale(builder: Any, kind: Any, factor: Any, pack: Any) -> Any:
    factors = repeat(builder, factor, pack.type.element.count)
    return each(builder, partial(builder.fmul, factors, flags=_AS_WRITTEN), pack)


@_operation(operator.add, Pack, Pack, gives=lambda pack, _: pack)
@_operation(operator.iadd, Pack, Pack, gives=lambda pack, _: pack)
def _add(builder: Any, kind: Pack, left: Any, right: Any) -> Any:
    return each(builder, partial(builder.fadd, flags=_AS_WRITTEN), left, right)


# For the loops to call. `weights`, `held` and `put_back` take plain floats too.


@primitive
def table(typing: Any, X: Any, width: Any, single: Any) -> Any:
    """The array `X` as packs."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        array = context.make_array(X)(context, builder, given[0])
        columns = builder.extract_value(array.shape, 1)
        return cgutils.make_anonymous_struct(builder, [array.data, columns, INDEX(0)])

    return Packs(width.literal_value, single.literal_value)(X, width, single), emit


@primitive
def fetching(typing: Any, X: Any, ahead: Any) -> Any:
    """The packs `X`, which as they are read have what lies `ahead` bytes further on fetched."""
    signature = Packs(X.width, X.single, fetches=True)(X, types.intp)
    return signature, lambda context, builder, _, given: builder.insert_value(*given, 2)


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
        copy = cgutils.alloca_once_value(builder, _read_weights(builder, w, given[0], INDEX(0)))
        data = builder.bitcast(copy, _FLOAT.as_pointer())
        return cgutils.make_anonymous_struct(builder, [data, INDEX(w.width), INDEX(0)])

    return w(w), emit


@primitive
def put_back(typing: Any, w: Any, copy: Any) -> Any:
    """Store in `w` what `held(w)` has become."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        if isinstance(w, Packs) and w.single:
            pack = _read_weights(builder, w, given[1], INDEX(0))
            _write_weights(builder, w, given[0], INDEX(0), pack)

    return types.none(w, copy), emit
