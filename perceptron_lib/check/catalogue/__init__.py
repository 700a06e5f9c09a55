"""The course's own exercises. Each module here lists one lesson's as `EXERCISES`."""

from importlib import import_module
from typing import TypeVar

from perceptron_lib.check.functions import Function
from perceptron_lib.check.numbers import Numbers

Kind = TypeVar("Kind", Function, Numbers)

# In lesson order, and loaded only as far as needed.
LESSONS = (
    "start_here",
    "forward_pass",
    "logic_gates",
    "error_and_update",
    "training",
    "limits",
    "real_data",
)


def find(name: str, kind: type[Kind]) -> Kind:
    for lesson in LESSONS:
        for exercise in import_module(f"{__name__}.{lesson}").EXERCISES:
            if exercise.name == name and isinstance(exercise, kind):
                return exercise
    needs = "its signature and examples=" if kind is Function else "answer="
    raise LookupError(f"The course has no exercise called {name!r}. For your own, give {needs}.")
