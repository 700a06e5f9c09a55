"""What a student might have meant in place of one expression or statement.

Each function yields pairs: a kind of edit from `edits.DOUBTS`, and the node's new text.
"""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any, NamedTuple

from notebook_checks.source_text import Code, Span

Rewrites = Iterator[tuple[str, str]]
_COMPARISONS = ">=", ">", "<=", "<", "==", "!="
_ALIKE = [
    {"min", "max", "sum", "len"},
    {"any", "all"},
    {"argmin", "argmax", "max", "min"},
    {"append", "extend"},
    {"mean", "sum", "std", "var", "median"},
    {"stdev", "pstdev"},
    {"zeros", "ones"},
    {"int", "float"},
    {"exp", "log", "sqrt"},
    {"dot", "outer", "multiply"},
    {"maximum", "minimum"},
    {"lower", "upper"},
]
_OPTIONS = "axis=0", "axis=1", "dtype=float"
_TIGHT = ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Subscript, ast.Starred


class Scope(NamedTuple):
    """What may be written at one place."""

    names: list[str]  # variables
    counters: list[str]  # those of them that loops set
    lists: list[str]  # others, which grow, so that only their length may be used
    unread: list[str]  # those that nothing uses
    parameters: list[str]  # the last of which may cap a loop
    functions: list[str]  # the names of others that could be meant in place of one that is called
    texts: list[str]  # the function's short string literals
    feeds_itself: bool  # the value goes back into a name that it is made from


def of_expression(code: Code, node: ast.expr, parent: ast.AST, scope: Scope) -> Rewrites:
    text, is_called = code[node], getattr(parent, "func", None) is node
    match node:
        case ast.Compare(left, [op], [right]) if not isinstance(op, ast.NotIn | ast.IsNot):
            sign = code.sign(left, right)
            yield from (("comparison", code.changed(node, (*sign, new))) for new in _COMPARISONS)
        case ast.Compare(_, [_, _], [middle, right]):
            start, end = code.span(node)[0], code.sign(middle, right)[0]
            yield "brackets", code.changed(node, (start, start, "("), (end, end, ") "))
        case ast.BoolOp(op, values):
            other = "or" if type(op) is ast.And else "and"
            yield "comparison", code.changed(node, (*code.sign(*values[:2]), other))
            yield from (("extra", code.operand(value)) for value in values)
        case ast.Constant(bool(value)):
            yield "constant", str(not value)
        case ast.Constant(int(value) | float(value)):
            numbers = dict.fromkeys([0, 1, -1, value + 1, value - 1, 2, 0.5, 1e308, -1e308])
            yield from (("constant", repr(number)) for number in numbers if number != value)
            yield from (("constant", name) for name in scope.names)
            if type(value) is float:  # worked out from an argument's default
                yield from (("count", f"(2 * {name})") for name in scope.parameters)
            if value > 1 or type(getattr(parent, "op", None)) is ast.Mult:
                for name in scope.names:
                    yield from (("count", f"len({name})"), ("count", f"len({name}[0])"))
        case ast.Constant(str(value)):
            yield from (("constant", other) for other in scope.texts)
            if value.isdigit():
                yield "extra", value
        case ast.Name(name, ctx):
            others = [*_alike(name), *scope.functions] if is_called else scope.names
            kind = "name" if type(ctx) is ast.Load else "target"
            yield from ((kind, other) for other in others)
            if isinstance(parent, ast.Call) and not is_called:
                yield from (("number", number) for number in "01")
                yield from (("name", f"[{other}]") for other in scope.unread)
            if type(ctx) is ast.Load and _is_stored(parent):
                yield from (("copy", f"{name}.copy()"), ("copy", f"list({name})"))
        case ast.Attribute(value, name):
            others = [*_alike(name), *(scope.functions if is_called else ())]
            yield from (("name", text.removesuffix(name) + other) for other in others)
            yield ("extra", code.operand(value)) if not is_called else ("name", name)
        case ast.BinOp():
            yield from _arithmetic(code, node, scope)
            if not _continues(code, parent, node):
                yield from _regrouped(code, node)
        case ast.UnaryOp(operand=inner) | ast.Subscript(value=inner):
            yield "extra", code.operand(inner)
            if isinstance(node, ast.Subscript) and isinstance(inner, ast.Subscript):
                row, column = inner.slice, node.slice
                yield "swap", code.put(node, (row, code[column]), (column, code[row]))
        case ast.IfExp(_, body, orelse):
            yield "swap", code.put(node, (body, code[orelse]), (orelse, code[body]))
            yield from (("extra", code[part]) for part in (body, orelse))
            yield "extra", f"1 * ({code[node.test]})"
        case ast.Call():
            yield from _calls(code, node, parent, scope)
    if isinstance(node, ast.Tuple | ast.List):
        yield from _items(code, node, node.elts, scope)
    if getattr(parent, "test", None) is node:
        yield "extra", "True"
        counts = *scope.names, *(f"len({name})" for name in scope.lists)
        for limit in scope.parameters[-1:] if type(parent) is ast.While else ():
            yield from (("cap", f"({text}) and {count} < {limit}") for count in counts)
        for name in scope.names:
            yield from (("test", f"{name} {test} 0") for test in ("==", "!=", "<", ">="))
    if isinstance(node, ast.Name | ast.Subscript) and not is_called:
        yield from (("missing", f"{text}[{counter}]") for counter in scope.counters)
    if _is_whole_value(node, parent):
        yield from _additions(code, node, parent, scope)


def of_statement(code: Code, node: ast.stmt, scope: Scope) -> Rewrites:
    match node:
        case ast.AugAssign(target, _, value):
            sign = code.sign(target, value)
            for other in "+=", "-=", "=", "*=", "/=":
                yield "operator", code.changed(node, (*sign, other))
            stored = code[target]  # a new object, where the old one is shared or holds only ints
            operator = code.text[sign[0] : sign[1] - 1]
            yield "in place", f"{stored} = {stored} {operator} {code.operand(value)}"
        case ast.Assign([first, second], value):
            yield "copy", f"{code[first]} = {code[value]}; {code[second]} = {code[value]}"
        case ast.Assign([target], value):
            if isinstance(target, ast.Name | ast.Subscript):
                sign = code.sign(target, value)
                yield from (("operator", code.changed(node, (*sign, new))) for new in ("+=", "-="))
            if isinstance(value, ast.Call):
                yield "extra", code[value]
                yield from _results_kept(code, value, scope)
        case ast.If(test, [ast.Assign([ast.Name(name)], value)], []) if code[node].startswith("if"):
            yield (
                "comparison",
                f"{name}[{code[test]}] = {code[value]}",
            )  # for each entry of an array
        case ast.Break():
            yield "name", "continue"
        case ast.Continue():
            yield "name", "break"
        case ast.Return(None):
            yield from (("ending", text) for text in endings(code, [], scope.names[:9]))
        case ast.Return():
            yield "name", "break"
        case ast.Expr(ast.Call(ast.Name("print"), values)):
            yield "missing", f"return {', '.join(code[v] for v in values if not _is_text(v))}"
        case ast.Expr(value) if not _is_text(value):
            yield "missing", f"return {code[value]}"
            if isinstance(value, ast.Call):
                yield from _results_kept(code, value, scope)
            if isinstance(value, ast.BinOp):
                yield "missing", f"{code[value.left]} = {code[value]}"
            if isinstance(value, ast.Compare) and type(value.ops[0]) is ast.Eq:
                yield "operator", code[node].replace("==", "=", 1)


def _results_kept(code: Code, call: ast.Call, scope: Scope) -> Rewrites:
    """The call's result, or its two results, stored back into what it was given."""
    given = [value.id for value in call.args if isinstance(value, ast.Name)]
    for targets in *given, *map(", ".join, combinations(given, 2)):
        yield "missing", f"{targets} = {code[call]}"


def endings(code: Code, returns: list[ast.Return], names: list[str]) -> Iterator[str]:
    """The `return` with which a function that runs off its end might have been meant to end."""
    yield from (*(code[node] for node in returns), "return 0", "return 1")
    for chosen in *combinations(names, 1), *permutations(names, 2), *combinations(names, 3):
        yield f"return {', '.join(chosen)}"


def _arithmetic(code: Code, node: ast.BinOp, scope: Scope) -> Rewrites:
    left, right, sign = node.left, node.right, code.sign(node.left, node.right)
    is_small = isinstance(right, ast.Constant) and right.value in (2, 0.5)
    if type(node.op) is ast.BitXor:
        yield "power", code[node].replace("^", "**")
    if type(node.op) in (ast.BitAnd, ast.BitOr):
        yield from (
            ("comparison", code.changed(node, (*sign, other))) for other in ("==", "&", "|")
        )
    for other in "+", "-", "*", "/", "@", *["**"] * (is_small and not scope.feeds_itself):
        yield "operator", code.changed(node, (*sign, other))
    if type(node.op) is ast.Mult and type(left) is ast.List and len(left.elts) == 1:
        yield "copy", f"[{code[left.elts[0]]} for _ in range({code[right]})]"
    if type(node.op) is ast.Add and type(left) is ast.Name:  # meant to put one after the other
        yield "missing", f"[*{code[left]}, {code[right]}]"
    if type(node.op) not in (ast.Add, ast.Mult, ast.Pow):
        yield "swap", code.put(node, (left, code.operand(right)), (right, code.operand(left)))
    yield "extra", code.text[code.span(node)[0] : sign[0]].rstrip()
    yield "extra", code.text[sign[1] : code.span(node)[1]].lstrip()


def _regrouped(code: Code, node: ast.BinOp) -> Rewrites:
    """A run of operands and operators with one pair of brackets added, removed or made longer."""
    operands, signs = _run(code, node)
    start, end = code.span(node)
    starts, ends = [start, *(sign[1] for sign in signs)], [*(sign[0] for sign in signs), end]
    pieces = [code.text[a:b] for a, b in zip(starts, ends, strict=True)]
    starts = [b - len(piece.lstrip()) for b, piece in zip(ends, pieces, strict=True)]
    ends = [a + len(piece.strip()) for a, piece in zip(starts, pieces, strict=True)]
    for i, j in combinations(range(len(operands) if len(operands) < 10 else 0), 2):
        closing = ends[j], ends[j], ")"
        if len(operands) > j - i + 1:
            yield "brackets", code.changed(node, (starts[i], starts[i], "("), closing)
        if code.text[ends[i] - 1] == ")":
            yield "brackets", code.changed(node, (ends[i] - 1, ends[i], ""), closing)
    for operand, a, b in zip(operands, starts, ends, strict=True):
        if isinstance(operand, ast.BinOp):
            yield "brackets", code.changed(node, (a, b, code[operand]))


def _run(code: Code, node: ast.BinOp) -> tuple[list[ast.expr], list[Span]]:
    """The operands and the operators of a sum, as far as no brackets set them apart."""
    left, right = (
        _run(code, side) if _continues(code, node, side) else ([side], [])  # type: ignore[arg-type]
        for side in (node.left, node.right)
    )
    return left[0] + right[0], [*left[1], code.sign(node.left, node.right), *right[1]]


def _continues(code: Code, parent: ast.AST, node: ast.AST) -> bool:
    """Whether both are parts of one sum, with no brackets between them."""
    if not (isinstance(parent, ast.BinOp) and isinstance(node, ast.BinOp)):
        return False
    side = node is parent.right
    return code.span(node)[side] == code.span(parent)[side]


def _calls(code: Code, node: ast.Call, parent: ast.AST, scope: Scope) -> Rewrites:
    text, only = code[node], node.args[0] if len(node.args) == 1 else None
    if "random" in code[node.func]:
        yield "extra", f"(0 * {text})"
    if only and (code[node.func] in scope.names or not hasattr(node.func, "ctx")):  # as in 2(1 - h)
        opening = code.text.index("(", code.span(node.func)[1])
        yield "missing", code.changed(node, (opening, opening, " * "))
    if isinstance(node.func, ast.Attribute):
        yield "extra", code.operand(node.func.value)
    inside = only.elt if isinstance(only, ast.GeneratorExp | ast.ListComp) else only
    if isinstance(inside, ast.BinOp):  # the last operand belongs outside the call
        rest = code.text[code.sign(inside.left, inside.right)[0] : code.span(inside)[1]]
        yield "brackets", f"{code.put(node, (inside, code.operand(inside.left)))} {rest}"
    if isinstance(only, ast.GeneratorExp):  # its brackets are the call's own
        return
    yield from _items(code, node, [*node.args, *node.keywords], scope)
    if isinstance(node.func, ast.Attribute) and not node.keywords:
        given = [code[value] for value in node.args]
        for option in _OPTIONS:
            yield "missing", f"{code[node.func]}({', '.join([*given, option])})"


def _items(code: Code, node: ast.expr, items: list[Any], scope: Scope) -> Rewrites:
    """Arguments or entries: two swapped, one left out, or one more."""
    placed = [item for item in items if not isinstance(item, ast.keyword | ast.Starred)]
    for a, b in combinations(placed[:9], 2):
        yield "swap", code.put(node, (a, code[b]), (b, code[a]))
    opening, closing = "[]" if isinstance(node, ast.List) else "()"
    if isinstance(node, ast.Call):
        opening = f"{code[node.func]}("
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in items):
        return
    texts = [code[item] for item in items]
    for n in range(min(len(texts), 9)):
        yield "extra", f"{opening}{', '.join(texts[:n] + texts[n + 1 :])}{closing}"
    if placed and type(getattr(node, "ctx", None)) is not ast.Store:
        yield "extra", code.operand(placed[0])
    if len(placed) == len(items) and opening not in ("len(", "abs(", "int(", "float(", "list("):
        for name in scope.names:
            yield "missing", f"{opening}{', '.join([*texts, name])}{closing}"


def _is_whole_value(node: ast.AST, parent: ast.AST) -> bool:
    """Whether a term or a sign could be missing here."""
    is_value = isinstance(node, ast.Name | ast.Subscript) and type(node.ctx) is ast.Load
    is_value = is_value or isinstance(node, ast.BinOp | ast.Call | ast.Compare)
    is_part = isinstance(parent, ast.Expr) or getattr(parent, "func", None) is node
    is_part = is_part or (isinstance(parent, ast.Subscript) and parent.value is node)
    is_part = is_part or (isinstance(parent, ast.Attribute) and isinstance(node, ast.Name))
    return is_value and not is_part


def _additions(code: Code, node: ast.expr, parent: ast.AST, scope: Scope) -> Rewrites:
    text, operand, called = code[node], code.operand(node), ""
    if isinstance(parent, ast.Call):
        called = code[parent.func]
    fitted = "({})".format if isinstance(parent, _TIGHT) else str
    if isinstance(node, ast.Name | ast.Subscript | ast.Call):
        yield "missing", f"{text}[0]"
    if called in ("len", "zip", "enumerate") or getattr(parent, "iter", None) is node:
        yield "missing", f"{operand}.T"
        return
    if isinstance(node, ast.Compare) or getattr(parent, "test", None) is node:
        yield "comparison", fitted(f"not {operand}")
    if getattr(parent, "test", None) is node:
        return
    yield from (("constant", fitted(f"{operand} {sign} 1")) for sign in "+-")
    yield "missing", f"len({text})"
    if called == "range" or isinstance(parent, ast.Subscript):
        return
    yield from (("missing", f"{function}({text})") for function in ("abs", "sum"))
    yield from (("missing", f"[{text}]"), ("missing", fitted(f"2 * {operand} - 1")))
    yield "missing", fitted(f"{operand} ** 0.5")
    if not scope.feeds_itself:
        yield "missing", fitted(f"{operand} ** 2")
    around = type(parent.op) if isinstance(parent, ast.BinOp) else None
    if around is ast.Mult:  # a factor that is missing here is missing from the whole product
        return
    yield "operator", fitted(f"-{operand}")
    yield from (("missing", fitted(f"{operand} {change}")) for change in ("* 2", "/ 2", ">= 0"))
    yield "missing", fitted(f"1 - {operand}")
    if isinstance(node, ast.Name) and isinstance(parent, ast.Call) and len(parent.args) > 1:
        return
    for name in scope.names:
        yield from (("term", fitted(f"{operand} {sign} {name}")) for sign in "*/")
        if around not in (ast.Add, ast.Sub):
            yield from (("term", fitted(f"{operand} {sign} {name}")) for sign in "+-")
    for name in scope.parameters if around or isinstance(parent, ast.Return | ast.Assign) else ():
        yield from (("term", fitted(f"{operand} {sign} len({name})")) for sign in "*/")


def _is_stored(parent: ast.AST) -> bool:
    is_appended = isinstance(parent, ast.Call) and getattr(parent.func, "attr", "") == "append"
    return is_appended or isinstance(parent, ast.Assign | ast.Tuple)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or type(getattr(node, "value", None)) is str


def _alike(name: str) -> list[str]:
    return sorted({other for group in _ALIKE if name in group for other in group} - {name})
