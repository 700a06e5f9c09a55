"""What a handout refuses to carry."""

import re
import shutil
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from lms.classroom import HIDDEN_TEST, ONE, SOLUTION, TWO, save

NOTEBOOK = f"{ONE}/{ONE}.ipynb"


def test_it_holds_the_library_and_the_named_lessons_and_is_reproducible(run):
    for folder in "source", "release":
        save(f"{folder}/{ONE}/points.csv", "1,2")
    save(f"release/{ONE}/.ipynb_checkpoints/{ONE}-checkpoint.ipynb", SOLUTION)
    for name in "a.zip", "b.zip":
        run("handout", ONE, "-o", name)
    assert Path("a.zip").read_bytes() == Path("b.zip").read_bytes()
    names = {name.partition("/")[2] for name in ZipFile("a.zip").namelist()}
    assert {name for name in names if not name.startswith("src/perceptron_lib/")} - {"LICENSE"} == {
        "README.md",
        "pyproject.toml",
        f"release/{NOTEBOOK}",
        f"release/{ONE}/points.csv",
    }
    assert "src/perceptron_lib/data/penguins.csv" in names


def test_it_requires_every_package_that_the_library_imports(run):
    run("handout")
    with ZipFile("perceptron-handout.zip") as archive:
        project = tomllib.loads(archive.read("perceptron-handout/pyproject.toml").decode())
        code = "".join(archive.read(n).decode() for n in archive.namelist() if n.endswith(".py"))
    required = {re.split(r"[<>=]", need)[0] for need in project["project"]["dependencies"]}
    imported = set(
        re.findall(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)\S* import)", code, re.M)
    )
    modules = {"".join(names) for names in imported} - sys.stdlib_module_names - {"perceptron_lib"}
    brought_by = {
        "IPython": "ipywidgets",
        "llvmlite": "numba",
        "nbformat": "nbgrader",
        "sklearn": "scikit-learn",
        "traitlets": "ipywidgets",
    }
    assert {brought_by.get(module, module) for module in modules} == required


def change(folder, index, **parts):
    notebook = nbformat.read(f"{folder}/{NOTEBOOK}", 4)
    notebook.cells[index].update(parts)
    nbformat.write(notebook, f"{folder}/{NOTEBOOK}")


def beside_the_lesson(name, text):
    for folder in "source", "release":
        save(f"{folder}/{ONE}/{name}", text)


OUTPUT = nbformat.v4.new_output("stream", text="4")
FAULTS = {
    "is missing": lambda: shutil.rmtree(f"release/{TWO}"),
    "holds a solution": lambda: shutil.copy(f"source/{NOTEBOOK}", f"release/{NOTEBOOK}"),
    "holds the solution of 'double'": lambda: change("release", 1, source=SOLUTION),
    "holds the hidden test of 'double_test'": lambda: change("release", 2, source=HIDDEN_TEST),
    "may hold answers": lambda: change("release", 1, outputs=[OUTPUT]),
    "out of date": lambda: change("source", 0, source="# A new title"),
    "key.py holds the solution": lambda: beside_the_lesson("key.py", SOLUTION),
    "holds a hidden test": lambda: beside_the_lesson("old/t.py", "### BEGIN HIDDEN TESTS"),
    "is not from the source": lambda: save(f"release/{ONE}/answers.pdf", "%PDF"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_release_that_is_not_fit_to_hand_out(run, fault):
    FAULTS[fault]()
    said = run("handout", status=1)
    assert fault in said
    assert "perceptron-course release" in said
    assert not list(Path().glob("*.zip"))
