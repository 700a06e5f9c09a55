"""Practice without end: a fresh problem, marked at once, with its working on request.

>>> problem = forward_pass(seed=1)
>>> problem.check(z=99, y_hat=1)[0].status
'wrong'
"""

import random
from dataclasses import dataclass, replace
from typing import Any

from perceptron_lib import arithmetic, inputs, notation
from perceptron_lib.check import by_hand
from perceptron_lib.check.numbers import Numbers
from perceptron_lib.check.verdict import Verdict
from perceptron_lib.notes import Note
from perceptron_lib.run import Run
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
    _run: Run
    _learning: bool  # or else a forward pass alone

    def check(self, *each_step: dict[str, Any], **one_step: Any) -> Marks:
        """Mark an answer: keywords for one step, or one `dict` for each step of a trace."""
        answers: list[Any] = [*each_step, *([one_step] if one_step else [])] or [...]
        if not all(isinstance(answer, dict) for answer in each_step):
            raise TypeError(f"Name each number, as in problem.check({self._form()}).")
        if len(answers) > len(self._run.steps):
            raise ValueError(f"This problem has {notation.counted(len(self._run.steps), 'step')}.")
        given = {f"step_{n}": answer for n, answer in enumerate(answers, 1)}
        return Marks(self._mark(n, given) for n in range(1, len(given) + 1))

    def solution(self) -> Note:
        """The working, line by line."""
        work = arithmetic.all_lines if self._learning else arithmetic.forward_lines
        lines = []
        for n, step in enumerate(self._run.steps, 1):
            lines += [f"Step {n}, x = {notation.vector(step.x)}:", *work(self._run, step)]
        return Note(*lines)

    def _mark(self, n: int, given: dict[str, Any]) -> Verdict:
        exercise, answer = self._exercise(n, given), given[f"step_{n}"]
        verdict = exercise.judge(given)
        if verdict.status == "not-attempted" or not exercise.answer.keys() <= answer.keys():
            text = f"Put your numbers in `problem.check({self._form()})`, and run that cell alone."
            verdict = replace(verdict, text=text, facts=())
        step = f", step {n}" if len(self._run.steps) > 1 else ""
        return replace(verdict, exercise=f"problem {self.seed}{step}")

    def _form(self) -> str:
        if len(self._run.steps) > 1:
            return ", ".join([f"dict({_BLANK})"] * len(self._run.steps))
        return _BLANK if self._learning else "z=..., y_hat=..."

    def _exercise(self, n: int, given: dict[str, Any]) -> Numbers:
        run, first = self._run, self._run.steps[0]
        start = first.weights_before, first.bias_before
        if self._learning:
            return by_hand.Trace("step", *start, run.X, run.y, run.eta).step(n, given)
        return by_hand.forward_pass("step_1", *start, first.x)

    def _question(self) -> Note:
        steps, first = self._run.steps, self._run.steps[0]
        start = f"(w₁, w₂; b) = {notation.parameters(first.weights_before, first.bias_before)}"
        task = f"{start} and x = {notation.vector(first.x)}."
        if self._learning:
            samples = ", then ".join(f"x = {notation.vector(s.x)} with y = {s.y}" for s in steps)
            task = f"Start from {start}, with η = {self._run.eta}. Learn from {samples}."
        return Note(f"Problem {self.seed}. {task}", f"Answer with `problem.check({self._form()})`.")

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
    # One problem in four has a tie. One update in four changes nothing, as does a step of a trace.
    tie, quiet = draw.random() < 0.25, draw.random() < 0.25 or length > 1
    while True:
        *w, b = draw.sample(_TENTHS, 3)
        X = [draw.sample([-2, -1, 1, 2, 3, 4], 2) for _ in range(length)]
        y = [draw.randint(0, 1) for _ in X]
        run = train(X, y, w, b, draw.choice([0.1, 0.2, 0.5]), max_epochs=1)
        if any(step.z == 0 for step in run.steps) == tie and len(run.updates) == length - quiet:
            problem = Problem(seed, run, learning)
            if all(problem._exercise(n + 1, {}).tells_mistakes_apart() for n in range(length)):
                return problem
