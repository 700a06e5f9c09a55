"""Practice without end: a fresh problem, marked at once, with its working on request.

>>> problem = forward_pass(seed=1)
>>> problem.check(z=99, y_hat=1)[0].status
'wrong'
"""

import random
from dataclasses import dataclass
from typing import Any

from perceptron_lib import inputs, notation
from perceptron_lib.check import by_hand
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.verdict import Note, Verdict
from perceptron_lib.notation import factor, number
from perceptron_lib.run import Step
from perceptron_lib.training import train

_TENTHS = [n / 10 for n in range(-9, 10) if n]
_BLANK = "z=..., y_hat=..., e=..., w=(..., ...), b=..."


class Marks(list[Verdict]):
    """One verdict for each step."""

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_html_(self) -> str:
        return "".join(verdict._repr_html_() for verdict in self)


@dataclass(frozen=True, repr=False)
class Problem:
    """One drill. It shows its question; answer it with `check`."""

    seed: int
    steps: list[Step]
    eta: float | None  # None for a forward pass alone

    def check(self, *each_step: dict[str, Any], **one_step: Any) -> Marks:
        """Mark an answer: keywords for one step, or one `dict` for each step of a trace."""
        answers = [*each_step, *([one_step] if one_step else [])]
        if len(answers) > len(self.steps):
            raise ValueError(f"This problem has {notation.counted(len(self.steps), 'step')}.")
        namespace = {f"step_{n}": answer for n, answer in enumerate(answers or [...], 1)}
        return Marks(
            self._exercise(n, namespace).judge(namespace) for n in range(1, len(namespace) + 1)
        )

    def solution(self) -> Note:
        """The working, line by line."""
        return Note(
            *(line for n, step in enumerate(self.steps, 1) for line in self._working(n, step))
        )

    def _exercise(self, n: int, namespace: dict[str, Any]) -> Numbers:
        first = self.steps[0]
        start = first.weights_before, first.bias_before
        if self.eta is None:
            return by_hand.forward_pass("step_1", *start, first.x)
        X, y = [step.x for step in self.steps], [step.y for step in self.steps]
        return by_hand.Trace("step", *start, X, y, self.eta).step(n, namespace)

    def _working(self, n: int, step: Step) -> list[str]:
        total = notation.weighted_sum(step.x, step.weights_before, step.bias_before)
        lines = [f"Step {n}, x = {notation.vector(step.x)}:"] if len(self.steps) > 1 else []
        lines.append(f"z = {total} = {number(step.z)}")
        lines.append(f"z {'≥' if step.prediction else '<'} 0, so ŷ = {step.prediction}")
        if self.eta is None:
            return lines
        lines.append(f"e = {step.y} − {step.prediction} = {number(step.error)}")
        if not step.error:
            return [*lines, f"Nothing changes: {notation.parameters(step.weights, step.bias)}"]
        push = f"{number(self.eta)}·{factor(step.error)}"
        for j, (old, x, new) in enumerate(
            zip(step.weights_before, step.x, step.weights, strict=True), 1
        ):
            lines.append(
                f"{notation.indexed('w', j)} = {number(old)} + {push}·{factor(x)} = {number(new)}"
            )
        return [*lines, f"b = {number(step.bias_before)} + {push} = {number(step.bias)}"]

    def _question(self) -> Note:
        first = self.steps[0]
        start = f"(w₁, w₂; b) = {notation.parameters(first.weights_before, first.bias_before)}"
        samples = ", then ".join(f"x = {notation.vector(s.x)} with y = {s.y}" for s in self.steps)
        if self.eta is None:
            task, form = f"{start} and x = {notation.vector(first.x)}.", "z=..., y_hat=..."
        else:
            task = f"Start from {start}, with η = {number(self.eta)}. Learn from {samples}."
            form = _BLANK if len(self.steps) == 1 else f"dict({_BLANK}), dict(...), dict(...)"
        return Note(f"Problem {self.seed}. {task}", f"Answer with `problem.check({form})`.")

    def __repr__(self) -> str:
        return repr(self._question())

    def _repr_html_(self) -> str:
        return self._question()._repr_html_()


def forward_pass(seed: int | None = None) -> Problem:
    """Find z and ŷ. The same `seed` gives the same problem; none gives a fresh one."""
    return _problem(seed, 1, learning=False)


def update(seed: int | None = None) -> Problem:
    """Find z, ŷ, e and the new parameters, for one sample."""
    return _problem(seed, 1, learning=True)


def trace(seed: int | None = None) -> Problem:
    """The same for three samples in turn, marked step by step."""
    return _problem(seed, 3, learning=True)


def _problem(seed: int | None, length: int, *, learning: bool) -> Problem:
    seed = random.SystemRandom().randrange(100_000) if seed is None else seed
    draw = random.Random(int(inputs.number(seed, "seed")))
    # One problem in four has a tie, and one update in four changes nothing. A trace has both kinds.
    tie, quiet = draw.random() < 0.25, draw.random() < 0.25
    updates = length - 1 if quiet or length > 1 else length
    while True:
        *w, b = draw.sample(_TENTHS, 3)
        X = [draw.sample([-2, -1, 1, 2, 3, 4], 2) for _ in range(length)]
        y = [draw.randint(0, 1) for _ in X]
        run = train(X, y, w, b, draw.choice([0.1, 0.2, 0.5]), max_epochs=1)
        if any(step.z == 0 for step in run.steps) == tie and len(run.updates) == updates:
            problem = Problem(seed, run.steps, run.eta if learning else None)
            if all(problem._exercise(n, {}).tells_mistakes_apart() for n in range(1, length + 1)):
                return problem
