"""The one model of a lesson's notebook: its cells, its questions, and the exercises that they form.

Whoever needs to know what a cell is for, or which test belongs to which answer, asks a `Layout`.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from nbformat import NotebookNode
from nbgrader import utils

from notebook_checks.lesson import STUDENT_CELL, Lesson
from perceptron_course.folder import Course
from perceptron_course.notebooks import prose
from perceptron_course.notebooks.cells import grade_id, is_test, roles
from perceptron_course.notebooks.code_names import CodeNames, names_in
from perceptron_course.notebooks.embedding import without_tables
from perceptron_course.notebooks.master import Master, load_masters


class Part(Enum):
    ANSWER = auto()
    TEST = auto()
    LOCKED = auto()
    PLAIN = auto()  # the instructor's, but students may edit it


@dataclass(eq=False)
class Slot:
    """One cell of the master notebook."""

    index: int
    part: Part
    name: str  # its grade id, if it has one
    cell: NotebookNode  # with a stub in place of the solution, and with hidden tests
    released: str
    solved: CodeNames
    texts: set[str]  # how it reads, squeezed, when nobody has edited it
    tests: list["Slot"] = field(default_factory=list)  # of an answer
    wanted: frozenset[str] = frozenset()  # the names that an answer is there to define

    @cached_property
    def is_code(self) -> bool:
        return self.cell.cell_type == "code"

    @property
    def tags(self) -> list[str]:
        return self.cell.metadata.get("tags", [])

    @cached_property
    def points(self) -> float:
        return float(roles(self.cell).get("points", 0))

    @property
    def graded(self) -> set[str]:
        """The cells whose points hang on this answer."""
        return {slot.name for slot in (self, *self.tests) if utils.is_grade(slot.cell)}


@dataclass(frozen=True, eq=False)
class Question:
    """A cell that carries points. Its texts are Markdown, and its cells hold no hidden test."""

    notebook: str
    name: str  # its grade id
    kind: str  # "test"; or "answer" or "task", which a person marks
    points: float
    answer_cells: list[str]  # the grade ids of the cells that students fill in for it
    title: str  # the last heading of its prompt, with its name if that does not tell it apart
    prompt: list[NotebookNode]  # the cells that ask it
    model: list[NotebookNode]  # the instructor's answer
    scheme: str  # its marking scheme as written, or ""

    @property
    def id(self) -> str:
        return f"{self.notebook}/{self.name}"

    @property
    def comment_cell(self) -> str:
        """nbgrader keeps no comment on a test, so that goes on the answer above it."""
        return self.name if self.kind != "test" else "".join(self.answer_cells[-1:])


@dataclass
class Exercise:
    """The questions under one `###` heading. A question under none is an exercise by itself."""

    title: str  # Markdown
    section: str  # the `##` heading above it
    questions: list[Question] = field(default_factory=list)

    @property
    def answer_cells(self) -> list[str]:
        return [*dict.fromkeys(name for q in self.questions for name in q.answer_cells)]


def read_lesson(course: Course, assignment: str) -> list["Layout"]:
    """Each of the assignment's notebooks, as source/ has it now."""
    return [Layout(master) for master in load_masters(course, assignment, tables=False)]


def squeeze(text: str) -> str:
    """The text without the differences that an editor or an operating system makes."""
    return "\n".join(filter(None, map(str.rstrip, text.splitlines())))


class Layout:
    def __init__(self, master: Master) -> None:
        self.master, self.name = master, master.name
        blank = master.blank.cells
        released = master.released.cells if len(master.released.cells) == len(blank) else blank
        self.slots = []
        for index, cells in enumerate(zip(blank, released, master.solved.cells, strict=True)):
            cell, given, solved = cells
            solved["id"] = cell.setdefault("id", f"source-{index}")
            text = without_tables(given.source)
            texts = {squeeze(cell.source), squeeze(text)}
            names = names_in(solved.source) if cell.cell_type == "code" else CodeNames()
            slot = Slot(index, _part(cell), grade_id(cell), cell, text, names, texts)
            self.slots.append(slot)
        self.by_id = {slot.cell.id: slot for slot in self.slots}
        self.by_name = {slot.name: slot for slot in self.slots if slot.name}
        self.answers = [slot for slot in self.slots if slot.part is Part.ANSWER]
        self.tests = [slot for slot in self.slots if slot.part is Part.TEST]
        self._answers_of = self._link()
        self.graded = {slot.name for slot in self._answers_of}  # the cells with points
        self.wanted = {name for answer in self.answers for name in answer.wanted}
        self.modules = {module for slot in self.slots for module in slot.solved.modules}

    @cached_property
    def lesson(self) -> Lesson:
        return Lesson.at(self.master.folder)

    @cached_property
    def questions(self) -> list[Question]:
        found = [self._question(slot, answers) for slot, answers in self._answers_of.items()]
        uses = Counter(question.title for question in found)
        return [
            replace(one, title=f"{one.title} (`{one.name}`)") if uses[one.title] > 1 else one
            for one in found
        ]

    @cached_property
    def title(self) -> str:
        """Its first `#` heading, as Markdown."""
        titles = (text for slot in self.slots for level, text in _headings(slot) if level == 1)
        return next(titles, f"`{self.name}`")

    @cached_property
    def exercises(self) -> list[Exercise]:
        questions = {question.name: question for question in self.questions}
        exercises, section, headed = [], "", None
        for slot in self.slots:
            for level, text in _headings(slot):
                if level < 3:
                    section, headed = text if level == 2 else "", None
                elif level == 3:  # "Exercise: write it" becomes "Write it"
                    title = re.sub(r"^Exercise: +([a-z]?)", lambda found: found[1].upper(), text)
                    headed = Exercise(title, section)
            if slot.name in questions:
                exercise = headed or Exercise(f"`{slot.name}`", section)
                if not exercise.questions:
                    exercises.append(exercise)
                exercise.questions.append(questions[slot.name])
        return exercises

    def is_unique(self, name: str) -> bool:
        """Whether one cell alone defines the name, so that it can only be meant for that one."""
        return sum(name in slot.solved.binds for slot in self.slots) == 1

    def _link(self) -> dict[Slot, list[Slot]]:
        """The answers of each cell with points. It sets each answer's `tests` and `wanted` too.

        A test belongs to the run of answers above it, which starts after a cell with points.
        """
        answers_of: dict[Slot, list[Slot]] = {}
        run, ended = list[Slot](), False
        for slot in self.slots:
            if slot.part is Part.ANSWER:
                run, ended = [slot] if ended else [*run, slot], False
            if slot.part is Part.TEST:
                answers_of[slot] = [answer for answer in run if answer.name != STUDENT_CELL]
                for answer in run:
                    answer.tests += [slot] if answer.is_code else []
            elif utils.is_grade(slot.cell) or utils.is_task(slot.cell):
                answers_of[slot] = [slot] if slot.part is Part.ANSWER else []
            ended = ended or utils.is_grade(slot.cell)
        for answer in self.answers:
            binds = answer.solved.binds - answer.solved.imports
            tested = {name for test in answer.tests for name in test.solved.words}
            answer.wanted = answer.solved.defines & tested or binds & tested or binds
        return answers_of

    def _question(self, slot: Slot, answers: list[Slot]) -> Question:
        cells, regions = self.master.solved.cells, self.master.regions
        kind = {Part.TEST: "test", Part.ANSWER: "answer"}.get(slot.part, "task")
        prompt = prose.prompt(cells[: (answers or [slot])[0].index + (kind == "task")], regions)
        asked = "\n\n".join(cell.source for cell in prompt if cell.cell_type == "markdown")
        models = [prose.model_and_scheme(cells[answer.index], regions)[0] for answer in answers]
        return Question(
            notebook=self.name,
            name=slot.name,
            kind=kind,
            points=slot.points,
            answer_cells=[answer.name for answer in answers],
            title=next((text for _, text in reversed(prose.headings(asked))), f"`{slot.name}`"),
            prompt=prompt,
            model=[cell for model in models for cell in model],
            scheme="" if kind == "test" else prose.model_and_scheme(cells[slot.index], regions)[1],
        )


def _headings(slot: Slot) -> list[tuple[int, str]]:
    """Those of an answer are part of its solution, and so are left out."""
    is_text = slot.cell.cell_type == "markdown" and slot.part is not Part.ANSWER
    return prose.headings(slot.released) if is_text else []


def _part(cell: NotebookNode) -> Part:
    if utils.is_solution(cell):
        return Part.ANSWER
    if is_test(cell):
        return Part.TEST
    return Part.LOCKED if grade_id(cell) else Part.PLAIN
