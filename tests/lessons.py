"""Reads the course's own lessons, and runs an answer through a lesson's real test cells."""

import contextlib
import io
import re
from functools import cache
from pathlib import Path

import nbformat

import perceptron_lib as pl

ROOT = Path(__file__).parents[1]
NAMES = sorted(path.name for path in (ROOT / "source").glob("0*"))


@cache
def notebook(name, folder="source"):
    return nbformat.read(ROOT / folder / name / f"{name}.ipynb", as_version=4)


@cache
def cell(grade_id, folder="source"):
    """The source of the cell with this id, in lessons 01 to 04."""
    [found] = [
        c.source
        for name in NAMES[1:5]
        for c in notebook(name, folder).cells
        if c.metadata.get("nbgrader", {}).get("grade_id") == grade_id
    ]
    return found


def solution(grade_id):
    return re.sub(r"(?m)^ *### .* SOLUTION\n?", "", cell(grade_id))


def failure(exercise, *answer):
    """The verdict that costs these cells their marks, or None. Earlier answers are right."""
    earlier = [solution("weighted_sum"), solution("step")] if exercise == "predict" else []
    namespace = {"pl": pl, "__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()):
        for n, source in enumerate([*earlier, *answer]):
            exec(compile(source, f"cell {n}", "exec"), namespace)
        try:
            exec(cell(f"{exercise}_check"), namespace)
        except pl.check.CheckFailed as failed:
            return failed.verdict
    return None
