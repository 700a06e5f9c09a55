"""The reasons why a person must look at a submission before its score is final."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from typing import Any


class Kind(StrEnum):
    """The gradebook stores these names, so none may change."""

    # Which notebook holds the work
    NO_NOTEBOOK = auto()
    UNREADABLE_FILE = auto()
    RIVAL_NOTEBOOK = auto()
    UNTOUCHED_NOTEBOOK = auto()
    OTHER_ASSIGNMENT = auto()
    # Which cell holds an answer
    SEVERAL_ATTEMPTS = auto()
    DEFINED_TWICE = auto()
    ANSWER_IN_LOCKED_CELL = auto()
    NAME_IN_LOCKED_CELL = auto()
    ANSWER_IN_OWN_CELL = auto()
    ANSWER_IN_DOCUMENT = auto()
    DEFINED_LATE = auto()
    MOVED_ANSWER = auto()
    CHANGED_DATA = auto()
    QUESTION_NOT_GIVEN = auto()
    # Whose work it is
    LIBRARY_CALL = auto()
    NOT_WRITTEN = auto()
    # Own numbers
    NO_ID = auto()
    UNFITTING_ID = auto()
    SEVERAL_IDS = auto()
    BORROWED_ID = auto()
    SHARED_ID = auto()
    OTHER_NUMBERS = auto()
    CHANGED_NUMBERS = auto()
    OTHER_SEED = auto()
    UNKNOWN_RELEASE = auto()
    # The run
    SURROUNDINGS = auto()
    KEPT_CRASHING = auto()
    CELLS_SKIPPED = auto()
    TOO_MANY_POINTS = auto()
    SOLUTION_FAILS = auto()
    # The term
    RESUBMITTED = auto()
    BAD_TIMESTAMP = auto()
    FLAGGED = auto()
    STORED_SENTENCE = auto()  # from a release that kept nothing else of a review


# `{questions}` is the review's own. Every other field is one of its details.
_SENTENCES = {
    Kind.NO_NOTEBOOK: "{problem} Its questions are left without a score.",
    Kind.UNREADABLE_FILE: "{file} {problem}.",
    Kind.RIVAL_NOTEBOOK: "{file} was graded, but {others} holds other answers.",
    Kind.UNTOUCHED_NOTEBOOK: "{file} is untouched. The work may be in {others}.",
    Kind.OTHER_ASSIGNMENT: (
        "{file} has no text in common with the source. It may be another assignment."
    ),
    Kind.SEVERAL_ATTEMPTS: (
        "{cell} has {count} different attempts. The last one counts, as after Run All."
    ),
    Kind.DEFINED_TWICE: "{names} is defined both in cell {cell} and elsewhere.",
    Kind.ANSWER_IN_LOCKED_CELL: "An answer seems to be typed into {cell}, where it cannot count.",
    Kind.NAME_IN_LOCKED_CELL: "{names} was defined in {cell}, which is locked.",
    Kind.ANSWER_IN_OWN_CELL: "{cell} is blank, but one of the student's own cells may answer it.",
    Kind.ANSWER_IN_DOCUMENT: "{cell} is blank. The answer may be in {files}.",
    Kind.DEFINED_LATE: "{cell} needs {names}, which is defined only below its test.",
    Kind.MOVED_ANSWER: "{cell} uses a later answer that was moved above it.",
    Kind.CHANGED_DATA: "One of the student's own cells changes {names}.",
    Kind.QUESTION_NOT_GIVEN: (
        "It seems to come from a release without {cells}, which is left without a score."
    ),
    Kind.LIBRARY_CALL: "{cell} passes by using the library's own {names}.",
    Kind.NOT_WRITTEN: "{cell} passes with {names} from somewhere else.",
    Kind.NO_ID: (
        "The student cell gives no id, so {cells} could not be checked. Find out which id the "
        "numbers were drawn for, put it in, and have it graded again."
    ),
    Kind.UNFITTING_ID: (
        "Half or more of its own-number answers do not fit the id that you supplied, {id!r}. "
        "Supply another, or accept the score if that is the id they used."
    ),
    Kind.SEVERAL_IDS: "Its numbers were drawn for more than one id in student: {ids}.",
    Kind.BORROWED_ID: "Its numbers were drawn for {id!r}, which is the id of {students}.",
    Kind.SHARED_ID: "Its numbers were drawn for {id!r}, and so were those of {students}.",
    Kind.OTHER_NUMBERS: (
        "{exercise} was handed in showing other numbers than it is graded on. The id in the "
        "student cell, or the question in exercises.py, has changed since it was shown."
    ),
    Kind.CHANGED_NUMBERS: (
        "exercises.py gives {exercise} other numbers than the student's release had. The student "
        "is not at fault: mark it by hand, or put the file back as it was and grade again."
    ),
    Kind.OTHER_SEED: (
        "It comes from a release with another numbers.seed, such as one from another course "
        "folder or an earlier term. It is graded on the numbers that it showed."
    ),
    Kind.UNKNOWN_RELEASE: (
        "It seems to come from a release without the student cell, which this course never gave "
        "out. It is graded on the numbers that exercises.py states, not on its own."
    ),
    Kind.SURROUNDINGS: "{cell} {cause}.",
    Kind.KEPT_CRASHING: "It kept crashing, so its last cells were not run.",
    Kind.CELLS_SKIPPED: "So many added cells were stopped that the rest were skipped.",
    Kind.TOO_MANY_POINTS: "{questions} gave more than its points, and is left without a score.",
    Kind.SOLUTION_FAILS: "Left without a score, since your own solution fails there: {questions}.",
    Kind.RESUBMITTED: (
        "It was handed in again after it was marked. The marks are kept: check them."
    ),
    Kind.BAD_TIMESTAMP: "Its timestamp.txt does not hold a time.",
    Kind.FLAGGED: "It is flagged in Formgrader.",
    Kind.STORED_SENTENCE: "{sentence}",
}
_MOST_LISTED, _LONGEST_ID = 5, 60


@dataclass(frozen=True)
class Review:
    """One reason. Two are equal only if all their fields are, and `str` gives the sentence."""

    kind: Kind
    questions: tuple[str, ...] = ()  # grade ids of the cells with points that it bears on, if any
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)  # plain JSON
    notebook: str = ""  # without .ipynb; "" if it is about the whole submission

    @classmethod
    def of(cls, kind: Kind, questions: Iterable[str] = (), **details: Any) -> "Review":
        """A review in the form that it has once stored: sets become sorted lists."""
        plain = json.loads(json.dumps(details, default=sorted))
        return cls(kind, tuple(sorted(set(questions))), plain)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Review":
        kind, questions = Kind(stored["kind"]), tuple(stored["questions"])
        return cls(kind, questions, stored["details"], stored["notebook"])

    def to_json(self) -> dict[str, Any]:
        """What `json.dumps`, or a JSON column, takes."""
        return asdict(self) | {"kind": self.kind.value, "questions": [*self.questions]}

    def __str__(self) -> str:
        fields = {"questions": [*self.questions], **self.details}
        words = {key: listed(v) if isinstance(v, list) else v for key, v in fields.items()}
        if "id" in words:
            words["id"] = words["id"][:_LONGEST_ID]
        sentence = _SENTENCES[self.kind].format_map(words)
        if self.details.get("lost") and self.questions != (self.details.get("cell"),):
            sentence += f" Points were lost in {words['questions']}."
        return sentence


def listed(names: Iterable[str]) -> str:
    """The first few names, with commas between them, and how many more there are."""
    names = list(dict.fromkeys(names))
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
