"""Feedback on its way back, in the zip that each LMS takes."""

import io
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbgrader.auth import Authenticator
from nbgrader.exchange.default import ExchangeReleaseFeedback
from traitlets.config import Config

from lms.classroom import (
    HIDDEN_TEST,
    ONE,
    TEAM_DOWNLOAD,
    answered,
    mark,
    moodle,
    save,
    team_worksheet,
    zipped,
)
from perceptron_course.feedback.page import PageMaker
from perceptron_course.lms.attachments import as_notebook
from perceptron_course.pages.markup import markdown


@pytest.fixture
def back(course, run, monkeypatch):
    """Collect and mark these files. Gives what is said as pages that name their student go back."""

    def back(files, *options, scores=None):
        run("collect", ONE, save("d.zip", zipped(files)), *options)
        for student in (path.parts[1] for path in Path("submitted").glob(f"*/{ONE}")):
            mark(ONE, student, test=(scores or {}).get(student, 6))
        return run("feedback", ONE)

    def page(_, standing):
        return {ONE: f"<html><body><pre>For\n\n{standing.student}</pre></body></html>"}

    monkeypatch.setattr(PageMaker, "pages", page)
    return back


def contents(lms):
    with ZipFile(f"feedback/{ONE}-{lms}.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def shown(data):
    notebook = nbformat.reads(data.decode(), 4)
    nbformat.validate(notebook)
    return BeautifulSoup("".join(cell.source for cell in notebook.cells), "html.parser").text


def test_canvas_gets_a_file_of_the_students_own_type_under_their_two_ids(back):
    said = back(
        {
            "ann_11_901_w.ipynb": "",
            "ann_11_902_helper.py": "",
            "bo_LATE_12_903_w.zip": zipped({"w.ipynb": ""}),
            "mon_1_13_904_link.ipynb": "",
            "anon_x7Kq2_905_w.ipynb": "",
            "cy_15_906_w.pdf": "",
            "di_16_907_w.ipynb.json": "",
            "ed_17_908_w.txt": "",
        }
    )
    files = contents("canvas")
    assert shown(files.pop("ann_11_901_feedback.ipynb")) == "For\n\nann_11"
    assert shown(files.pop("mon1_13_904_feedback.ipynb")) == "For\n\nmon_1_13"
    assert shown(files.pop("anon_x7Kq2_905_feedback.ipynb")) == "For\n\nstudent_x7Kq2"
    assert b"bo_12" in ZipFile(io.BytesIO(files.pop("bo_12_903_feedback.zip"))).read(
        f"feedback-{ONE}.html"
    )
    assert shown(files.pop("di_16_907_feedback.json")) == "For\n\ndi_16"
    assert shown(files.pop("ed_17_908_feedback.txt")) == "For\n\ned_17"
    assert not files
    assert "Re-Upload Submissions" in said
    assert "to which Canvas can attach it" in said
    assert "collect the same download again (1): cy_15" in said


def test_canvas_feedback_goes_on_the_latest_upload_even_of_the_same_file(run, back):
    for attachment in 901, 950:
        run("collect", ONE, save("d.zip", zipped({f"ann_11_{attachment}_w.ipynb": "same"})))
    back({"ann_11_901_w.ipynb": "same"})
    assert list(contents("canvas")) == ["ann_11_950_feedback.ipynb"]


def test_a_moodle_group_gets_one_page_in_the_groups_folder_after_the_grades(back):
    said = back(TEAM_DOWNLOAD, "--roster", save("s.csv", team_worksheet()))
    assert list(contents("moodle")) == [f"Team A_13_assignsubmission_file/feedback-{ONE}.html"]
    assert "the grades first" in said


def test_one_members_own_mark_is_not_shown_to_the_group(back):
    said = back(TEAM_DOWNLOAD, "--roster", save("s.csv", team_worksheet()), scores={"ann": 1})
    assert "different marks or comments (2): ann; bo" in said
    assert not list(Path("feedback").glob("*.zip"))


def test_work_from_elsewhere_goes_to_moodle_by_the_worksheets_id_unless_ids_are_groups(run, back):
    run(
        "collect",
        ONE,
        save("d.zip", zipped(TEAM_DOWNLOAD)),
        "--roster",
        save("s.csv", team_worksheet()),
    )
    assert "download again (1): cy" in back({"cy/w.ipynb": ""})
    assert len(contents("moodle")) == 1


def test_each_system_has_its_own_zip_and_the_rest_are_listed(run, back):
    attempt = "12-555 - Bo - Jan 4, 2027 1015 AM"
    for name in moodle("Ann", 7), f"{attempt}/w.ipynb":
        run("collect", ONE, save("d.zip", zipped({name: ""})))
    assert "another way (1): cy" in back({"cy/w.ipynb": ""})
    assert b"ann" in contents("moodle")[f"Ann_7_assignsubmission_file/feedback-{ONE}.html"]
    assert b"bo" in contents("brightspace")[f"{attempt}/feedback-{ONE}.html"]


def test_one_hand_collected_student_does_not_stop_the_exchange(course, back, tmp_path):
    for student in "ann", "cy":
        with course.gradebook() as gradebook:
            gradebook.add_student(student)
        save(f"submitted/{student}/{ONE}/submission_secret.txt", f"secret of {student}")
        save(f"submitted/{student}/{ONE}/timestamp.txt", "2027-01-04 10:15:00.000000 UTC")
    assert "cannot fetch from it (1): bo" in back({"bo/w.ipynb": ""})
    (tmp_path / "exchange").mkdir()
    course.coursedir.assignment_id = ONE
    config = Config({"Exchange": {"root": str(tmp_path / "exchange")}})
    ExchangeReleaseFeedback(course.coursedir, Authenticator(), config=config).start()
    assert len(list(tmp_path.glob("exchange/sums/feedback/*.html"))) == 3


def test_a_formula_keeps_its_meaning_in_the_notebook(tmp_path):
    body = markdown(r"$\frac{1}{2} w_1^2 < \sqrt{x + 1}$")
    page = save(tmp_path / "page.html", f"<body>{body}</body>")
    [cell] = nbformat.reads(as_notebook([page]).decode(), 4).cells
    assert "(1)/(2)w<sub>1</sub><sup>2</sup>&lt;√(x+1)" in cell.source


def test_canvass_notebook_says_just_what_the_page_says(course, run):
    work = answered(course.release(ONE) / f"{ONE}.ipynb", "print(number); return 2 * abs(number)")
    run("collect", ONE, save("d.zip", zipped({"ann_11_901_w.ipynb": work})))
    run("grade", ONE, "--unconfined")
    run("feedback", ONE)
    page = course.feedback(ONE, "ann_11") / f"{ONE}.html"
    [data] = contents("canvas").values()
    assert shown(data).split() == BeautifulSoup(page.read_bytes(), "html.parser").body.text.split()
    assert "abs(number)" in shown(data)
    assert "4321" in HIDDEN_TEST
    assert b"4321" not in data
