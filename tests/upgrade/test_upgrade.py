"""`upgrade`, on the courses that earlier releases made."""

import csv
import shutil
import sqlite3
from contextlib import chdir, closing
from datetime import datetime
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Base
from sqlalchemy import create_engine, select

import lessons
from course.killing import files_in, kills, needs_fork
from gradebook.server import URL, empty_database, needs_server
from notebook_checks.workspace import refresh
from perceptron_course.cli import main
from perceptron_course.collect.attempts import attempts
from perceptron_course.folder import Course
from perceptron_course.gradebook import schema
from perceptron_course.gradebook.database import connect
from perceptron_course.gradebook.rubrics import earned_parts
from perceptron_course.gradebook.standing import standings
from perceptron_course.gradebook.wordings import wordings
from perceptron_course.lms.record import LmsRecord
from perceptron_course.notebooks.cells import wording
from perceptron_course.release import score_check
from perceptron_course.reviews import Kind
from perceptron_course.upgrade.lessons import fingerprint
from upgrade import stored
from upgrade.stored import EDITED, HELPER, OWN, STOCK, source

FIRST = "0.1.0"


@pytest.fixture(scope="module", params=stored.VERSIONS)
def old(request, tmp_path_factory):
    return stored.unpack(request.param, tmp_path_factory.mktemp("old") / request.param)


def copy(course, folder, keep=(STOCK, EDITED)):
    """A copy of a course with only some of the shipped lessons, as each takes a while to prove."""
    others = shutil.ignore_patterns(*set(lessons.NAMES) - set(keep))
    return shutil.copytree(course, folder, ignore=others)


@pytest.fixture(scope="module")
def upgraded(old, tmp_path_factory):
    with chdir(copy(old, tmp_path_factory.mktemp("new") / "my course")):
        assert main(["upgrade"]) == 0
        return Path.cwd()


@pytest.fixture
def enter(tmp_path, monkeypatch):
    def enter(course, **options):
        monkeypatch.chdir(copy(course, tmp_path / "course", **options))
        return Path.cwd()

    return enter


@pytest.fixture
def unproved(monkeypatch):
    monkeypatch.setattr(score_check, "problems", lambda *_, **__: [])


def marks(folder):
    with closing(sqlite3.connect(folder / "gradebook.db")) as db:
        grades = "SELECT id, auto_score, manual_score FROM grade"
        return {*db.execute(grades), *db.execute("SELECT id, manual_comment FROM comment")}


def exported(path=None):
    """The columns that every release has had. Without a `path`, the grades as they are now."""
    if path is None:
        path = "now.csv"
        assert main(["export", STOCK, OWN, "-o", path]) == 0
    kept = "student", "name", "lms_id", "assignment", "score", "points", "status", "late"
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [[row[key] for key in kept] for row in csv.DictReader(file)]


def by_student(lesson):
    return {one.student: one for one in standings(Course(), lesson)}


def assert_backup_is(old, folder):
    [backup] = folder.glob("backups/*")
    saved, before, now = files_in(backup), files_in(old), files_in(folder)
    assert marks(backup) == marks(old)
    assert saved.pop("gradebook.db") and saved.pop("how-to-go-back.txt")
    assert saved.items() <= before.items()
    had = {
        name for name in before if not set(Path(name).parts) & {*lessons.NAMES} - {STOCK, EDITED}
    }
    changed = {name for name in had if now.get(name) != before[name]} - {"gradebook.db"}
    assert "collected/register.json" in changed and changed <= saved.keys()


@pytest.mark.parametrize("command", ["grade", "release", "handout", "feedback", "report", "status"])
def test_other_commands_say_to_upgrade(old, enter, capsys, command):
    enter(old)
    assert main([command]) == 1
    assert "`perceptron-course upgrade`" in capsys.readouterr().err


def test_lessons_work_and_marks_stay_and_the_backup_is_the_old_course(old, upgraded):
    for name in STOCK, EDITED, OWN:
        assert (
            files_in(old / "source" / name).items() <= files_in(upgraded / "source" / name).items()
        )
    assert files_in(upgraded / "submitted") == files_in(old / "submitted")
    assert marks(upgraded) == marks(old)
    assert_backup_is(old, upgraded)
    settings = Course(upgraded).config
    assert (settings.Grader.timeout, settings.ClearSolutions.text_stub) == (45, "WRITE HERE")


def test_it_exports_what_the_earlier_release_did_with_no_regrade(old, upgraded, enter):
    enter(upgraded)
    assert exported() == exported(old / "exported.csv")
    [held] = by_student(STOCK)["held"].reviews
    assert held.kind is Kind.STORED_SENTENCE
    assert "other.ipynb holds other answers" in held.details["sentence"]
    assert main(["feedback"]) == main(["report"]) == 0
    assert "See me." in Path(f"feedback/slip/{STOCK}/{STOCK}.html").read_text("utf-8")


def test_a_regrade_reopens_no_review_and_loses_no_mark(upgraded, enter):
    enter(upgraded)
    before = by_student(STOCK)
    assert main(["grade", STOCK, OWN, "--unconfined", "--force"]) == 0
    after = by_student(STOCK)
    assert [s for s, one in after.items() if one.status == "needs review"] == ["held"]
    assert after["right"].score == before["right"].score
    for student in "slip", "settled":
        assert after[student].final and after[student].score >= before[student].score
        assert after[student].comments == before[student].comments
    assert main(["handout"]) == 0


def test_who_is_who_and_every_attempt_are_remembered(upgraded, enter, capsys):
    enter(upgraded)
    ids = LmsRecord(Course()).students["right"].ids
    assert (ids["canvas"], ids["login"], ids["sis"]) == ("11", "right", "S11")
    assert [one.counts for one in attempts(Course(), STOCK, "right")] == [False, True]
    before = files_in(Path("submitted"))
    assert main(["collect", STOCK, "downloads/first.zip"]) == 0
    assert "6 unchanged, 1 older" in capsys.readouterr().out
    assert files_in(Path("submitted")) == before


def test_the_marks_on_a_removed_question_return_with_it(upgraded, enter):
    stored.edit(enter(upgraded), OWN, lambda cells: cells.append(stored.aside()))
    assert main(["grade", OWN, "--unconfined"]) == 0
    assert by_student(OWN)["right"].marks[-1].score == 1.5


def test_what_only_one_release_kept(old, upgraded, enter):
    enter(upgraded)
    if old.name == FIRST:  # its exercises were in the library, and students must not get them
        own = files_in(Path("source", OWN))
        assert own.keys() == {f"{OWN}.ipynb", "exercises.py", "exercises_2.py", "exercises_3.py"}
        assert Path("release", OWN, "exercises.py").read_text() == HELPER
        assert not any(b"EXERCISES" in data for data in files_in(Path("release")).values())
        return
    assert by_student(OWN)["absent"].due == datetime(2027, 1, 5, 9)
    assert wording("The first wording.") in wordings(Course(), OWN, OWN)
    first, *others = earned_parts(Course(), STOCK)["right", STOCK, "why_eta"]
    assert first.share == 1 and not any(part.share for part in others)
    assert main(["grade", STOCK, "--unconfined"]) == 0
    assert main(["mark", STOCK, "--from", "downloads/marks.csv"]) == 0, "a sheet that was out"


def test_every_old_lesson_is_proved_by_this_release(old, enter):
    """A release is replaced only if the old solutions earn full marks, and the old blanks none."""
    enter(old, keep=lessons.NAMES)
    assert main(["upgrade"]) == main(["release", "--check"]) == 0
    assert len(Course().assignments()) >= 8


def test_a_notebook_is_given_the_exercises_that_moved_to_another_lesson(enter, tmp_path):
    """As in a clone that is a course: a pull brings exercises.py, and an edited notebook stays."""
    lesson = "08_loss_and_layers"
    folder = enter(stored.unpack("0.2.0", tmp_path / "old"), keep=(STOCK, EDITED, lesson))
    shutil.copy(lessons.ROOT / "source" / lesson / "exercises.py", folder / "source" / lesson)
    assert main(["upgrade"]) == 0  # which proves the lesson
    assert "def backpropagate" in (folder / "source" / lesson / "exercises_2.py").read_text("utf-8")


def test_a_gradebook_that_went_beside_its_folder_is_fetched(old, tmp_path, monkeypatch, unproved):
    monkeypatch.chdir(copy(old, tmp_path / "Can machines learn? 2027"))
    Path("gradebook.db").rename(tmp_path / "Can machines learn")
    assert main(["upgrade"]) == 0
    assert exported() == exported(old / "exported.csv")
    assert Course().config.CourseDirectory.get("db_url", "%3F").count("%3F") == 1


@needs_server
def test_a_gradebook_on_a_database_server(old, enter, unproved):
    enter(old)
    with empty_database() as server:
        with server.begin() as db, create_engine("sqlite:///gradebook.db").connect() as file:
            Base.metadata.create_all(db)
            for table in Base.metadata.sorted_tables:
                for rows in file.execute(select(table)).mappings().partitions(1000):
                    db.execute(table.insert(), [*map(dict, rows)])
        Path("gradebook.db").unlink()
        with Path("nbgrader_config.py").open("a") as config:
            config.write(f"\nc.CourseDirectory.db_url = {URL!r}\n")
        assert main(["upgrade"]) == 0
        assert exported() == exported(old / "exported.csv")
        assert main(["collect", STOCK, "downloads/first.zip"]) == main(["feedback"]) == 0
        assert not Path("gradebook.db").exists()


def test_a_second_run_has_nothing_to_do(upgraded, enter, capsys):
    before = files_in(folder := enter(upgraded))
    assert main(["upgrade"]) == 0
    assert "Nothing to do" in capsys.readouterr().out
    assert files_in(folder) == before


def test_a_damaged_record_is_named_and_nothing_is_carried(old, enter, capsys):
    (enter(old) / "collected/register.json").write_text("{")
    assert main(["upgrade"]) == 1
    assert "register.json is damaged" in capsys.readouterr().err
    assert Path("gradebook.db.removed.jsonl").exists()
    with connect(Course(upgrading=True)) as db:
        assert not db.execute(select(schema.GRADINGS)).all()


def test_newer_lessons_replace_whole_lessons_that_were_not_edited(old, enter, unproved, capsys):
    later = "05_limits", "08_loss_and_layers"
    folder = enter(old, keep=(STOCK, EDITED, *later))
    run = nbformat.read(source(folder, later[0]), 4)  # running and saving it is no edit
    next(cell for cell in run.cells if cell.cell_type == "code").execution_count = 1
    nbformat.write(run, source(folder, later[0]))
    if old.name != FIRST:
        (folder / "submitted/right" / later[1]).mkdir()

    assert main(["upgrade", "--newer-lessons"]) == 0
    said, had = capsys.readouterr().out, set(Course().assignments())
    assert f"{EDITED}.ipynb, which you edited" in said
    assert source(folder, EDITED).read_bytes() == source(old, EDITED).read_bytes()
    assert source(folder, STOCK).read_bytes() == source(old, STOCK).read_bytes()
    for name in f"{later[0]}.ipynb", "exercises.py":
        path = Path("source", later[0], name)
        assert fingerprint(path) == fingerprint(lessons.ROOT / path)
    added = had - {STOCK, EDITED, OWN, *later[: 1 if old.name == FIRST else 2]}
    if old.name == FIRST:
        assert added == {name for name in lessons.NAMES if name >= "07"}
    else:
        assert f"Kept {later[1]}, as work on it" in said and "Left out 10_" in said
        assert not added, "the lessons that were removed stay away"
    assert main(["release", "--check"]) == 0


def test_a_student_on_the_old_handout_keeps_their_work(upgraded, old, tmp_path):
    work = shutil.copytree(old / "my-work", tmp_path / "my-work")
    path = work / STOCK / f"{STOCK}.ipynb"
    path.write_text(path.read_text("utf-8").replace("raise NotImplementedError()", "mine"), "utf-8")
    refresh(upgraded / "release", work, "2027.1")
    mine, new = (
        nbformat.read(f / STOCK / path.name, 4).cells for f in (work, upgraded / "release")
    )
    assert [cell.source for cell in mine] == [
        cell.source.replace("raise NotImplementedError()", "mine") for cell in new
    ]


def test_a_half_edited_lesson_is_named_and_holds_back_no_other(old, enter, unproved, capsys):
    path = source(enter(old), EDITED)
    path.write_text(path.read_text("utf-8").replace("BEGIN HIDDEN", "BEGIN HIDEN"), "utf-8")
    assert main(["upgrade"]) == 1
    assert f"{EDITED} could not be released again" in capsys.readouterr().err
    assert files_in(Path("release", EDITED)) == files_in(old / "release" / EDITED)
    assert main(["handout", STOCK, OWN]) == 0


@needs_fork
def test_it_can_be_killed_and_run_again(old, enter, unproved):
    folder = enter(old)
    for _ in kills(lambda: main(["upgrade"]), every=3):
        if not Path("backups").exists():
            assert main(["handout"]) == 1
    assert marks(folder) == marks(old)
    assert_backup_is(old, folder)
    assert exported() == exported(old / "exported.csv")
