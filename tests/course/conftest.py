import shutil
from contextlib import contextmanager

import nbformat
import pytest

import lessons
from perceptron_course import init

LESSON = "03_error_and_update"


@pytest.fixture(scope="session")
def made_by_init(tmp_path_factory):
    return init.create(tmp_path_factory.mktemp("made") / "my course").root


@pytest.fixture
def folder(made_by_init, tmp_path, monkeypatch):
    """A course folder as `init` makes it, as the working directory. Lesson 03 has no pictures."""
    root = shutil.copytree(made_by_init, tmp_path / "my course")
    monkeypatch.chdir(root)
    source = lessons.notebook(LESSON).copy()
    source.cells = [c for c in source.cells if "illustration" not in c.metadata.get("tags", [])]
    nbformat.write(source, root / "source" / LESSON / f"{LESSON}.ipynb")
    return root


@pytest.fixture
def editing(folder):
    """Opens lesson 03's source, as (notebook, its cells by grade id), and saves it afterwards."""

    @contextmanager
    def edit():
        path = folder / "source" / LESSON / f"{LESSON}.ipynb"
        notebook = nbformat.read(path, as_version=4)
        yield notebook, {c.metadata.get("nbgrader", {}).get("grade_id"): c for c in notebook.cells}
        nbformat.write(notebook, path)

    return edit
