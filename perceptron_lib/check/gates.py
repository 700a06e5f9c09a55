"""Judges weights that were chosen for a logic gate. Any that give its truth table are right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import combinations
from typing import Any

from notebook_checks import typed
from notebook_checks.mistakes import usual
from notebook_checks.replies import Ask, Reading, read
from notebook_checks.tables import Exercise, Table
from notebook_checks.typed import Answer, Numbers, NumbersTable
from notebook_checks.values import leaves, plain
from notebook_checks.verdict import Mistake, Verdict
from perceptron_lib import data, notation

Neuron = tuple[list[float], float]
_OTHER_GATE = "These weights make {}. Which rows should be on the other side of the line?"


@dataclass(frozen=True, kw_only=True)
class GateTable(Table):
    """Any weights that give the outputs `y` on the rows `X` are right."""

    gate: str
    X: Sequence[Sequence[float]]
    y: Sequence[int]
    neurons: Sequence[str] = ()  # of a network: those that see the inputs, and then the output
    feature: NumbersTable | None = None  # one more column, which the student works out first
    earlier: Mapping[str, str] = field(default_factory=dict)

    def judge(self, ask: Ask, explain: bool = True) -> Verdict:
        return _judge(self, ask)


@dataclass(frozen=True)
class Gate(Exercise):
    """Weights to choose, as `dict(w=..., b=...)`. Any that give the gate's rows are right."""

    name: str
    gate: str
    hints: Sequence[str] = ()
    _: KW_ONLY
    rows: data.Data | None = None  # by default those of `pl.data.GATES[gate]`
    neurons: Sequence[str] = ()  # for a network: the keys of its hidden neurons, then its output's
    # For a network: earlier answers that it may use, each with the name of its gate. A slip in one
    # is not paid for again here.
    earlier: Mapping[str, str] = field(default_factory=dict)
    feature: Numbers | None = None  # one more input, whose column the student works out first
    mistakes: Sequence[Mistake] = ()  # each rewords the usual one of its name

    def tables(self, seed: str, own: bool) -> list[Table]:
        X, y = self.rows or data.GATES[self.gate]
        feature = self.feature and replace(self.feature, name=self.name, hints=self.hints)
        table = GateTable(
            name=self.name,
            gate=self.gate,
            X=plain(X),
            y=[*map(int, y)],
            neurons=self.neurons,
            earlier=self.earlier,
            feature=feature.sealed({}, self.name) if feature else None,
            mistakes=self.mistakes,
            hints=self.hints,
        )
        return [table]


def _read(table: GateTable, ask: Ask) -> Answer | Verdict:
    """The answer, or what is wrong with its form."""
    inputs = len(table.X[0]) + bool(table.feature)
    shape: dict[str, Any] = {"w": [0.0] * inputs, "b": 0.0}
    if table.neurons:
        *hidden, output = table.neurons
        shape = {**dict.fromkeys(hidden, shape), output: {"w": [0.0] * len(hidden), "b": 0.0}}
    shape = {**(table.feature.answer if table.feature else {}), **shape}
    given = typed.read_answer(table, shape, read(ask, table.name))
    if isinstance(given, Verdict):
        return given
    if not all(abs(value) < 1e100 for value in leaves([given[key] for key in shape])):
        return table.wrong("Weights and biases must be ordinary, finite numbers.", kind="malformed")
    return given


def _judge(table: GateTable, ask: Ask) -> Verdict:
    if isinstance(given := _read(table, ask), Verdict):
        return given
    X = table.X
    if table.feature:
        if (verdict := typed.judge(table.feature, Reading(given))).status != "right":
            return verdict
        column = leaves([given[key] for key in table.feature.answer])
        X = [[*x, value] for x, value in zip(X, column, strict=True)]
    return _network(table, given, ask) if table.neurons else _one_neuron(table, X, _neuron(given))


def _one_neuron(table: GateTable, X: Sequence[Sequence[float]], neuron: Neuron) -> Verdict:
    (w, b), y = neuron, tuple(table.y)
    got, written = tuple(int(_z(x, neuron) >= 0) for x in X), notation.parameters(w, b)
    if got == y:
        return Verdict(table.name, "right", f"{written} gives every row of {table.gate}.")
    other = next((other for other, rows in data.GATES.items() if rows.y == got), None)
    mistake = None
    if table.feature and w[-1] == 0:
        mistake = usual("feature-unused")
    elif tuple(_z(x, neuron) > 0 for x in X) == y:
        mistake = usual("tie-wrong-side")
    elif all(a != target for a, target in zip(got, y, strict=True)):
        mistake = usual("gate-inverted")
    elif tuple(_z(x, (w, -b)) >= 0 for x in X) == y:
        mistake = usual("bias-subtracted")
    elif other:
        mistake = Mistake("other-gate", _OTHER_GATE.format(other))
    facts = [
        (
            f"x = {notation.vector(x)}",
            f"z = {notation.number(_z(x, neuron))}, so ŷ = {a}; wanted {target}",
        )
        for x, a, target in zip(X, got, y, strict=True)
        if a != target
    ]
    return table.wrong(f"{written} is not {table.gate}.", facts, mistake)


def _network(table: GateTable, given: Answer, ask: Ask) -> Verdict:
    *hidden, output = table.neurons

    def wrong_rows(mended: Mapping[str, str], tie_fires: bool = True) -> list[tuple[str, str]]:
        """Each `mended` neuron acts as the gate that the earlier answer should have been."""

        def fires(name: str, x: Sequence[float]) -> int:
            if name in mended:
                gate = data.GATES[table.earlier[mended[name]]]
                return gate.y[plain(gate.X).index([*x])]
            z = _z(x, _neuron(given[name]))
            return int(z > 0 or (z == 0 and tie_fires))

        rows = []
        for x, target in zip(table.X, table.y, strict=True):
            h = [fires(name, x) for name in hidden]
            if (got := fires(output, h)) != target:
                path = ", ".join(map("{} gives {}".format, table.neurons, [*h, got]))
                rows.append((f"x = {notation.vector(x)}", f"{path}; wanted {target}"))
        return rows

    if not (rows := wrong_rows({})):
        return Verdict(table.name, "right", f"Your neurons give every row of {table.gate}.")
    inherited = _inherited_slips(table, given, ask).items()
    sizes = range(1, len(inherited) + 1)
    for mended in (dict(some) for size in sizes for some in combinations(inherited, size)):
        if not wrong_rows(mended):
            names = " and ".join(f"`{name}`" for name in dict.fromkeys(mended.values()))
            text = f"The wiring is right, so it earns its marks. Mend {names}, and it will work."
            return Verdict(table.name, "right", text)
    mistake = None if wrong_rows({}, tie_fires=False) else usual("tie-wrong-side")
    return table.wrong(f"This network is not {table.gate}.", rows, mistake)


def _inherited_slips(table: GateTable, given: Answer, ask: Ask) -> dict[str, str]:
    """For each neuron that is a copy of just one wrong earlier answer, that answer's name."""
    wrong: dict[str, Neuron] = {}
    for name, gate in table.earlier.items():
        X, y = data.GATES[gate]
        part = GateTable(name=name, gate=gate, X=plain(X), y=y)
        answer = _read(part, ask)
        if isinstance(answer, dict) and _one_neuron(part, X, _neuron(answer)).status == "wrong":
            wrong[name] = _neuron(answer)
    copied = {
        key: [name for name, neuron in wrong.items() if neuron == _neuron(given[key])]
        for key in table.neurons
    }
    return {key: names[0] for key, names in copied.items() if len(names) == 1}


def _neuron(given: Answer) -> Neuron:
    *w, b = leaves([given["w"], given["b"]])
    return w, b


def _z(x: Sequence[float], neuron: Neuron) -> float:
    """z as on paper: what is left of 1/3 + 1/3 − 2/3, or of 0.1 + 0.2 − 0.3, is 0."""
    terms = [*(w * value for w, value in zip(neuron[0], x, strict=True)), neuron[1]]
    z = math.fsum(terms)
    return 0.0 if abs(z) <= 1e-14 * sum(map(abs, terms)) else z
