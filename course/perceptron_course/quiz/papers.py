"""A quiz as data, and how its questions are dealt onto pages."""

from dataclasses import dataclass, field
from math import ceil

from perceptron_course import CourseError

# In millimetres. A page's height fits both A4 and Letter, and is the same in quiz.css.
_PAGE, _HEADING, _TEXT_LINE, _CODE_LINE, _ROW_OF_BOXES, _ROOM_TO_WORK = 242, 26, 6.5, 4.6, 18, 26
_LETTERS_IN_A_LINE, _BOXES_IN_A_ROW = 85, 6


@dataclass(frozen=True)
class Box:
    """A place for an answer."""

    label: str
    answer: str
    blanks: int = 1  # how many numbers it has, or 0 for a whole line of code
    marks: int = 1


@dataclass(frozen=True)
class Slip:
    """A known mistake, and what it puts in each box."""

    name: str
    answers: list[str]
    wrong: list[bool]

    @property
    def kept(self) -> int:
        """One mistake costs one mark, however many boxes it spoils on these numbers."""
        return len(self.answers) - 1


@dataclass(frozen=True)
class Step:
    """One row of boxes. Most questions have one."""

    name: str
    boxes: list[Box]
    working: list[str] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)

    @property
    def marks(self) -> int:
        return sum(box.marks for box in self.boxes)


@dataclass(frozen=True)
class Question:
    wording: str  # Markdown, and never a student's
    steps: list[Step]
    given: str  # what its answers follow from, for key.csv
    code: str = ""
    facts: list[tuple[str, str]] = field(default_factory=list)  # shown as code, under their names

    @property
    def marks(self) -> int:
        return sum(step.marks for step in self.steps)

    @property
    def height(self) -> float:
        """Reckoned generously, since the room to work gives way if it is wrong."""
        texts = [*self.wording.splitlines(), *map(" ".join, self.facts)]
        lines = 1 + sum(ceil(len(text) / _LETTERS_IN_A_LINE) for text in texts)
        blanks = [sum(box.blanks for box in step.boxes) for step in self.steps]
        rows = sum(ceil(count / _BOXES_IN_A_ROW) for count in blanks)
        code = len(self.code.splitlines()) * _CODE_LINE
        return lines * _TEXT_LINE + code + rows * _ROW_OF_BOXES + _ROOM_TO_WORK


@dataclass(frozen=True)
class Paper:
    version: str
    questions: list[Question]
    student: str = ""  # their id and name, if it is one student's
    name: str = ""

    @property
    def pages(self) -> list[list[Question]]:
        """An even number, so that printed on both sides the next paper starts on a new sheet.

        Browsers cannot be asked for that, so the pages are made here.
        """
        pages: list[list[Question]] = [[]]
        room: float = _PAGE - _HEADING
        for n, question in enumerate(self.questions):
            if question.height > _PAGE:
                raise CourseError(
                    f"{question.steps[0].name} is too long for one page. Give it a shorter "
                    "wording for paper, or choose other --questions."
                )
            together = self.questions[n:] if question.code else [question]  # the rest are about it
            if pages[-1] and sum(one.height for one in together) > room:
                pages.append([])
                room = _PAGE
            pages[-1].append(question)
            room -= question.height
        return pages + [[]] * (len(pages) % 2)
