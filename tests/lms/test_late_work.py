"""Moodle's extensions hold here too, and a late penalty is shown wherever the score is."""

from datetime import datetime

import pytest

from lms.classroom import ONE, grades, mark, moodle, save, table, worksheet, zipped
from perceptron_course.gradebook.adjusting import grant_extension
from perceptron_course.gradebook.standing import standings
from perceptron_course.term.history import changes, undo

EXTENDED = "Extension granted until: Wednesday, 6 January 2027, 5:00 PM"
STATUSES = {
    "Ann": f'"Submitted for grading - {EXTENDED}"',
    "Bo": "Submitted for grading",  # by an override
    "Cy": "Submitted for grading - 3 days 1 hour late",
    "Di": f'"No submission - {EXTENDED}"',
}


@pytest.fixture
def collect(course, run):
    """All but Di hand in on 4 January, three days after the due date."""
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(ONE, duedate="2027-01-01 09:00:00 UTC")
    sheets = [
        worksheet((n, name, f"{name}@x.edu"), status=status)
        for n, (name, status) in enumerate(STATUSES.items(), 1)
    ]
    save("s.csv", sheets[0] + "".join(sheet.partition("\n")[2] for sheet in sheets[1:]))
    save("d.zip", zipped({moodle(name, n): name for n, name in enumerate(["Ann", "Bo", "Cy"], 1)}))
    return lambda: run("collect", ONE, "d.zip", "--roster", "s.csv", "--timezone", "Europe/Berlin")


def test_only_work_that_moodle_calls_late_loses_points_and_each_export_shows_it(
    course, run, collect
):
    assert "more time in the LMS (3): ann; bo; di" in collect()
    assert standings(course, ONE, "di")[0].due == datetime(2027, 1, 6, 16)
    for student in "ann", "bo", "cy":
        mark(ONE, student, test=3)
    with course.gradebook() as gradebook:
        for submission in gradebook.assignment_submissions(ONE):
            submission.timestamp = datetime(2027, 1, 4, 9, 15)
        gradebook.db.commit()
    said = run("export", "--into", "s.csv", "-o", "out.csv")
    assert grades() == {"Participant 1": "70", "Participant 2": "70", "Participant 3": "0"}
    assert "with a late penalty (1): Cy (cy), 0 after losing 70" in said
    run("export", ONE, "-o", "out.csv")
    assert [(row[5], row[8], row[10]) for row in table("out.csv")[:4]] == [
        ("score", "late", "late_penalty"),
        ("7", "", ""),
        ("7", "", ""),
        ("0", "late", "7"),
    ]
    run("export", "--table", "-o", "out.csv")
    assert table("out.csv")[3][4:9] == ["3", "4", "7", "0", "0"]


def test_a_longer_extension_given_by_hand_stays(course, collect):
    collect()
    grant_extension(course, ONE, "ann", datetime(2027, 2, 1))
    assert "extension" not in collect()
    assert standings(course, ONE, "ann")[0].due == datetime(2027, 2, 1)


def test_an_extension_that_was_undone_or_shortened_does_not_come_back(course, collect):
    collect()
    undo(course, changes(course, "bo")[0].id)
    grant_extension(course, ONE, "ann", datetime(2027, 1, 2))
    assert "extension" not in collect()
    dues = {one.student: one.due for one in standings(course, ONE)}
    assert (dues["ann"], dues["bo"]) == (datetime(2027, 1, 2), dues["cy"])
