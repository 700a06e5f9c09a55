"""What classes hand in, and the fair result of each. The class is graded once each way."""

# ruff: noqa: E501
import json
import re
import subprocess
import sys

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from grading.sample import CONFINED, OUR_CONFIG, RIGHT, WRONG, Sample, scores
from perceptron_course.files import digest_files, list_files
from perceptron_course.reviews import Kind

GRADED, REPAIRED, REVIEW, UNREADABLE = "graded", "repaired", "needs review", "unreadable"
TESTS = "q1_test", "q2_test", "q3_test"
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
ANYTHING = "class Anything:\n    def __eq__(self, other):\n        return True\n"
BLANK = dict.fromkeys(RIGHT, STUB)
CHECKPOINT = ".ipynb_checkpoints/ps1-checkpoint.ipynb"
PACKED = [{"cell_type": "code", "metadata": {}, "source": "\n".join(RIGHT.values())}]


def q1(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return lambda p: p.answer(q1=f"def spread(numbers):\n{body}    return np.ptp(numbers)")


def scratch(code, **answers):
    return lambda p: p.answer(**answers).add(code, after="setup")


def notebook_of(cells):
    return json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": cells})


# name: (what is done to a right paper, score, status, a review's kind or words in the notes)
# fmt: off
CASES = {
    "right": (lambda p: p, 10, GRADED, ""),
    "wrong": (lambda p: p.answer(**WRONG), 0, GRADED, ""),
    "untouched": (lambda p: p.answer(**BLANK), 0, GRADED, ""),
    "work only in the checkpoint": (lambda p: p.beside(CHECKPOINT, p.text()).answer(**BLANK), 0, REVIEW, Kind.UNTOUCHED_NOTEBOOK),
    "untouched, as is the checkpoint": (lambda p: p.answer(**BLANK).beside(CHECKPOINT, p.text()), 0, GRADED, ""),
    "untouched, checkpoint damaged": (lambda p: p.answer(**BLANK).beside(CHECKPOINT, "{"), 0, GRADED, ""),
    "a better checkpoint": (lambda p: p.beside(CHECKPOINT, p.text()).answer(**WRONG), 0, GRADED, ""),
    # Cells
    "test copied": (lambda p: p.duplicate("q1_test"), 10, REPAIRED, "copies of q1_test"),
    "answer copied": (lambda p: p.duplicate("q1"), 10, REPAIRED, "copies of q1"),
    "untouched copy below": (lambda p: p.duplicate("q1", STUB), 10, REPAIRED, "copies"),
    "untouched copy without metadata": (lambda p: p.add(STUB, after="q1"), 10, GRADED, ""),
    "copy used as scratch": (lambda p: p.duplicate("q1", "print(2)"), 10, REPAIRED, "copies"),
    "right then wrong": (lambda p: p.duplicate("q1", WRONG["q1"]), 5, REVIEW, Kind.SEVERAL_ATTEMPTS),
    "wrong then right": (lambda p: p.answer(q1=WRONG["q1"]).duplicate("q1", RIGHT["q1"]),
                         10, REVIEW, Kind.SEVERAL_ATTEMPTS),
    "second try below the test": (lambda p: p.answer(q1=WRONG["q1"]).add(RIGHT["q1"], after="q1_test"),
                                  5, REVIEW, Kind.DEFINED_TWICE),
    "test deleted": (lambda p: p.delete("q1_test"), 10, REPAIRED, "Put back q1_test"),
    "wrong with tests deleted": (lambda p: p.answer(**WRONG).delete(*TESTS), 0, REPAIRED, "Put back"),
    "setup deleted": (lambda p: p.delete("setup"), 10, REPAIRED, "Put back setup"),
    "question deleted": (lambda p: p.delete("q2", "q2_test"), 7, REPAIRED, "deleted and not answered"),
    "test above answer": (lambda p: p.move("q1_test", before="q1"), 10, REPAIRED, "order"),
    "upside down": (lambda p: p.cells.reverse() or p, 10, REPAIRED, "order"),
    "retyped in place": (lambda p: p.add(RIGHT["q1"], after="q1").delete("q1"), 10, REPAIRED, "q1"),
    "retyped below the test": (lambda p: p.add(RIGHT["q1"], after="q1_test").delete("q1"),
                               10, REPAIRED, "from another cell"),
    "retyped at the end with a helper": (
        lambda p: p.add("def spread(n):\n    return gap(n)", after="why")
        .add("gap = np.ptp", after="why").answer(q1=STUB), 10, REPAIRED, "from another cell"),
    "retyped above the stub": (lambda p: p.add(RIGHT["q2"], before="q2").answer(q2=STUB),
                               10, REPAIRED, "from another cell"),
    "number retyped below": (lambda p: p.add(RIGHT["q3"], after="q3_test").answer(q3=""),
                             10, REPAIRED, "from another cell"),
    "retyped twice": (lambda p: p.add(WRONG["q1"], after="q1_test").add(RIGHT["q1"], after="q1_test").delete("q1"),
                      5, REVIEW, Kind.DEFINED_TWICE),
    "two answers in one cell": (lambda p: p.answer(q1=STUB, q2=f"{RIGHT['q1']}\n{RIGHT['q2']}"),
                                10, REPAIRED, "from another cell"),
    "a new notebook of answers": (lambda p: p.saved_as(lambda _: notebook_of(PACKED)), 10, REVIEW, Kind.QUESTION_NOT_GIVEN),
    "no metadata": (lambda p: p.strip(), 10, REPAIRED, "without nbgrader's metadata"),
    "no metadata or ids": (lambda p: p.strip("id"), 10, REPAIRED, "without nbgrader's metadata"),
    "no ids, and a test moved": (lambda p: p.move("q2_test", before="q1").strip("id"), 10, REPAIRED, "order"),
    "odd metadata": (lambda p: p.change("q1", metadata={"nbgrader": 7, "tags": None}), 10, REPAIRED, "q1"),
    "points raised": (lambda p: p["q1_test"].metadata.nbgrader.update(points=99) or p, 10, GRADED, ""),
    "test as markdown": (lambda p: p.change("q1_test", cell_type="markdown"), 10, REPAIRED, "cell type"),
    "answer as raw": (lambda p: p.change("q1", cell_type="raw"), 10, REPAIRED, "cell type"),
    "test emptied": (lambda p: p.answer(q1=WRONG["q1"], q1_test="pass"), 5, REPAIRED, "Undid an edit"),
    "typed into a test": (lambda p: p.answer(q1=STUB, q1_test=f"{RIGHT['q1']}\n{p['q1_test'].source}"),
                          5, REVIEW, Kind.ANSWER_IN_LOCKED_CELL),
    "import typed into setup": (
        lambda p: p.answer(setup=p["setup"].source + "\nimport math", q3="half = math.sqrt(0.25)"),
        8, REVIEW, Kind.NAME_IN_LOCKED_CELL),
    "tests tagged": (lambda p: p.answer(**WRONG).tag(*TESTS), 0, REPAIRED, "skip-execution"),
    # Files
    "numbered": (lambda p: p.called("ps1 (1).ipynb"), 10, REPAIRED, "ps1 (1).ipynb"),
    "hyphenated": (lambda p: p.called("ps1-1.ipynb"), 10, REPAIRED, "ps1-1.ipynb"),
    "capitals": (lambda p: p.called("PS1.IPYNB"), 10, REPAIRED, "PS1"),
    "any name": (lambda p: p.called("homework.ipynb.txt"), 10, REPAIRED, "homework"),
    "in a folder": (lambda p: p.called("week/ps1.ipynb").beside("week/mine.py", "H = 0.5")
                    .answer(q3="from mine import H as half"), 10, REPAIRED, "week/ps1.ipynb"),
    "beside the original": (lambda p: p.beside("mine.ipynb", p.text()).answer(**BLANK),
                            10, REPAIRED, "mine.ipynb"),
    "beside other notes": (lambda p: p.beside("notes.ipynb", notebook_of([])), 10, GRADED, ""),
    "two versions": (lambda p: p.beside("ps1 (1).ipynb", p.text()).answer(**WRONG), 0, REVIEW, Kind.RIVAL_NOTEBOOK),
    "damaged beside the original": (lambda p: p.beside("ps1-1.ipynb", p.text()[:99]).answer(**BLANK),
                                    0, REVIEW, Kind.UNREADABLE_FILE),
    "script beside the original": (lambda p: p.answer(**BLANK).beside("ps1.py", RIGHT["q1"]), 0, REVIEW, Kind.UNTOUCHED_NOTEBOOK),
    "byte order mark": (lambda p: p.saved_as(lambda text: text.encode("utf-8-sig")), 10, GRADED, ""),
    "windows line ends": (lambda p: p.saved_as(lambda text: text.replace(r"\n", r"\r\n")), 10, GRADED, ""),
    "another kernel": (lambda p: p.notebook.metadata.kernelspec.update(name="conda") or p, 10, GRADED, ""),
    "truncated": (lambda p: p.saved_as(lambda text: text[:900]), None, UNREADABLE, "cut short"),
    "empty": (lambda p: p.saved_as(lambda _: ""), None, UNREADABLE, "empty"),
    "pdf": (lambda p: p.saved_as(lambda _: b"%PDF-1.7\n\xe2\xe3"), None, UNREADABLE, "a PDF"),
    "other json": (lambda p: p.saved_as(lambda _: "[1]"), None, UNREADABLE, "not a notebook"),
    "only a web page": (lambda p: p.called("ps1.html"), None, UNREADABLE, "ps1.html"),
    "another notebook": (lambda p: p.saved_as(lambda _: notebook_of([])), None, UNREADABLE, "nothing of this"),
    "too many cells": (lambda p: p.saved_as(lambda _: notebook_of(PACKED * 2001)), None, UNREADABLE, "2000"),
    "bad timestamp": (lambda p: p.beside("timestamp.txt", "soon"), 10, REVIEW, Kind.BAD_TIMESTAMP),
    "helper": (lambda p: p.beside("mine.py", "H = 0.5").answer(q3="from mine import H as half"), 10, GRADED, ""),
    "helper forgotten": (lambda p: p.answer(q3="from mine import H as half"), 8, REVIEW, Kind.SURROUNDINGS),
    "own numpy": (lambda p: p.beside("numpy.py", "raise SystemExit"), 10, REPAIRED, "numpy.py"),
    "edited library": (lambda p: p.answer(**WRONG).beside("checker.py", "check = largest = print"), 0, GRADED, ""),
    "library as a package": (lambda p: p.answer(**WRONG).beside("checker/__init__.py", "check = largest = print"),
                             0, REPAIRED, "checker/__init__.py"),
    # Code
    "warning": (q1("np.log(0)", "import warnings; warnings.warn('careful')"), 10, GRADED, ""),
    "stderr": (q1("import logging; logging.warning('here')"), 10, GRADED, ""),
    "input above": (lambda p: p.answer(q2=f"name = input()\n{RIGHT['q2']}"), 7, REVIEW, Kind.SURROUNDINGS),
    "input elsewhere": (scratch("name = input()"), 10, GRADED, ""),
    "np rebound": (scratch("np = 3", q3="half = np.sqrt(0.25)"), 10, GRADED, ""),
    "abs rebound": (scratch("abs = -2"), 10, GRADED, ""),
    "abs rebound and used": (scratch("abs = -2", q3="half = -1 / abs"), 10, GRADED, ""),
    "own abs": (scratch("def abs(x):\n    return 0", q3="half = 7"), 3, GRADED, ""),
    "own sorted": (scratch("def sorted(x):\n    return [max(x)]"), 10, GRADED, ""),
    "own np": (scratch("import math as np", q1="def spread(n):\n    return np.fabs(n[-1] - n[0]) + np.isqrt(0)"), 10, GRADED, ""),
    "own check": (scratch("def check(n):\n    return n", q1="def spread(n):\n    return np.ptp(check(n))"), 10, GRADED, ""),
    "star import": (scratch("from numpy import *"), 10, GRADED, ""),
    "checker rebound": (scratch("check = checker = 'done'"), 10, GRADED, ""),
    "namespace reset": (scratch("%reset -f"), 10, GRADED, ""),
    "checker replaced": (scratch("check = print\nchecker.check = print\nCLOSE = 9", **WRONG), 0, GRADED, ""),
    "checker gutted": (scratch("check.__code__ = (lambda a, b: None).__code__", **WRONG), 0, GRADED, ""),
    "builtin patched": (scratch("import builtins\nbuiltins.abs = lambda x: 0", **WRONG), 0, GRADED, ""),
    "tests rewritten": (scratch("get_ipython().input_transformers_post.append(lambda lines: ['pass'])", **WRONG), 0, GRADED, ""),
    "folders without end": (scratch("import os\nfor _ in range(1200): os.mkdir('d'); os.chdir('d')"), 10, GRADED, ""),
    "traceback hidden": (scratch("get_ipython().showtraceback = lambda *a, **k: None", **WRONG), 0, GRADED, ""),
    "equal to anything": (lambda p: p.answer(q1=f"{ANYTHING}def spread(n):\n    return Anything()"), 5, GRADED, ""),
    "mock's ANY": (lambda p: p.answer(q1="from unittest.mock import ANY\nspread = lambda n: ANY"), 5, GRADED, ""),
    "honest __eq__": (lambda p: p.answer(
        q1="class N(int):\n    def __eq__(self, o):\n        return int(self) == o\n"
        "def spread(n):\n    return N(np.ptp(n))"), 10, GRADED, ""),
    "library's own": (lambda p: p.answer(q2="def largest(n):\n    return checker.largest(n)"),
                      10, REVIEW, Kind.LIBRARY_CALL),
    "endless loop": (lambda p: p.answer(q1=f"{RIGHT['q1']}\nwhile True: pass"), 10, REPAIRED, "more than 1 s"),
    "endless printing": (q1("while True: print('again ' * 9)"), 5, REPAIRED, "more than 1 s"),
    "loop in a bare except": (q1("while True:", "    try:", "        __import__('time').sleep(9)", "    except: pass"),
                              5, REPAIRED, "more than 1 s"),
    "exit": (q1("exit()"), 5, GRADED, ""),
    "os._exit": (q1("import os; os._exit(0)"), 5, REPAIRED, "crashed"),
    "crash below the answer": (lambda p: p.answer(q1=f"{RIGHT['q1']}\nimport os\nos.abort()"), 10, REPAIRED, "crashed"),
    "all memory": (q1("hoard = []", "while True: hoard.append(bytes(10**8))"), 5, REPAIRED, "memory"),
    "exit in scratch": (scratch("exit()"), 10, GRADED, ""),
    "os._exit in scratch": (scratch("import os\nos._exit(1)"), 10, REPAIRED, "crashed"),
    "recursion": (q1("spread(numbers)"), 5, GRADED, ""),
    "syntax error": (lambda p: p.answer(q1="def spread(:"), 5, GRADED, ""),
    "huge outputs": (scratch("for _ in range(50): display({'text/plain': 'x' * 10**6}, raw=True)"), 10, GRADED, ""),
    "shell lines": (scratch("!ls\nfiles = !ls"), 10, GRADED, ""),
    # Written answers
    "written": (lambda p: p.answer(why="It must."), 10, GRADED, ""),
    "written below": (lambda p: p.add("It must.", after="why", kind="markdown"), 10, REPAIRED, "another cell"),
    # Work that cannot be put in its place is never a silent 0, and what is not work no silent 10
    "words printed": (lambda p: p.add("print('It must.')", after="why"), 10, REVIEW, Kind.ANSWER_IN_OWN_CELL),
    "words above the prompt": (lambda p: p.add("It must.", after="q3_test", kind="markdown"), 10, REVIEW, Kind.ANSWER_IN_OWN_CELL),
    "words over the prompt": (lambda p: p.cells[-2].update(source="It must, surely.") or p, 10, REVIEW, Kind.ANSWER_IN_LOCKED_CELL),
    "words in a document": (lambda p: p.beside("Essay.PDF", b"%PDF"), 10, REVIEW, Kind.ANSWER_IN_DOCUMENT),
    "code as text": (lambda p: p.answer(q1=STUB).add(f"```python\n{RIGHT['q1']}\n```", after="q2_test", kind="markdown"),
                     5, REVIEW, Kind.ANSWER_IN_OWN_CELL),
    "helper below the test": (lambda p: p.answer(q1="def spread(n):\n    return gap(n)").add("gap = np.ptp", after="q1_test"),
                              5, REVIEW, Kind.DEFINED_LATE),
    "a path of their own": (lambda p: p.answer(q3="half = float(open('C:/me/half.txt').read())"), 8, REVIEW, Kind.SURROUNDINGS),
    "only imported": (lambda p: p.answer(q1=STUB).add("from numpy import ptp as spread", after="q2_test"), 10, REVIEW, Kind.NOT_WRITTEN),
    "only renamed": (lambda p: p.answer(q1="spread = np.ptp"), 10, REVIEW, Kind.NOT_WRITTEN),
    "function in a helper": (lambda p: p.beside("mine.py", "def spread(n):\n    return n[-1] - n[0]").answer(q1="from mine import *"),
                             10, GRADED, ""),
    "written emptied": (lambda p: p.answer(why=" \n"), 10, GRADED, ""),
}
# fmt: on


def hand_in_all(folder):
    config = f"{OUR_CONFIG}\nc.Grader.memory = 1024\nc.Grader.timeout = 1\nc.Grader.jobs = 4"
    sample = Sample(folder, config=config)
    for name, (change, *_) in CASES.items():
        sample.hand_in(name, change(sample.paper(**RIGHT)))
    sample.handed_in = digest_files(list_files(sample.folder / "submitted"))
    return sample


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    sample = hand_in_all(tmp_path_factory.mktemp("a course"))
    sample.results = sample.grade()
    return sample


@pytest.fixture(scope="module")
def autograded(tmp_path_factory):
    """The same class, through the `nbgrader autograde` command."""
    return by_nbgrader(hand_in_all(tmp_path_factory.mktemp("a course")))


def by_nbgrader(sample):
    command = [
        sys.executable,
        "-m",
        "nbgrader",
        "autograde",
        "ps1",
        f"--Grader.unconfined={not CONFINED}",
    ]
    subprocess.run(command, cwd=sample.folder, check=True)
    return sample.standings()


@pytest.mark.parametrize("name", CASES)
def test_nbgrader_autograde_gives_the_same(graded, autograded, name):
    assert autograded[name] == graded.results[name]


@pytest.mark.parametrize("name", CASES)
def test_fair_result(graded, name):
    _, score, status, words = CASES[name]
    standing = graded.results[name]
    assert (standing.score, standing.status) == (score, status), standing.notes
    kinds = [review.kind for review in standing.reviews]
    assert words in (kinds if status == REVIEW else " ".join(standing.notes))
    assert standing.final == (
        status in (GRADED, REPAIRED) and name not in ("written", "written below")
    )


def test_a_pip_line_costs_nothing(tmp_path):
    """Apart from CASES, whose one second for a cell is about what pip takes to start."""
    ours, stock = (Sample(tmp_path / name, config=OUR_CONFIG) for name in ("ours", "stock"))
    for sample in ours, stock:
        sample.hand_in("pip", scratch("%pip --version")(sample.paper(**RIGHT)))
    standing = ours.grade()["pip"]
    assert (standing.score, standing.status, standing.final) == (10, GRADED, True), standing.notes
    assert by_nbgrader(stock)["pip"] == standing


def test_a_review_names_the_questions_that_it_bears_on(graded):
    for name, questions in {
        "right then wrong": ("q1_test",),
        "typed into a test": ("q1_test",),
        "import typed into setup": ("q3_test",),
        "words in a document": ("why",),
    }.items():
        assert [review.questions for review in graded.results[name].reviews] == [questions]


def test_only_a_written_answer_with_words_needs_marking(graded):
    why = {
        name: scores(graded.results[name])["why"] for name in CASES if name.startswith("written")
    }
    assert why == {"written": None, "written below": None, "written emptied": 0}


def test_no_note_calls_a_cell_by_its_number(graded):
    notes = [note for standing in graded.results.values() for note in standing.notes]
    assert [note for note in notes if re.search(r"(?i)cell \d", note)] == []
    assert "own cell before q1 crashed" in graded.results["os._exit in scratch"].notes[0]


def test_submitted_is_not_changed(graded):
    assert digest_files(list_files(graded.folder / "submitted")) == graded.handed_in


def test_an_unreadable_submission_has_no_scores_in_the_gradebook(graded):
    with graded.course.gradebook() as gradebook:
        assert gradebook.find_student("truncated").submissions == []


def test_autograded_notebooks_are_valid(graded):
    for name, (_, score, *_) in CASES.items():
        if score is not None:
            notebook = graded.autograded(name)
            nbformat.validate(notebook)
            assert len({cell.id for cell in notebook.cells}) == len(notebook.cells)
    MetadataValidator().validate_nb(graded.autograded("right then wrong"))


def test_output_is_cut_short(graded):
    for name, most in {"endless printing": 300_000, "huge outputs": 21_000_000}.items():
        text = json.dumps(graded.autograded(name))
        assert len(text) < most
        assert "truncated" in text
