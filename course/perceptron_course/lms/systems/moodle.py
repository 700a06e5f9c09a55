"""Moodle: Download all submissions, and the zip of feedback files that goes back."""

import re
from pathlib import Path

from perceptron_course.lms.download import Clues, HandIn, Named
from perceptron_course.lms.people import Person
from perceptron_course.lms.record import Receipt
from perceptron_course.lms.systems.moodle_sheet import MoodleSheet
from perceptron_course.lms.systems.system import System


class Moodle(System):
    name = "Moodle"
    layout = "Full Name_participantid_assignsubmission_file/file"
    # A folder, or the start of a file's name where "Download submissions in folders" is off. For
    # group work the name and the number are the group's, and the default group has no number.
    pattern = re.compile(
        r"(?P<folder>(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?)(?P<file>.*)"
    )
    sheet = MoodleSheet
    download_steps = "the assignment, Download all submissions."
    feedback_steps = (
        "Upload the grades first: Moodle skips the grade of anyone who has newer feedback.",
        "Open the assignment's submissions, and choose Upload multiple feedback files in a zip.",
        "Choose this zip, and confirm.",
    )
    on_times = "Moodle's are in its worksheet, in English: collect the download with that."

    def hand_ins(self, named: list[Named], clues: Clues) -> list[HandIn]:
        hand_ins: dict[str, HandIn] = {}
        for item in named:
            name, number, folder = item.prefix.group("name", "id", "folder")
            label = "" if name == "Participant" else name.strip()
            person = Person(label, {"participant": number} if number else {})
            hand_in = hand_ins.setdefault(
                number or name, HandIn(person, [], label, folder, numbers_the_download=True)
            )
            hand_in.files.append(item.as_uploaded())
            if folder.rstrip("_").endswith("_file"):
                hand_in.address = folder
            if item.file.zipped_at > hand_in.sequence.get("moodle", 0):
                hand_in.sequence = {"moodle": item.file.zipped_at}
        return list(hand_ins.values())

    def feedback_files(self, receipt: Receipt, pages: list[Path]) -> dict[str, bytes]:
        """Moodle goes by the number in the folder's name: the group's, where there are groups."""
        folder = receipt.address
        if not folder and receipt.participant and not receipt.team:
            folder = f"Participant_{receipt.participant}_assignsubmission_file_"
        if not ((parts := self.pattern.fullmatch(folder)) and parts["id"]):
            return {}
        return {f"{folder}/feedback-{page.name}": page.read_bytes() for page in pages}
