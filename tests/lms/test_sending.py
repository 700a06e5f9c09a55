"""The files to upload hold what the term's record says, and after the first time only changes."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from course.killing import files_in
from feedback.sample import text_of
from lms.classroom import CANVAS, ONE, answered, grades, make_course, save, table, zipped
from perceptron_course.cli import main
from perceptron_course.collect import collect
from perceptron_course.export.hand_back import hand_back
from perceptron_course.feedback import student_pages
from perceptron_course.folder import Course
from perceptron_course.gradebook import adjusting
from perceptron_course.gradebook.database import transaction
from perceptron_course.gradebook.dates import set_dates
from perceptron_course.gradebook.schema import SHEETS
from perceptron_course.gradebook.settings import save_settings
from perceptron_course.gradebook.standing import standings
from perceptron_course.lms.sent import record_sent, unsent


@pytest.fixture(scope="module")
def released_course(tmp_path_factory):
    """Graded: Ann has 6 of 10, the other Ann 0, José an answer to mark, and Abe is absent."""
    course = make_course(folder := tmp_path_factory.mktemp("graded"))
    released = course.release(ONE) / f"{ONE}.ipynb"
    work = {
        "sampleann_11_901_w.ipynb": answered(released),
        "sampleann_12_902_w.ipynb.json": answered(released, "return 0"),
        "núñezjosé_13_903_w.ipynb": answered(released, prose="Twice."),
    }
    download, sheet = save(folder / "d.zip", zipped(work)), save(folder / "s.csv", CANVAS)
    collect(course, ONE, download, roster=sheet)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(["grade", ONE, "--unconfined"]) == 0
    return course


def offered(course, **options):
    """The grades by id and the ids in the feedback zip, which are then recorded as sent."""
    back = hand_back(course, ONE, **options)
    files = {upload.kind: upload.path for upload in back.uploads if upload.lms == "Canvas"}
    assert all(upload.steps for upload in back.uploads)
    record_sent(course, ONE, back.sent)
    return grades(files["grades"]) if "grades" in files else {}, in_zip(files.get("feedback"))


def in_zip(path):
    return sorted(name.split("_")[1] for name in ZipFile(path).namelist()) if path else []


def page(course, student):
    return Path(save("page.html", student_pages(course, ONE, student)[ONE]))


def test_only_what_is_final_and_has_changed_is_offered(course):
    assert offered(course) == ({"11": "12", "12": "0"}, ["11", "12"])
    assert hand_back(course, ONE).uploads == []
    assert unsent(course, ONE, standings(course, ONE)) == ([], [])
    adjusting.override(course, ONE, "asample2", "double_test", 3, "regrade request")
    assert offered(course) == ({"12": "6"}, ["12"])
    assert offered(course, everything=True) == ({"11": "12", "12": "6"}, ["11", "12"])


def test_a_change_between_the_download_and_the_upload_stays_unsent(course):
    back = hand_back(course, ONE)
    adjusting.override(course, ONE, "asample", None, 9, "appeal")
    record_sent(course, ONE, back.sent)
    assert unsent(course, ONE, standings(course, ONE)) == (["asample"], ["asample"])


def test_the_terminal_sends_everything_unless_asked_for_changes(course, run):
    export = "export", "--into", "s.csv", "-o", "out.csv"
    run(*export)
    run("feedback")
    assert in_zip(zip_file := f"feedback/{ONE}-canvas.zip") == ["11", "12", "13"]
    adjusting.override(course, ONE, "asample", "why", 1, "appeal")
    assert "2 unchanged" in run("feedback", "--changed")
    run(*export, "--changed")
    assert (grades(), in_zip(zip_file)) == ({"11": "14"}, ["11"])
    adjusting.override(course, ONE, "asample", "why", 0.5, "second thoughts")
    assert "2 unchanged" in run("feedback")
    run(*export)
    assert (len(grades()), len(in_zip(zip_file))) == (2, 3)


def test_a_copy_of_the_grades_is_not_taken_for_their_upload(course, run):
    run("export", "-o", "copy.csv")
    assert unsent(course, ONE, standings(course, ONE)).grades == ["asample", "asample2"]


def test_a_column_that_is_not_obvious_is_asked_for_once(course):
    sheet = Path(save("s.csv", CANVAS.replace("Doubling", "Week one")))
    collect(course, ONE, None, roster=sheet)
    assert hand_back(course, ONE).columns == ["Week one (501)", "Lab 2: Halving (502)"]
    hand_back(course, ONE, column="Week one (501)")
    collect(course, ONE, None, roster=sheet)
    assert offered(course)[0] == {"11": "12", "12": "0"}


def test_without_a_sheet_the_grades_come_as_a_plain_table(course):
    with transaction(course) as db:
        db.execute(SHEETS.delete())
    plain, _ = hand_back(course, ONE).uploads
    assert [row[5] for row in table(plain.path)] == ["score", "6", "0"]


def test_absent_work_is_0_only_by_the_setting_and_never_for_the_excused_or_withdrawn(course, run):
    set_dates(course, ONE, due="2020-01-01")
    assert "14" not in offered(course)[0]
    save_settings(course, absent_is_zero=True)
    assert offered(course) == ({"14": "0"}, [])
    run(
        "export",
        "--into",
        save("s.csv", CANVAS.replace("absent,Mon,", "absent,Mon,15")),
        "-o",
        "out.csv",
    )
    assert "14" not in grades(), "a grade that was entered in the LMS stays"
    adjusting.excuse(course, ONE, "aabsent")
    adjusting.withdraw(course, "asample2")
    assert offered(course, everything=True) == ({"11": "12"}, ["11"])
    run("export", ONE, "-o", "out.csv")
    assert {row[0]: (row[5], row[7]) for row in table("out.csv")[1:]} == {
        "aabsent": ("", "excused"),
        "asample": ("6", "repaired"),
        "jnunez": ("", "needs marking"),
    }
    run("export", "--table", "-o", "out.csv")
    assert table("out.csv")[1][-1] == f"{ONE} excused, without excused work the total is out of 0"
    run("report")
    assert text_of(Path("report.html"), ".facts")[0].startswith("2 of 2 handed in")
    assert "asample2" not in Path("report.html").read_text("utf-8")


def test_a_dropped_question_leaves_every_total(course, run):
    adjusting.drop(course, ONE, "why")
    assert offered(course)[0] == {"11": "20", "12": "0", "13": "20"}
    assert text_of(page(course, "jnunez"), ".score") == ["6 out of 6"]
    assert "dropped for the whole class" in text_of(page(course, "jnunez"), ".exercise")[1]
    run("report")
    assert "100% median" in text_of(Path("report.html"), ".facts")[0]


def test_a_score_set_by_hand_says_so_without_the_reason(course):
    adjusting.override(course, ONE, "jnunez", None, 8, "a private matter")
    assert offered(course)[0]["13"] == "16"
    [words] = text_of(page(course, "jnunez"))
    assert "8 out of 10 Your instructor has set this score" in words and "private" not in words


def test_the_gradebook_the_source_and_the_work_are_the_whole_course(course, run, monkeypatch):
    def sent():
        uploads = hand_back(Course(), ONE, everything=True).uploads
        pages = {n: data for n, data in files_in(Path("feedback")).items() if n.endswith(".html")}
        return uploads[0].path.read_bytes(), in_zip(uploads[1].path), pages

    adjusting.override(course, ONE, "jnunez", "why", 2, "marked on paper")
    before, kept = (
        sent(),
        {"gradebook.db", "numbers.seed", "nbgrader_config.py", "source", "submitted"},
    )
    others = {path.name for path in course.root.iterdir()} - kept
    monkeypatch.chdir(
        shutil.copytree(
            course.root, course.root.with_name("copy"), ignore=shutil.ignore_patterns(*others)
        )
    )
    assert "to make them again" in run("feedback", status=1)
    assert hand_back(Course(), ONE).uploads[0].path.read_bytes() == before[0]
    run("grade", ONE, "--unconfined")
    assert sent() == before
