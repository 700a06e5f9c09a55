"""`feedback` in a course that nbgrader's own commands released and graded."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.auth import Authenticator
from nbgrader.exchange.default import ExchangeReleaseFeedback
from traitlets.config import Config

from course.killing import files_in, kills, needs_fork
from feedback import sample
from feedback.sample import leaks, page_of, text_of
from perceptron_course.cli import main
from perceptron_course.folder import Course
from perceptron_course.gradebook.database import connect

STUDENTS = sorted(sample.students(""))


def questions(course, student):
    assert main(["feedback"]) == 0
    return text_of(page_of(course, student), ".exercise")


def score(course, student):
    assert main(["feedback"]) == 0
    return text_of(page_of(course, student), ".score")[0]


def test_no_page_shows_a_secret(course):
    assert main(["feedback"]) == 0
    assert {s: leaks(page_of(course, s)) for s in STUDENTS} == {s: [] for s in STUDENTS}
    graded = course.autograded("averages", "printer") / "averages.ipynb"
    assert {"86421", "quokka", "axolotl"} <= set(leaks(graded))


def test_stock_feedback_shows_no_secret_with_this_courses_settings(course):
    page = page_of(course, "printer")
    assert sample.stock(course).generate_feedback("averages", "printer")["success"]
    assert {"86421", "quokka", "axolotl"} <= set(leaks(page))
    ours = Course(Path(__file__).parents[2]).config.GenerateFeedback
    course.config.GenerateFeedback.merge(ours)
    assert sample.stock(course).generate_feedback("averages", "printer")["success"]
    assert leaks(page) == []
    assert "A hidden test did not get the result" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("student", "question", "words"),
    [
        ("right", 0, "✓ Write mean 5 / 5"),
        ("printer", 0, "0 / 5 A hidden test did not get the result that it expects."),
        ("printer", 1, "stopped with ValueError. It had reached your line raise ValueError(seen)."),
        ("divider", 0, "ZeroDivisionError: division by zero. It had reached your line return sum"),
        ("divider", 1, "did not run to its end. The cell stopped with SyntaxError: expected ':'"),
        ("scripter", 0, "failed: the mean of 1 and 3 is 2."),
        ("blank", 0, "Not attempted"),
        ("blank", 2, "0 / 3 No answer was given."),
        ("right", 2, "? / 3 Waiting to be marked."),
    ],
)
def test_each_question_says_what_went_wrong(course, student, question, words):
    assert words in questions(course, student)[question]


def test_lost_points_link_to_the_section_that_teaches_it(course):
    assert main(["feedback", "averages"]) == 0
    page = page_of(course, "blank")
    assert [line[:16] for line in text_of(page, ".reread")] == [
        "Reread: The mean",
        "Reread: The spre",
        "Reread: The spre",
    ]
    assert text_of(page, '.reread a[href="#cell-3"]') == ["The spread"] * 2
    assert text_of(page, "#cell-3 h3") == ["The spread"]
    assert text_of(page_of(course, "right"), ".reread") == []


def test_a_score_is_provisional_until_marked_and_reviewed(course):
    assert score(course, "right").startswith("Provisional: this is not your final score 7 out of")
    with course.gradebook() as gradebook:
        sample.mark(gradebook, "right", "explain", 2.5)
    assert score(course, "right") == "9.5 out of 10"
    with course.gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook("averages", "averages", "right")
        notebook.flagged, notebook.late_submission_penalty = True, 1
        gradebook.db.commit()
    words = score(course, "right")
    assert "Provisional" in words and "8.5 out of 10 so far" in words and "penalty of 1" in words


@pytest.mark.parametrize(
    ("student", "score", "words"),
    [
        (
            "right",
            0,
            "✗ Write spread 0 / 2 The test gave 2 of 2. Your marker has changed that to 0.",
        ),
        (
            "printer",
            2,
            "✓ Write spread 2 / 2 The test gave 0 of 2. Your marker has changed that to 2.",
        ),
    ],
)
def test_an_overruled_test_says_that_the_marker_changed_it(course, student, score, words):
    with course.gradebook() as gradebook:
        sample.mark(gradebook, student, "spread_test", score)
    assert questions(course, student)[1].startswith(words)


def test_a_comment_on_code_is_shown_with_its_question(course):
    with course.gradebook() as gradebook:
        comment = gradebook.find_comment("spread", "averages", "averages", "divider")
        comment.manual_comment = "Mind the **colon**."
        gradebook.db.commit()
    assert questions(course, "divider")[1].endswith("Marker's commentMind the colon.")


def test_new_work_takes_the_old_page_away_until_it_is_graded(course, capsys):
    assert main(["feedback"]) == 0
    sample.hand_in(course, "divider", {"mean": sample.MEAN})
    assert main(["feedback"]) == 0
    assert not page_of(course, "divider").exists()
    assert not page_of(course, "absent").exists()
    assert "1 without a page until you run `perceptron-course grade" in capsys.readouterr().out


def test_a_damaged_graded_notebook_costs_only_its_own_page(course, capsys):
    (course.autograded("averages", "blank") / "averages.ipynb").write_text("{")
    assert main(["feedback"]) == 1
    assert "is not a readable notebook" in capsys.readouterr().err
    assert [s for s in STUDENTS if not page_of(course, s).exists()] == ["blank"]


@pytest.mark.parametrize("command", ["feedback", "report"])
def test_with_nothing_handed_in_it_says_what_to_do(course, capsys, command):
    shutil.rmtree("submitted")
    Path("gradebook.db").unlink()
    assert main([command]) == 1
    assert "nothing has been handed in" in capsys.readouterr().err


def test_pictures_come_only_from_beside_the_notebook(course):
    folder = course.autograded("averages", "right")
    shutil.copy(folder / "dot.png", course.root / "private.png")
    notebook = nbformat.read(folder / "averages.ipynb", 4)
    text = "![up](../../../private.png) ![text](timestamp.txt) ![pasted](attachment:a%20b.png)"
    pasted = {"a b.png": {"image/png": "AAAA"}}
    notebook.cells.append(nbformat.v4.new_markdown_cell(text, attachments=pasted))
    nbformat.write(notebook, folder / "averages.ipynb")
    assert main(["feedback"]) == 0
    embedded = [
        alt
        for alt in ("A dot", "up", "text", "pasted")
        if text_of(page_of(course, "right"), f'img[alt="{alt}"][src^="data:image/png"]')
    ]
    assert embedded == ["A dot", "pasted"]


def test_the_exchange_releases_the_pages(course, tmp_path):
    assert main(["feedback"]) == 0
    (tmp_path / "exchange" / "statistics").mkdir(parents=True)
    (tmp_path / "exchange").chmod(0o777)
    course.coursedir.assignment_id = "averages"
    config = Config({"Exchange": {"root": str(tmp_path / "exchange")}})
    ExchangeReleaseFeedback(course.coursedir, Authenticator(), config=config).start()
    released = (tmp_path / "exchange" / "statistics" / "feedback").glob("*.html")
    pages = {page_of(course, student).read_bytes() for student in STUDENTS}
    assert {path.read_bytes() for path in released} == pages


def test_work_from_moodle_goes_back_in_its_own_folders(course, tmp_path, capsys):
    zipped = course.root / "feedback" / "averages-moodle.zip"
    assert main(["feedback"]) == 0
    assert not zipped.exists()
    folder = "Ada Sample_4711_assignsubmission_file"
    with ZipFile(tmp_path / "download.zip", "w") as download:
        work = course.submitted("averages", "right") / "averages.ipynb"
        download.write(work, f"{folder}/averages.ipynb")
    assert main(["collect", "averages", str(tmp_path / "download.zip")]) == 0
    assert main(["feedback"]) == 0
    with ZipFile(zipped) as archive:
        assert archive.namelist() == [f"{folder}/feedback-averages.html"]
        assert archive.read(archive.namelist()[0]) == page_of(course, "right").read_bytes()
    assert main(["feedback"]) == 0
    assert "blank; divider" in capsys.readouterr().out


def test_a_question_that_only_the_gradebook_knows_is_listed(course):
    source = course.notebooks("averages")[0]
    notebook = nbformat.read(source, 4)
    del notebook.cells[5]
    nbformat.write(notebook, source)
    assert questions(course, "right")[-1] == "✓ spread_test 2 / 2"


def test_an_exercise_with_several_tests_says_which_part_failed(course):
    source = course.notebooks("averages")[0]
    notebook = nbformat.read(source, 4)
    del notebook.cells[7]  # the heading between a test and the written answer
    nbformat.write(notebook, source)
    words = questions(course, "blank")[1]
    assert "Write spread 0 / 5 Part 1: Not attempted" in words
    assert "Part 2: No answer was given." in words


def regrade(course, *cells):
    """Add cells to the lesson, and have nbgrader grade three students on it afresh."""
    notebook = sample.lesson()
    notebook.cells += cells
    nbformat.write(notebook, course.notebooks("averages")[0])
    for folder in "submitted", "autograded":
        shutil.rmtree(folder)
    Path("gradebook.db").unlink()
    with connect(course):
        pass
    assert sample.stock(course).generate_assignment("averages")["success"]
    for student in "right", "divider", "blank":
        sample.hand_in(course, student, sample.students("")[student])
    assert main(["grade", "--unconfined"]) == 0


def test_a_test_for_no_points_and_an_answer_with_no_test_are_told_truly(course):
    regrade(
        course,
        nbformat.v4.new_markdown_cell("### Warm up"),
        sample.cell(new_code_cell, "free", "assert mean([]) == 0", points=0),
        sample.cell(new_code_cell, "extra", "pass", answer=True),
    )
    with course.gradebook() as gradebook:
        comment = gradebook.find_comment("extra", "averages", "averages", "right")
        comment.manual_comment = "z = 2*3 + 1*10"
        gradebook.db.commit()
    *_, warm_up, extra = questions(course, "right")
    assert warm_up == "✓ Warm up 0 / 0" and extra == "• extra Marker's commentz = 2*3 + 1*10"
    assert questions(course, "divider")[-1].startswith("✗ Warm up 0 / 0 assert mean([]) == 0 stop")
    assert questions(course, "blank")[-1].startswith("✗ Warm up 0 / 0 Not attempted")
    assert main(["report"]) == 0
    assert text_of(Path("report.html"), ".question")[-1].endswith("33%")


def test_a_late_deduction_is_shown_with_the_score_on_both_pages(course):
    with course.gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook("averages", "averages", "right")
        notebook.late_submission_penalty = 1.5
        gradebook.db.commit()
    assert "earned 7. This score is after a late penalty of 1.5" in score(course, "right")
    assert main(["report"]) == 0
    assert "5.5 of 10, after 1.5 off for lateness" in text_of(Path("report.html"), ".late")[0]
    assert "median, after late deductions" in text_of(Path("report.html"), ".facts")[0]


@needs_fork
def test_a_killed_feedback_or_report_leaves_every_page_whole(course):
    def both():
        assert main(["feedback"]) == main(["report"]) == 0

    both()
    pages = files_in(Path("feedback"))
    for _ in kills(both, every=5):
        assert pages.items() <= files_in(Path("feedback")).items()
        assert Path("report.html").read_text("utf-8").endswith("</html>")
    assert files_in(Path("feedback")) == pages
