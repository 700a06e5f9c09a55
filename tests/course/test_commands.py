import csv
import json
import os
import subprocess
import sys
from importlib.metadata import version
from random import Random

import pytest

import lessons
from notebook_checks.lesson import Lesson
from perceptron_course import cli, simulation
from perceptron_course.folder import Course
from perceptron_course.notebooks.layout import read_lesson
from perceptron_course.notebooks.master import load_masters


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_explains_itself(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([command, "--help"])
    assert len(capsys.readouterr().out.split()) > 30


def test_init_says_its_version_registers_the_lessons_and_never_overwrites(made_by_init, capsys):
    assert version("perceptron-course") in (made_by_init / "README.md").read_text()
    with Course(made_by_init).gradebook() as gradebook:
        assert sorted(assignment.name for assignment in gradebook.assignments) == lessons.NAMES
    assert cli.main(["init", str(made_by_init)]) == 1
    assert "already in use" in capsys.readouterr().err


def test_a_wrong_folder_assignment_or_option_is_explained(folder, monkeypatch, capsys):
    assert cli.main(["release", "lesson9"]) == 1
    assert "This course has: 00_start_here" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        cli.main(["release", "--fast"])
    monkeypatch.chdir(folder.parent)
    assert cli.main(["release"]) == 1
    assert "perceptron-course init" in capsys.readouterr().err


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_had_enough_is_no_error(made_by_init, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "perceptron_course", "status"],
        cwd=made_by_init,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_questions_under_one_heading_have_titles_of_their_own(made_by_init):
    [layout] = read_lesson(Course(made_by_init), "04_training")
    titles = [question.title for question in layout.questions]
    assert "Exercise: another trace (`trace_2_check`)" in titles
    assert len(set(titles)) == len(titles)


SLIPS = {
    name: slips
    for lesson in lessons.NAMES
    for name, slips in Lesson.at(lessons.ROOT / "source" / lesson).simulated.items()
}


@pytest.mark.parametrize("name", SLIPS)
def test_each_simulated_slip_fails_its_check(name):
    for right, wrong in SLIPS[name]:
        verdict = lessons.failure(name, lessons.solution(name).replace(right, wrong, 1))
        assert verdict and verdict.status == "wrong", wrong


def test_simulated_students_differ(made_by_init):
    [master] = load_masters(Course(made_by_init), "04_training")
    assert len({json.dumps(simulation.submission(master, Random(n))) for n in range(20)}) == 20


def test_the_demo_goes_from_release_to_the_upload(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "perceptron-demo").mkdir()
    assert cli.main(["demo"]) == 0
    made, said = tmp_path / "perceptron-demo-2", capsys.readouterr().out
    assert (made / "report.html").as_uri() in said
    assert said.splitlines()[-1].strip() == "perceptron-course open"
    assert all(word in said for word in ("repaired", "needs review", "unreadable", "absent"))
    assert "Is the bias ever updated?" in (made / "report.html").read_text("utf-8")
    with (made / "upload.csv").open(encoding="utf-8-sig") as upload:
        grades = [row[-1] for row in csv.reader(upload)][2:]
    assert 8 <= len(grades) < 20
    assert "" not in grades
    assert len(set(grades)) > 5
    pages = "".join(page.read_text("utf-8") for page in made.glob("feedback/*/*/*.html"))
    assert '<ul class="parts">' in pages and "Simulated marker: say more." in pages
