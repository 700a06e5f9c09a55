"""The playground: change the data and the settings, and watch training converge or cycle."""

import random
import re
from html import escape
from typing import Any

import ipywidgets as widgets

from perceptron_lib import inputs, notation
from perceptron_lib.data import GATES, Data, cloud
from perceptron_lib.explore import story
from perceptron_lib.explore.explorer import control
from perceptron_lib.explore.player import Player
from perceptron_lib.plot.scene import Samples
from perceptron_lib.run import Run
from perceptron_lib.training import train

MOST_ROWS, MOST_EPOCHS = 500, 100
_CLOUDS = {"margin": 0.0, "noise": 0.1}  # the share of labels that each starts with flipped
_OWN = "your own"
_TIES = {"fires": "positive", "does not fire": "negative", "is a mistake": "mistake"}


def playground(data: str | tuple[Any, Any] = "AND") -> "Playground":
    """Choose or edit the data, η, the order and the tie rule, then play the run.

    `data` is a gate's name, `"margin"` or `"noise"` for a cloud of points, or your own `(X, y)`.
    """
    names = {name.lower(): name for name in (*GATES, *_CLOUDS)}
    if isinstance(data, str) and data.lower() in names:
        return Playground(names[data.lower()])
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise ValueError(
            f"data is {data!r:.60}; it must be a pair (X, y) or one of {', '.join(names.values())}."
        )
    samples = Samples(*data)
    return Playground(_OWN, write_rows(Data(samples.X.tolist(), samples.y)))


class Playground(Player):
    def __init__(self, choice: str, own: str = "") -> None:
        def share(name: str, value: float, most: float) -> Any:
            options: Any = {"value": value, "max": most, "step": 0.05, "continuous_update": False}
            return control(widgets.FloatSlider, name, **options)

        choices = [*GATES, *_CLOUDS, _OWN]
        self.data = control(widgets.ToggleButtons, "data", options=choices, value=choice)
        self.margin, self.noise = share("margin", 0.2, 1), share("noise", 0, 0.5)
        self.rows = control(widgets.Textarea, "x₁, x₂, y", rows=5, value=own)
        rates = [(notation.number(eta), eta) for eta in (0.01, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)]
        self.eta = control(widgets.SelectionSlider, "η", options=rates, value=1)
        self.order = control(
            widgets.ToggleButtons, "order", options=["as listed", "reversed", "shuffled"]
        )
        self.tie = control(widgets.ToggleButtons, "z = 0", options=_TIES)
        self.start = control(widgets.ToggleButtons, "start", options=["zeros", "random weights"])
        self.problem = widgets.HTML()
        self._own, self._filling = own, False
        self._fill_rows(chosen=True)

        columns = (
            [self.rows, self.margin, self.noise],
            [self.eta, self.order, self.tie, self.start],
        )
        left, right = map(widgets.VBox, columns)
        settings = widgets.Box([left.add_class("pl-left"), right.add_class("pl-right")])
        settings.add_class("pl-row").add_class("pl-settings")
        super().__init__(self._train(), above=[self.data, settings, self.problem])
        self._suit_speed()
        for source in self.data, self.margin, self.noise, self.rows:
            source.observe(self._data_changed, "value")
        for setting in self.eta, self.order, self.tie, self.start:
            setting.observe(self._retrain, "value")

    def _data_changed(self, change: Any) -> None:
        """A choice rewrites the rows, and typing in the rows makes them your own."""
        if self._filling:
            return
        self._filling = True
        if change.owner is self.rows:
            self._own, self.data.value = self.rows.value, _OWN
        self._fill_rows(chosen=change.owner is self.data)
        self._filling = False
        self._retrain()
        if change.owner is self.data:
            self._suit_speed()

    def _fill_rows(self, chosen: bool) -> None:
        choice = self.data.value
        for slider in self.margin, self.noise:
            slider.layout.display = None if choice in _CLOUDS else "none"
        if choice in _CLOUDS:
            if chosen:
                self.noise.value = _CLOUDS[choice]
            points = cloud(30, margin=self.margin.value, noise=self.noise.value, seed=14)
            self.rows.value = write_rows(points)
        elif choice in GATES:
            self.rows.value = write_rows(GATES[choice])
        elif self._own:
            self.rows.value = self._own

    def _suit_speed(self) -> None:
        """Among many samples, most steps change nothing."""
        self.updates_only.value = len(self.run.y) > 8

    def _retrain(self, _change: object = None) -> None:
        try:
            run = self._train()
        except ValueError as problem:
            self.problem.value = (
                '<div role="alert" class="pl-words pl-stage pl-changed">'
                f"<b>{escape(str(problem))}</b> The picture waits until that is mended.</div>"
            )
        else:
            self.problem.value = ""
            self.load(run)

    def _train(self) -> Run:
        rows = list(zip(*read_rows(self.rows.value), strict=True))
        if self.order.value == "reversed":
            rows.reverse()
        elif self.order.value == "shuffled":
            random.Random(1).shuffle(rows)
        X, y = zip(*rows, strict=True)
        weights = None if self.start.value == "zeros" else "random"
        settings = {"weights": weights, "eta": self.eta.value, "tie": self.tie.value}
        run = train(X, y, max_epochs=MOST_EPOCHS, **settings)
        if repeat := story.first_repeat(run):  # three turns of a cycle are enough to see it
            epochs = min(MOST_EPOCHS, repeat[0] - 1 + 3 * (repeat[1] - repeat[0]))
            run = train(X, y, max_epochs=epochs, **settings)
        return run


def write_rows(data: Data) -> str:
    rows = zip(data.X, data.y, strict=True)
    return "\n".join(", ".join(f"{float(value):.15g}" for value in (*x, y)) for x, y in rows)


def read_rows(text: str) -> Data:
    """One sample to a line: its inputs, then its label."""
    X: list[list[float]] = []
    y: list[int] = []
    for n, line in enumerate(text.replace("−", "-").splitlines(), 1):
        if not (words := re.findall(r"[^\s,;()\[\]]+", line)):
            continue
        *x, label = (_read_number(word, n) for word in words)
        if len(x) not in ([len(X[0])] if X else [1, 2]):
            wanted = f"{len(X[0]) + 1}, as in the first row" if X else "x₁, x₂ and then y"
            found = notation.counted(len(words), "number")
            raise ValueError(f"Line {n} has {found}; it needs {wanted}. Write a half as 0.5.")
        X.append(x)
        y.append(inputs.label(int(label) if label.is_integer() else label, f"The y on line {n}"))
    if not X:
        raise ValueError("There are no rows. Type one sample to a line, such as 0, 1, 1.")
    if len(X) > MOST_ROWS:
        raise ValueError(f"There are {len(X):,} rows; the playground takes {MOST_ROWS} at most.")
    return Data(X, y)


def _read_number(word: str, line: int) -> float:
    try:
        value = float(word)
    except ValueError:
        raise ValueError(f"Line {line} has {word!r:.30}, which is not a number.") from None
    if not (value == 0 or 1e-30 < abs(value) < 1e30):
        raise ValueError(f"Line {line} has {word!r:.30}, which is too large or small to draw.")
    return value
