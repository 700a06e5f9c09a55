"""The page in a real browser, used as a lecturer uses it."""

import csv
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from random import Random
from urllib.parse import urlsplit
from zipfile import ZipFile

from playwright.sync_api import expect

from course_page.setting import MARKUP, PATIENCE, Lecturer
from grading.sample import RIGHT, WRONG, needs_confinement
from perceptron_course import init, simulation
from perceptron_course.course_page import views
from perceptron_course.export.hand_back import hand_back
from perceptron_course.folder import Course
from perceptron_course.gradebook.adjusting import excuse, override
from perceptron_course.gradebook.dates import lesson_dates, set_dates
from perceptron_course.gradebook.settings import read_settings
from perceptron_course.gradebook.standing import standings
from perceptron_course.lms.sent import record_sent
from perceptron_course.notebooks.master import load_masters
from perceptron_course.term.history import changes, undo
from perceptron_course.term.setting import change_settings


def scores_in(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["SIS Login ID"] and row["ps1 (500)"]]
    return {row["SIS Login ID"]: float(row["ps1 (500)"]) for row in rows}


def test_an_empty_folder_becomes_a_course_with_dates_by_mouse_alone(lecturer, tmp_path):
    lecturer.open().audit().click("Make the course").sees("Before the term begins").audit()
    lecturer.page.select_option("[name=lms]", "Canvas")
    lecturer.sees("Canvas's own gradebook").page.select_option("[name=lms]", "Moodle")
    assert "own gradebook" not in lecturer.page.inner_text("main")
    lecturer.page.check("[name=absent_is_zero]")
    lecturer.click("Save").sees("Next step").audit()
    lecturer.click("Set dates", "Fill the empty ones").audit().submit().sees("17:00")
    course = Course(tmp_path / "course")
    settings = read_settings(course)
    assert (settings.timezone, settings.lms, settings.absent_is_zero) == ("Asia/Tokyo", "Moodle", 1)
    first, second, *_ = lesson_dates(course).values()
    assert (first.is_open, second.is_open) == (True, False)
    assert (first.due.hour, (second.due - first.due).days) == (8, 7)

    lecturer.click("Change dates")
    for field in lecturer.page.locator("dialog input").all():
        field.fill("")
    lecturer.page.locator("dialog input").nth(3).fill("2021-03-12T12:00")
    lecturer.click("Fill the empty ones").submit()
    due = [dates.due for dates in lesson_dates(course).values()]
    assert due[:3] == [datetime(2021, 3, day, 3) for day in (5, 12, 19)]


@needs_confinement
def test_a_week_takes_few_clicks_and_later_only_changes_are_offered(due, lecturer, tmp_path):
    lecturer.open().sees("8 Jan 2020, 17:00").click("Collect").sees("How to get them from Canvas")
    lecturer.drop(due.download(tmp_path / "work.zip"), due.sheet(tmp_path / "grades.csv"))
    lecturer.sees("Graded 3 submissions").sees("3 submissions to mark").audit().click("Mark")
    lecturer.sees("Because of", "#answer")
    for student in "ada", "bob", "cy":
        due.mark(student, "why", 4)
    lecturer.open().click("Hand back").sees("I have uploaded these").audit()
    grades = lecturer.save("the grades", tmp_path)
    feedback = lecturer.save("the feedback", tmp_path)
    lecturer.click("I have uploaded these").sees("has been sent")
    assert lecturer.page.evaluate("document.activeElement.closest('.stages') !== null")
    with lecturer.page.expect_popup() as report:
        lecturer.click("Report")
    assert "ps1" in report.value.inner_text("main")
    assert lecturer.clicks <= 9  # Publish is the tenth
    assert scores_in(grades) == {"ada": 6, "bob": 4, "cy": 6}
    assert len(ZipFile(feedback).namelist()) == 3

    override(due.course, "ps1", "bob", "q3_test", 1, "appeal")
    lecturer.sees("1 student with").click("Make the files").sees("for 1 student")
    assert scores_in(lecturer.save("the grades", tmp_path)) == {"bob": 5}
    assert len(ZipFile(lecturer.save("the feedback", tmp_path)).namelist()) == 1
    override(due.course, "ps1", "ada", "q3_test", 1, "appeal")
    lecturer.sees("changed since these files were made")
    lecturer.click("I have uploaded these").sees("1 student with")


def test_an_excuse_after_the_upload_has_to_be_handed_back_too(graded, lecturer):
    for student in "ada", "bob", "cy":
        graded.mark(student, "why", 4)
    override(graded.course, "ps1", "dee", None, 3, "on paper")
    record_sent(graded.course, "ps1", hand_back(graded.course, "ps1").sent)
    lecturer.open("#/lesson/ps1").sees("has been sent")
    undo(graded.course, changes(graded.course)[0].id)
    excuse(graded.course, "ps1", "bob")
    lecturer.sees("2 students with").click("Make the files").sees("(bob): excuse them")
    lecturer.sees("(dee): take their grade").audit().click("I have done all").sees("has been sent")
    undo(graded.course, changes(graded.course)[0].id)
    lecturer.sees("1 student with")


def test_a_student_is_found_and_changed_and_each_change_is_undone(graded, lecturer):
    lecturer.open("#/students").audit().page.keyboard.type("byron")
    lecturer.sees("1 student").click("Bob").sees("Open a lesson").audit().click("ps1")
    lecturer.sees("Attempts").audit().click("Extend").audit().submit(when="2020-01-10T09:00")
    lecturer.sees("10 Jan 2020, 09:00")
    lecturer.click("Override: Question q3", "Regrade request").submit(score="1.5").sees("1.5 of 6")
    bob = graded.standings()["bob"]
    assert (bob.due, bob.score) == (datetime(2020, 1, 10, 8), 1.5)
    for name in "Notebook", "Feedback":
        with lecturer.page.expect_popup() as opened:
            lecturer.click(name)
        assert "Because of bob" in opened.value.inner_text("body")
        opened.value.close()
    lecturer.click("Excuse").submit(reason=MARKUP).sees("excused").sees(MARKUP)
    lecturer.click("Their term").sees("Open a lesson").click("Withdraw").submit()
    assert "bob" not in graded.standings()
    lecturer.sees("has withdrawn").click("Changes").sees("newest first").audit()
    for _ in range(4):
        lecturer.click("Undo").submit()
    bob = graded.standings()["bob"]
    assert (bob.due, bob.score) == (datetime(2020, 1, 8, 16), 0)


def test_the_whole_class_by_keyboard_alone(graded, lecturer):
    def press(name):
        target = lecturer.control(name)
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return lecturer.page.keyboard.press("Enter")
            lecturer.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    lecturer.open()
    press("ps1")
    lecturer.sees("Questions")
    press("Full marks for all: Question q3")
    lecturer.page.keyboard.type("unclear\n")
    lecturer.sees("full marks for all")
    press("Drop: In words")
    press("Drop this question")
    lecturer.sees("dropped")
    press("Scores")
    lecturer.sees("2 of 2", "#row-bob").audit()
    assert [change.reason for change in changes(graded.course)] == ["", "unclear"]


def test_no_click_acts_on_what_has_changed_unseen(graded, lecturer):
    lecturer.open("#/work/bob/ps1").click("Override the total", "Marking error")
    graded.mark("bob", "why", 3)
    lecturer.sees("3 of 6").submit(score="1").sees("nothing was done", "#news")
    assert changes(graded.course) == []
    lecturer.click("Override the total", "Marking error")
    excuse(graded.course, "ps1", "ada")  # a change to somebody else is no reason to refuse
    lecturer.submit(score="1").sees("1 of 6")


def test_a_refusal_keeps_what_was_typed(graded, lecturer):
    lecturer.open("#/lesson/ps1").click("Change dates")
    lecturer.page.fill("[name='due ps1']", "2019-01-01T12:00")
    lecturer.click("Save").sees("before it opens", "dialog")
    assert lecturer.page.input_value("[name='due ps1']") == "2019-01-01T12:00"


def test_a_tab_from_before_a_restart_says_so_and_changes_nothing(graded, browser):
    command = [sys.executable, "-m", "perceptron_course", "open", graded.folder, "--no-browser"]

    @contextmanager
    def started(*options):
        with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()

    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        with started() as address:
            lecturer = Lecturer(context.new_page(), address).open("#/work/bob/ps1").click("Excuse")
        with started("--port", str(urlsplit(address).port)):
            lecturer.sees("use the new tab", "#lost").page.click("dialog .primary")
            lecturer.sees("use the new tab", "dialog")
            assert "new address" in lecturer.page.reload().text()
    assert changes(graded.course) == []


def test_unreadable_work_is_listed_until_it_is_given_a_score(graded, lecturer):
    for student in "ada", "bob", "cy":
        graded.mark(student, "why", 4)
    (folder := graded.course.submitted("ps1", "dee")).mkdir(parents=True)
    (folder / "ps1.ipynb").write_text("not a notebook")
    graded.grade()
    record_sent(graded.course, "ps1", hand_back(graded.course, "ps1").sent)
    lecturer.open().sees("done, but for 1").click("ps1").sees("unreadable", ".stages")
    override(graded.course, "ps1", "dee", None, 3, "on paper")
    lecturer.sees("1 student with")
    assert "unreadable" not in lecturer.page.inner_text(".stages")


def test_names_stay_text(graded, lecturer):
    for place in "students", "student/cy", "work/cy/ps1", "scores/ps1":
        lecturer.open(f"#/{place}").sees(MARKUP)
        assert lecturer.page.locator("img").count() == 0
    lecturer.open(f"#/student/{MARKUP}%").sees("no student").audit()


def test_bad_files_are_explained_and_change_nothing(due, lecturer, tmp_path):
    with (tmp_path / "huge.zip").open("wb") as file:
        file.truncate(5 * 10**9)
    lecturer.open("#/lesson/ps1").page.set_input_files("#work", tmp_path / "huge.zip")
    lecturer.sees("is 5 GB, and the page takes files of up to 2 GB", "#news")
    (tmp_path / "holiday.zip").write_bytes(b"PK not a zip")
    lecturer.drop(tmp_path / "holiday.zip", due.sheet(tmp_path / "grades.csv"))
    lecturer.sees("holiday.zip", "#ended-collect .problem").audit()
    assert str(tmp_path) not in lecturer.page.inner_text("#ended-collect")
    assert due.standings() == {}


@needs_confinement
def test_an_earlier_attempt_can_be_made_to_count(graded, lecturer, tmp_path):
    again = graded.download(tmp_path / "again.zip", {"bob": RIGHT["q3"]}, attempt=2)
    lecturer.open("#/lesson/ps1").drop(again).sees("Stop", "#running")
    lecturer.open("#/lesson/ps1").sees("1 resubmitted")  # leaving the page stopped nothing
    lecturer.open("#/work/bob/ps1").sees("2 of 6").click("Count this one").submit().sees("0 of 6")


def test_assistants_sheets_go_out_and_come_back(graded, lecturer, tmp_path):
    lecturer.open("#/lesson/ps1").page.click("text=Share it with assistants")
    lecturer.click("Split the marking").submit(assistants="2").sees("Send one to each")
    sheets = [lecturer.save(f"marker-{n}.csv", tmp_path) for n in (1, 2)]
    for sheet in sheets:
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            rows = [row | {"score": "3"} for row in csv.DictReader(file)]
        with sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    lecturer.drop(*sheets, zone=".drop:has(#sheets)").sees("Saved 3 marks").audit()
    assert [graded.standings()[name].score for name in ("ada", "bob", "cy")] == [5, 3, 5]


def test_a_new_term_starts_clean_and_the_old_one_opens(graded, lecturer):
    lecturer.open("#/publish").audit().click("Settings").sees("This term").audit()
    lecturer.click("Start a new term").sees("not yet marked", "dialog").submit().sees("Set dates")
    assert graded.standings() == {}
    lecturer.sees("is archived as", "#news").click("Publish").sees("so all are open")
    lecturer.page.click("nav >> text=Settings")
    lecturer.page.click("main li a")
    lecturer.sees("was archived as", "header").sees("3 of 4 handed in").audit()
    lecturer.click("Mark").sees("Because of", "#answer")


def test_it_asks_before_grading_where_code_cannot_be_confined(due, lecturer, tmp_path, monkeypatch):
    monkeypatch.setattr(views, "why_not_confined", lambda: "it takes Linux")
    monkeypatch.setattr(views, "find_engine", lambda: "docker")
    lecturer.open("#/lesson/ps1").sees("cannot confine students' code, since it takes Linux")
    lecturer.drop(due.download(tmp_path / "work.zip")).sees("How should", "dialog").audit()
    assert lecturer.page.input_value("[name=how]") == "container"
    assert due.standings() == {}
    lecturer.page.select_option("[name=how]", "unconfined")
    lecturer.submit().sees("Graded 3 submissions")


@needs_confinement
def test_it_asks_who_is_who_and_which_column(due, lecturer, tmp_path):
    (sheet := tmp_path / "grades.csv").write_text(
        "Username,Last Name,First Name,A Points Grade <Numeric MaxPoints:6>,"
        "B Points Grade <Numeric MaxPoints:6>,End-of-Line Indicator\n"
        "#ann1,Sample,Ann,,,#\n#ann2,Sample,Ann,,,#\n"
    )
    with ZipFile(tmp_path / "work.zip", "w") as download:
        for number, answer in (11, RIGHT), (12, WRONG):
            name = f"{number}-555 - Ann Sample - Jan 4, 2020 1015 AM/ps1.ipynb"
            download.writestr(name, due.paper(q3=answer["q3"]).text())
    lecturer.open("#/lesson/ps1").drop(tmp_path / "work.zip", sheet).click("Say who is who")
    lecturer.page.select_option("[name='11']", "ann2")
    lecturer.page.select_option("[name='12']", "ann1")
    lecturer.submit().sees("2 of 2 students").sees("2 unchanged")
    assert {name: one.score for name, one in due.standings().items()} == {"ann1": 0, "ann2": 2}
    lecturer.click("Make the files", "Choose the sheet's column")
    lecturer.page.select_option("[name=column]", index=1)
    grades = lecturer.submit().save("the grades", tmp_path).read_text("utf-8-sig")
    assert "B Points Grade" in grades and "A Points Grade" not in grades


@needs_confinement
def test_our_lessons_get_a_missing_id_slides_a_handout_and_a_quiz(lecturer, tmp_path):
    course, lesson = init.create(tmp_path / "course"), "03_error_and_update"
    change_settings(course, timezone="UTC")
    [master] = load_masters(course, lesson)
    notebook = simulation.submission(master, Random(0), student="ada")
    for cell in notebook.cells:
        cell.source = cell.source.replace('"ada"', '""').replace("'ada'", '""')
    with ZipFile(tmp_path / "work.zip", "w") as download:
        download.writestr("ada.ipynb", json.dumps(notebook))
    lecturer.open(f"#/lesson/{lesson}").page.set_input_files("#work", tmp_path / "work.zip")
    lecturer.sees("gives no id").click("ada", "Supply the id").submit(text="not ada")
    lecturer.sees("do not fit the id").click("Supply the id").submit(text="ada")
    lecturer.sees("“ada” was supplied")
    expect(lecturer.page.locator("main")).not_to_contain_text(
        re.compile("needs review|ungraded"), timeout=PATIENCE
    )
    [ada] = standings(course, lesson)
    assert all(mark.score is not None for mark in ada.marks if not mark.written)

    slides = lecturer.open(f"#/lesson/{lesson}").save("Make the slides", tmp_path)
    assert "Error and update" in slides.read_text("utf-8")

    set_dates(course, "00_start_here", "2020-01-01")
    (course.release("00_start_here") / "00_start_here.ipynb").unlink()  # it is released again
    handout = lecturer.open("#/publish").save("Make the handout", tmp_path)
    notebooks = [Path(name).stem for name in ZipFile(handout).namelist() if ".ipynb" in name]
    assert notebooks == ["00_start_here"]
    lecturer.click("Make a quiz").sees("On these lessons", "dialog")
    ticked = lecturer.page.locator("dialog :checked")
    assert [box.get_attribute("name") for box in ticked.all()] == [f"lesson {lesson}"]
    lecturer.page.click("text=Choose the questions yourself")
    lecturer.audit().page.get_by_label("threshold, 2 minutes").check()
    key = lecturer.submit().save("key.csv", tmp_path).read_text("utf-8-sig")
    assert {row["question"] for row in csv.DictReader(key.splitlines())} == {"threshold"}
