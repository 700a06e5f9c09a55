"""Single small edits of a student's functions. One that makes them right shows where the slip is.

>>> cell = "def half(n):\\n    return n*2  # or so\\n"
>>> "def half(n):\\n    return n/2  # or so\\n" in [edit.applied(cell) for edit in edits_of(cell)]
True
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from notebook_checks import moves, rewrites
from notebook_checks.rewrites import Scope
from notebook_checks.source_text import Change, Code, Span, changed

# The question to ask for each kind of edit. The likelier kinds come first, and are tried first.
DOUBTS = {
    "power": "Is `^` meant as a power? In Python that is `**`.",
    "copy": "Do two names share one list or array on this line? Make a copy.",
    "shadow": "Does this loop's variable take a name that is already in use?",
    "cap": "Does this loop stop at its limit?",
    "comparison": "Is the test on this line the right one?",
    "ending": "Does it return its result here, whichever way it gets here?",
    "place": (
        "Does this line run at the right moment, and in the right loop or branch? Look at its "
        "place and its indentation."
    ),
    "constant": "Is every number on this line right?",
    "operator": "Is every operator on this line the right one?",
    "name": "Does this line use the right name in every place?",
    "swap": "Is everything on this line in the right order?",
    "brackets": "Does this line need brackets somewhere else?",
    "extra": "Is there something on this line that does not belong?",
    "number": "Is there a name on this line where a number belongs?",
    "in place": "Does this line change an array in place, when it needs a new one?",
    "count": "Does this line have a fixed number that should depend on the data?",
    "missing": "Is something missing from this line?",
    "order": "Does this line run at the right moment, or too early or too late?",
    "target": "Does this line set the right name?",
    "term": "Is something missing from the arithmetic on this line?",
    "needless": "Should this line be there at all?",
    "test": "Does this line test the right thing?",
    "gap": "Is a statement missing just after this line?",
}
MOST_EDITS, _LONGEST_FUNCTION = 4000, 150  # the second is in lines
# An edit could hand one of these to `sum` or `list`, where no step limit can stop it.
_ENDLESS_ITERATOR = re.compile(r"itertools(?s:.*)\b(count|cycle|repeat)\(")


class Edit(NamedTuple):
    kind: str
    line: int
    changes: Sequence[Change]
    values: Sequence[Span] = ()  # for each change, the statement's value that it lies in, if all do

    def applied(self, cell: str) -> str:
        """The cell after the edit. All the rest of it is as it was typed."""
        return changed(cell.rstrip("\n") + "\n", self.changes)


def functions_in(code: Code) -> list[ast.stmt]:
    """The cell's `def`s, and the `lambda`s that it gives a name."""
    return [
        node
        for node in code.tree.body
        if (isinstance(node, ast.FunctionDef) and not node.decorator_list)
        or (isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda))
    ]


def edits_of(cell: str, callable_names: Sequence[str] = ()) -> list[Edit]:
    """The edits of the cell's functions, the likeliest first. A few may not be valid Python.

    `callable_names` are functions that are easily taken for one another.
    """
    code, rank = Code(cell.rstrip("\n") + "\n"), {kind: n for n, kind in enumerate(DOUBTS)}
    edits = [
        edit
        for function in functions_in(code)
        if not (_ENDLESS_ITERATOR.search(cell) or _does_nothing(function))
        and (function.end_lineno or 0) - function.lineno < _LONGEST_FUNCTION
        for edit in _Editor(code, function, callable_names).edits()
    ]
    return sorted(edits, key=lambda edit: rank[edit.kind])[:MOST_EDITS]


def oddness(cell: str, edit: Edit) -> float:
    """How much odder the edit makes the function. The least odd is the likeliest.

    It is odd to work something out and never use it. It is a little odd to rename what a line sets,
    or to move several lines.
    """
    sets_another = edit.kind in ("target", "missing") and not edit.values
    is_drastic = sets_another or edit.changes[-1][2].count("\n") > 1
    return _wasted(edit.applied(cell)) - _wasted(cell) + is_drastic / 2


@lru_cache(maxsize=8)
def _wasted(cell: str) -> int:
    """How many names are never read, and how many results are thrown away."""
    tree = ast.parse(cell)
    alone = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
    idle = [v for v in alone if isinstance(getattr(v, "func", v), ast.Name | ast.BinOp)]
    return sum(len(_unread(node)) for node in tree.body) + len(idle)


def _unread(function: ast.AST) -> set[str]:
    nodes = [*ast.walk(function)]
    uses = [node for node in nodes if isinstance(node, ast.Name)]
    names = {node.arg for node in nodes if isinstance(node, ast.arg)} | {node.id for node in uses}
    return names - {node.id for node in uses if type(node.ctx) is ast.Load} - {"_"}


def _does_nothing(function: Any) -> bool:
    """Whether it just hands back a constant or an argument. That is a blank, and no slip."""
    idle = ast.Name, ast.Constant, ast.Tuple, ast.List, ast.Load, ast.Return, ast.Pass, ast.Expr
    body = getattr(function, "body", None) or [function.value.body]
    return all(isinstance(node, idle) for statement in body for node in ast.walk(statement))


class _Editor:
    """Makes the edits of one function."""

    def __init__(self, code: Code, function: Any, callable_names: Sequence[str]) -> None:
        self.code, self.function, self.callable_names = code, function, [*callable_names]
        self.nodes = nodes = [*ast.walk(function)]
        stored = [n for n in nodes if type(n) is ast.Name and type(n.ctx) is ast.Store]
        assigned = [node.id for node in sorted(stored, key=code.span)]
        self.parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        self.unread, names = sorted(_unread(function)), [*self.parameters, *assigned]
        self.names = [name for name in dict.fromkeys(names) if name != "_"]
        loops = [node for node in nodes if isinstance(node, ast.For | ast.comprehension)]
        counting = [n for n in loops if re.match(r"range\(|enumerate\(", code[n.iter])]
        firsts = (getattr(loop.target, "elts", [loop.target])[0] for loop in counting)
        self.counters = [*dict.fromkeys(n.id for n in firsts if getattr(n, "id", "_") != "_")]
        keys = (node.slice for node in nodes if isinstance(node, ast.Subscript))
        self.texts = sorted({code[key] for key in keys if type(getattr(key, "value", 0)) is str})
        # A value that feeds itself, as in `w = w * w` or `rows.append(rows)`, can fill the memory
        # or stall NumPy in a few steps, where no step limit helps. So no edit makes one.
        methods = (n.value for n in nodes if type(n) is ast.Expr and type(n.value) is ast.Call)
        self.growing = {
            name for call in methods for name in _names(getattr(call.func, "value", None))
        }

    def edits(self) -> Iterator[Edit]:
        code, function = self.code, self.function
        twins: dict[Any, list[_Line]] = defaultdict(list)
        for statement in (node for node in self.nodes if isinstance(node, ast.stmt)):
            found = [*self._within(statement)]
            yield from (one.edit for one in found)
            twins[_outline(statement)].append((statement, found))
            if statement is not function:
                for kind, text in rewrites.of_statement(code, statement, self._scope(set())):
                    if text != code[statement]:
                        yield Edit(kind, statement.lineno, [(*code.span(statement), text)])
            yield from (Edit(*move) for move in self._moves(statement) if move[2])
        yield from _repeated(code, [*twins.values()], self.unread)
        yield from self._renamings()
        prints = [node for node in self.nodes if type(node) is ast.Expr and _is_print(code, node)]
        returned = [next(rewrites.of_statement(code, node, self._scope(set()))) for node in prints]
        if prints[1:]:
            changes = [(*code.span(n), text) for n, (_, text) in zip(prints, returned, strict=True)]
            yield Edit("missing", prints[0].lineno, changes)
        if isinstance(function, ast.FunctionDef) and not prints and _may_run_off(function.body):
            returns = [node for node in self.nodes if isinstance(node, ast.Return)]
            for text in rewrites.endings(code, returns, self.names[-9:]):
                if changes := moves.added(code, function.body[-1], text, after=True):
                    yield Edit("ending", function.end_lineno or 0, changes)

    def _renamings(self) -> Iterator[Edit]:
        """A new name for a loop's variable, as in `for x, y in zip(X, y)`."""
        for loop in (node for node in self.nodes if isinstance(node, ast.For)):
            inside = [node for part in (loop.target, *loop.body) for node in ast.walk(part)]
            for name in sorted(_names(loop.target) - {"_"}):
                spans = [self.code.span(node) for node in inside if getattr(node, "id", "") == name]
                if sum(getattr(node, "id", "") == name for node in self.nodes) > len(spans):
                    yield Edit("shadow", loop.lineno, [(*span, f"{name}_2") for span in spans])

    def _moves(self, parent: ast.stmt) -> moves.Moves:
        for body in filter(None, (getattr(parent, side, None) for side in ("body", "orelse"))):
            yield from moves.moves(self.code, [s for s in body if not _is_remark(s)])
            if isinstance(parent, ast.For | ast.While | ast.If):
                inside = {*map(id, ast.walk(parent))}
                earlier = (n for n in self.nodes if type(n) is ast.Assign and id(n) not in inside)
                targets = sorted({name for node in earlier for name in _names(node.targets[0])})
                yield from moves.gaps(self.code, parent, body, targets, self._scope(set()).names)

    def _within(self, statement: ast.stmt) -> Iterator["_Found"]:
        """The edits of the expressions in one statement, but not in those nested in it."""
        code, place = self.code, 0
        target, value = _stores(statement)
        if _is_remark(statement) or _is_print(code, statement):
            return
        for top in ast.iter_child_nodes(statement):
            if not isinstance(top, ast.expr):
                continue
            is_target = type(getattr(top, "ctx", None)) is ast.Store
            scope = self._scope(value if is_target else target, isinstance(statement, ast.Return))
            scope = scope._replace(feeds_itself=bool(target & value))
            values = () if is_target else [code.span(top)]
            for node, parent in _expressions(top, statement):
                span, old, place = code.span(node), code[node], place + 1
                here = scope
                if getattr(node, "id", getattr(node, "attr", "")) in self.callable_names:
                    here = scope._replace(functions=self.callable_names)
                seen = {old}
                for kind, text in rewrites.of_expression(code, node, parent, here):
                    if text not in seen and not (is_target and _cannot_store(node, text)):
                        seen.add(text)
                        yield _Found(Edit(kind, node.lineno, [(*span, text)], values), place, old)

    def _scope(self, barred: set[str], is_last: bool = False) -> Scope:
        names = [n for n in self.names if is_last or not (n in barred or n in self.growing)]
        return Scope(
            names,
            self.counters,
            sorted(self.growing & {*self.names}),
            self.unread,
            self.parameters,
            [],
            self.texts,
            False,
        )


class _Found(NamedTuple):
    edit: Edit
    place: int  # of the node, among those of its statement
    old: str  # the node's text


_Line = tuple[ast.stmt, list[_Found]]


def _repeated(code: Code, outlines: list[list[_Line]], unread: list[str]) -> Iterator[Edit]:
    """One slip that is made more than once: along a line, or on lines that have the same outline.

    `h1` on the line that sets `b1` counts as the same as `h2` on the line that sets `b2`.
    """
    groups: dict[Any, list[Edit]] = defaultdict(list)
    lines = ((k, len(twins) > 1, line) for k, twins in enumerate(outlines) for line in twins)
    for n, (outline, has_twins, (statement, found)) in enumerate(lines):
        own = re.match(r"\w*[^\W\d](\d)\b", code[statement])
        digit = re.compile(rf"(?<=[^\W\d]){own[1]}\b") if own and has_twins else None
        for edit, place, old in found:
            new = edit.changes[0][2]
            if digit:
                old, new = digit.sub("#", old), digit.sub("#", new)
            if edit.kind in ("name", "extra", "constant", "comparison", "operator", "copy"):
                groups["along", n, old, new].append(edit)
                groups["on twins", outline, old, new].append(edit)
                if new in unread or not old.isidentifier():
                    groups["everywhere", old, new].append(edit)
            if edit.kind == "name" and any(part in old for part in new):
                groups["family", n, *_difference(old, new)].append(edit)
            if old[1:-1] == new and new.isdigit():
                groups["quoted numbers"].append(edit)
            if old.isdigit() and new.isdigit() and code.text[edit.changes[0][0] - 1] == "[":
                groups["indices", outline, int(new) - int(old)].append(edit)
            if edit.kind == "extra" and old.startswith(new):
                groups["tails", n, old.removeprefix(new)].append(edit)
            call, _, inside = old.partition("(")
            if edit.kind == "extra" and call and inside.lstrip("(").startswith(new.strip("()")):
                groups["needless calls", call].append(edit)  # each `round(x, 2)` becomes `x`
            if has_twins:
                change = [new] if edit.kind == "name" else _difference(old, new)
                groups["same place", outline, place, edit.kind, *change].append(edit)
    seen = set()
    for edits in (group for group in groups.values() if len(group) > 1):
        changes = tuple(edit.changes[0] for edit in edits)
        ordered = sorted(changes)
        if changes in seen or any(a[1] > b[0] for a, b in pairwise(ordered)):
            continue
        seen.add(changes)
        values = [edit.values[0] for edit in edits] if all(edit.values for edit in edits) else ()
        yield Edit(edits[0].kind, min(edit.line for edit in edits), changes, values)


def _difference(old: str, new: str) -> tuple[str, str]:
    """The two texts without the start and the end that they share."""
    for _ in "start", "end":
        pairs = enumerate(zip(old, new, strict=False))
        shared = next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))
        old, new = old[shared:][::-1], new[shared:][::-1]
    return old, new


def _outline(statement: ast.stmt) -> Any:
    """What two statements share if one was copied from the other."""
    nodes = [type(node) for node in ast.walk(statement) if isinstance(node, ast.expr | ast.stmt)]
    return statement if hasattr(statement, "body") else tuple(nodes)


def _expressions(node: ast.AST, parent: ast.AST) -> Iterator[tuple[ast.expr, ast.AST]]:
    """Each expression in this one, with the node that holds it."""
    if isinstance(node, ast.JoinedStr):
        return
    if isinstance(node, ast.expr):
        yield node, parent
    for child in ast.iter_child_nodes(node):
        yield from _expressions(child, node)


def _cannot_store(node: ast.AST, text: str) -> bool:
    return type(getattr(node, "ctx", None)) is ast.Store and text.endswith("()")


def _is_print(code: Code, statement: ast.stmt) -> bool:
    return code.text.startswith("print(", code.span(statement)[0])


def _may_run_off(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _may_run_off(last.body) or _may_run_off(last.orelse)
    return not isinstance(last, ast.Return | ast.Raise)


def _is_remark(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _stores(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The variables that a statement changes and that it reads, if it builds on what they hold."""
    match statement:
        case ast.AugAssign(target, _, value) | ast.Assign([ast.Subscript() as target], value):
            return _names(target), _names(value)
        case ast.Assign([target], value) if _names(target) & _names(value):
            return _names(target) if type(target) is ast.Name else set(), _names(value)
    return set(), set()


def _names(node: ast.AST | None) -> set[str]:
    """The variables that an expression is made from, or that a target stores into."""
    if isinstance(node, ast.Subscript):
        return _names(node.value)
    if isinstance(node, ast.Name):
        return {node.id}
    return (
        {name for child in ast.iter_child_nodes(node) for name in _names(child)} if node else set()
    )
