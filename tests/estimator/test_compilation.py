"""The compiled rule is cached, follows rule.py, and needs no writable folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import perceptron_lib as pl

FIT = """
import perceptron_lib as pl
from perceptron_lib.estimator import loops, packs
model = pl.Perceptron(max_epochs=1).fit([[1], [2]], [1, 0])
hits = loops.for_layout(packs.Layout()).learn_epochs.stats.cache_hits
print(model.intercept_[0], "cached" if hits else "compiled")
"""


@pytest.fixture
def install(tmp_path):
    """A copy of the library in which numba cannot write, even as root: a file is in the way."""
    library = tmp_path / "perceptron_lib"
    shutil.copytree(Path(pl.__file__).parent, library, ignore=shutil.ignore_patterns("__pycache__"))
    (library / "estimator" / "__pycache__").touch()
    return library


def python(code, folder):
    home = str(folder / "home")
    env = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=folder, env=env, text=True).strip()


def test_the_users_cache_serves_until_the_rule_changes(install):
    assert python(FIT, install.parent) == "-1.0 compiled"
    assert python(FIT, install.parent) == "-1.0 cached"
    rule = install / "rule.py"
    source = rule.read_text(encoding="utf-8")
    rule.write_text(source.replace("b += eta * e", "b += 7 * eta * e"), encoding="utf-8")
    assert python(FIT, install.parent) == "-7.0 compiled"


def test_every_schedule_for_large_data_follows_an_edited_rule(install):
    rule = install / "rule.py"
    source = rule.read_text(encoding="utf-8")
    edits = {"z = b\n": "z = b + 1\n", "(z > 0) |": "(z > 2) |", "b += eta": "b += 7 * eta"}
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    rule.write_text(source, encoding="utf-8")
    code = """
import numpy as np, perceptron_lib as pl
random = np.random.default_rng(0)
X = random.integers(-9, 10, (10_000, 2))
y = (X[:, 0] > X[:, 1]) ^ (random.random(10_000) < np.repeat([0.5, 0.05], 5000))
run = pl.train(X, y, max_epochs=1, tie="negative")
model = pl.Perceptron(max_epochs=1, tie="negative").fit(X, y)
print([*model.coef_[0], *model.intercept_] == [*run.weights, run.bias], run.bias % 7 == 0)
"""
    assert python(code, install.parent) == "True True"


def test_it_compiles_where_nothing_can_be_written(install):
    (install.parent / "home").touch()
    assert python(FIT, install.parent) == "-1.0 compiled"


def test_the_plain_library_loads_nothing_slow(tmp_path):
    code = """
import sys, perceptron_lib as pl
pl.train(*pl.data.penguins(), max_epochs=1)
print([name for name in ("numba", "sklearn", "matplotlib", "ipywidgets") if name in sys.modules])
"""
    assert python(code, tmp_path) == "[]"
