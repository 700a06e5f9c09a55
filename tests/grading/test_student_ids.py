"""Work is graded on the numbers that its student saw, and a borrowed or missing id is looked at."""

# ruff: noqa: E501
import pytest
from nbformat.v4 import new_output

from grading.sample import CONFINED, OUR_CONFIG, Sample, cell, question, scores
from notebook_checks import own_numbers, questions
from notebook_checks.lesson import Lesson
from perceptron_course import CourseError
from perceptron_course.collect.attempts import supply_id
from perceptron_course.grade.grading import grade
from perceptron_course.gradebook.registration import register
from perceptron_course.lms.record import LmsRecord
from perceptron_course.notebooks.layout import read_lesson
from perceptron_course.release import contents, release
from perceptron_course.reviews import Kind
from perceptron_course.simulation import typed_answer
from perceptron_course.term.history import undo

EXERCISES = """from perceptron_lib.exercises import ByHand

GIVEN = {"w": (0.4, -0.7), "b": -0.3, "x": (3, 2)}
EXERCISES = [ByHand("forward", "{parameters} and {x}: find z and ŷ.", GIVEN, own=True)]
"""
STATED = "forward = dict(z=-0.5, y_hat=0)"
SETUP = cell("import perceptron_lib as pl", "setup")
FORWARD = question("forward", STATED, 'pl.check.numbers("forward")', 2)
WITH_IDS = [
    SETUP,
    cell('### BEGIN SOLUTION\nstudent = "instructor"\n### END SOLUTION', "student", solution=True),
    cell('pl.question("forward")', "forward_question"),
    *FORWARD,
    cell("pl.summary()", "summary"),
]


class Numbered(Sample):
    def __init__(self, folder):
        super().__init__(folder, config=OUR_CONFIG)
        (self.source / "exercises.py").write_text(EXERCISES, "utf-8")
        (folder / "numbers.seed").write_text("a seed")

    def with_ids(self):
        self.publish(WITH_IDS)
        solution = self.answer_for("instructor")
        self.publish(
            [*WITH_IDS[:3], *question("forward", solution, FORWARD[2].source, 2), WITH_IDS[-1]]
        )
        return self

    def answer_for(self, typed):
        return typed_answer(Lesson(self.source), "forward", own_numbers.student_id(typed))

    def solved_as(self, typed):
        return self.paper(student=f"student = {typed!r}", forward=self.answer_for(typed))

    def showing(self, paper, typed):
        table = Lesson(self.source).tables["forward"].for_student(typed)
        shown = new_output("display_data", questions.bundle("forward", table))
        return paper.change("forward_question", outputs=[shown])


def deep(paper):
    given = {"x": [[[[[[[[1]]]]]]]]}
    data = {questions.QUESTION: {"name": "forward", "given": given}}
    return paper.change("forward_question", outputs=[7, {"data": 7}, {"data": data}])


# fmt: off
# student: (their paper, score, the kind of their review)
CLASS = {
    "ann": (lambda c: c.solved_as(" Ann "), 2, None),
    "borrower": (lambda c: c.solved_as("ann"), 2, Kind.BORROWED_ID),
    "by login": (lambda c: c.solved_as("ab12"), 2, Kind.BORROWED_ID),
    "typo": (lambda c: c.solved_as("tpyo"), 2, None),
    "one": (lambda c: c.solved_as("us"), 2, Kind.SHARED_ID),
    "two": (lambda c: c.solved_as("US"), 2, Kind.SHARED_ID),
    "mate1": (lambda c: c.solved_as("mate1"), 2, None),
    "mate2": (lambda c: c.solved_as("mate1"), 2, None),
    "several": (lambda c: c.solved_as("y").answer(student="student = 'x'").add("student = 'y'", after="forward_question"), 2, Kind.SEVERAL_IDS),
    "no id": (lambda c: c.paper(forward=STATED), 0, Kind.NO_ID),
    "cell deleted": (lambda c: c.paper(forward=STATED).delete("student"), 0, Kind.NO_ID),
    "blank": (lambda c: c.paper(), 0, None),
    "shown": (lambda c: c.showing(c.solved_as("shown"), "shown"), 2, None),
    "id mended": (lambda c: c.showing(c.solved_as("di"), "di").answer(student="student = 'id'"), 0, Kind.OTHER_NUMBERS),
    "odd outputs": (lambda c: deep(c.solved_as("odd")), 2, None),
    "last year's": (lambda c: c.paper(forward=STATED).delete("student").strip("id").saved_as(lambda text: text.replace("perceptron_course", "gone")), 2, Kind.UNKNOWN_RELEASE),
}
# fmt: on


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    course = Numbered(tmp_path_factory.mktemp("course")).with_ids()
    register(course.course, ["ps1"])
    with course.course.gradebook() as gradebook:
        gradebook.add_student("absent", email="AB12@example.edu")
    people = LmsRecord(course.course)
    for student in "mate1", "mate2":
        people.receipt("ps1", student).team = "Team"
    people.save()
    for student, (paper, *_) in CLASS.items():
        course.hand_in(student, paper(course))
    return course.grade()


@pytest.mark.parametrize("student", CLASS)
def test_each_id(results, student):
    _, score, kind = CLASS[student]
    standing = results[student]
    assert (standing.score, standing.final) == (score, not kind), standing.notes
    assert not kind or kind in [review.kind for review in standing.reviews]


def test_a_shared_id_is_seen_across_runs_and_stays_settled(tmp_path):
    course = Numbered(tmp_path).with_ids()

    def held_back(*options):
        return [student for student, s in course.grade(*options).items() if not s.final]

    course.hand_in("a", course.solved_as("us"))
    assert held_back() == []
    course.hand_in("b", course.solved_as("us"))
    assert "a: Its numbers" in course.press_autograde("b")["log"]
    assert held_back() == ["a", "b"]
    assert held_back("ps1", "--accept", "b") == ["a"]
    assert held_back("--force") == ["a"]
    course.hand_in("b", course.solved_as("b"))
    assert held_back() == []


def test_a_new_reason_reopens_a_settled_review(tmp_path):
    course = Numbered(tmp_path).with_ids()
    for student in "ab":
        course.hand_in(student, course.solved_as("nick"))
    course.grade()
    assert course.grade("ps1", "--accept-all")["a"].final
    with course.course.gradebook() as gradebook:
        gradebook.add_student("nick")
    [review] = course.grade()["a"].reviews
    assert (review.kind, review.questions) == (Kind.BORROWED_ID, ("forward_test",))


def test_a_class_that_all_typed_one_id_is_graded_once(tmp_path):
    course, seen = Numbered(tmp_path).with_ids(), []
    for student in "abcd":
        course.hand_in(student, course.solved_as("me"))
    run = grade(
        course.course, progress=lambda *step: seen.append(step[1:]), unconfined=not CONFINED
    )
    assert seen == [(done, 4) for done in range(5)]
    assert [[r.kind for r in s.reviews] for s in run.lessons[0].standings] == [[Kind.SHARED_ID]] * 4


def test_a_supplied_id_is_graded_on_until_it_is_undone(tmp_path):
    course = Numbered(tmp_path).with_ids()
    course.hand_in("ann", course.paper(forward=course.answer_for("ann")))
    assert not course.grade()["ann"].final
    supply_id(course.course, "ps1", "ann", "a guess")
    assert [review.kind for review in course.grade()["ann"].reviews] == [Kind.UNFITTING_ID]
    supplied = supply_id(course.course, "ps1", "ann", "Ann")
    assert course.standings()["ann"].status == "ungraded"
    standing = course.grade()["ann"]
    assert (standing.score, standing.final) == (2, True)
    undo(course.course, supplied.id)
    assert not course.grade()["ann"].final


def test_work_from_before_own_numbers_is_graded_on_those_it_showed(tmp_path):
    course = Numbered(tmp_path)
    course.publish([SETUP, *FORWARD])
    register(course.course, ["ps1"])
    course.hand_in("early", course.paper(forward=STATED))
    course.with_ids().hand_in("later", course.solved_as("later"))
    for standing in course.grade().values():
        assert (scores(standing), standing.status) == ({"forward_test": 2}, "graded"), (
            standing.notes
        )


@pytest.mark.parametrize(
    ("file", "old", "new", "kind"),
    [
        ("numbers.seed", "a seed", "another", Kind.OTHER_SEED),
        ("source/ps1/exercises.py", "-0.3", "0.9", Kind.CHANGED_NUMBERS),
    ],
)
def test_numbers_that_change_after_grading_give_no_final_score(tmp_path, file, old, new, kind):
    course = Numbered(tmp_path).with_ids()
    course.hand_in("ann", course.solved_as("ann"))
    assert course.grade()["ann"].score == 2
    text = (tmp_path / file).read_text("utf-8")
    (tmp_path / file).write_text(text.replace(old, new), "utf-8")
    course.with_ids()
    for options in [], ["--force"]:
        standing = course.grade(*options)["ann"]
        assert not standing.final
        assert kind in [review.kind for review in standing.reviews]
    (tmp_path / file).write_text(text, "utf-8")
    standing = course.with_ids().grade()["ann"]
    assert (standing.score, standing.final) == (2, True)


def test_a_lost_seed_is_not_drawn_again_while_work_rests_on_it(tmp_path, capsys):
    course = Numbered(tmp_path).with_ids()
    release(course.course, ["ps1"])
    course.hand_in("ann", course.solved_as("ann"))
    (tmp_path / "numbers.seed").unlink()
    assert course.run() == 1
    assert "numbers.seed is missing" in capsys.readouterr().err
    with pytest.raises(CourseError, match="Put it back"):
        release(course.course, ["ps1"])
    (tmp_path / "submitted").rename(tmp_path / "last-year")
    contents.draw_seed(course.course)
    assert (tmp_path / "numbers.seed").exists()


def test_the_student_cell_is_no_part_of_the_first_question(tmp_path):
    [layout] = read_lesson(Numbered(tmp_path).with_ids().course, "ps1")
    assert [question.answer_cells for question in layout.questions] == [["forward"]]
