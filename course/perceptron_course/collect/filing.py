"""Puts a submission into submitted/, and keeps every other version of it in collected/earlier/."""

import hashlib
import shutil
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

from nbgrader.utils import parse_utc

from perceptron_course.checkpoints import CHECKPOINTS
from perceptron_course.collect.archives import in_folder
from perceptron_course.collect.sorting import HandIn
from perceptron_course.collect.unpacking import TIMESTAMP
from perceptron_course.lms.register import Receipt, Register

Outcome = Literal["new", "resubmitted", "unchanged", "older"]


class Drawer:
    """Where one student's work on one assignment is kept."""

    def __init__(self, register: Register, assignment: str, student: str) -> None:
        self.folder = register.course.submitted(assignment, student)
        self.earlier = register.folder / "earlier" / student / assignment
        self.receipt = register.receipt(assignment, student)
        self._draft = register.folder / "arriving"

    def file(self, hand_in: HandIn, files: dict[str, bytes], time: datetime | None) -> Outcome:
        """Make `files` the submission, unless they are that already or are older. `time` is UTC."""
        receipt = self.receipt
        new = Receipt(
            digest=_digest(files),
            sequence=hand_in.sequence,
            time=_stamp(time),
        )
        if new.time:
            files = files | {TIMESTAMP: new.time.encode()}
        outcome: Outcome
        if not self.folder.is_dir():
            outcome = "new"
            self._write(files, self.folder)
        # By the receipt, so that a file that the instructor has mended by hand stays mended.
        elif new.digest == receipt.digest or new.digest == (held := self._held()).digest:
            outcome = "unchanged"
            if new.time and new.time != receipt.time:
                (self.folder / TIMESTAMP).write_text(new.time)
            new.time, new.sequence = new.time or receipt.time, receipt.sequence or new.sequence
        elif self._is_older(new, held):
            self.keep(files)
            return "older"
        else:
            outcome = "resubmitted"
            self._write(files, self.folder)
            receipt.earlier = sorted({*receipt.earlier, held.digest, receipt.digest} - {""})
            receipt.late = False
        receipt.digest, receipt.sequence, receipt.time = new.digest, new.sequence, new.time
        if hand_in.late is not None:
            receipt.late = hand_in.late
        return outcome

    def keep(self, files: dict[str, bytes]) -> None:
        """Keep `files` among the earlier submissions, unless they are there."""
        if (digest := _digest(files)) not in (self.receipt.digest, *self.receipt.earlier):
            self._write(files, self.next_earlier())
            self.receipt.earlier.append(digest)

    def next_earlier(self) -> Path:
        return next(path for n in count(1) if not (path := self.earlier / str(n)).exists())

    def _held(self) -> Receipt:
        files = {str(file): file.read() for file in in_folder(self.folder, [])}
        time = read_time(files)
        return Receipt(
            digest=_digest(files),
            sequence=self.receipt.sequence,
            time=_stamp(time),
        )

    def _is_older(self, new: Receipt, held: Receipt) -> bool:
        for lms in new.sequence.keys() & held.sequence.keys():
            if new.sequence[lms] != held.sequence[lms]:
                return new.sequence[lms] < held.sequence[lms]
        if new.time and held.time and new.time != held.time:
            return new.time < held.time
        return new.digest in self.receipt.earlier

    def _write(self, files: dict[str, bytes], folder: Path) -> None:
        """Write the files elsewhere and then move them in, so that nobody sees half of them."""
        if self._draft.exists():
            shutil.rmtree(self._draft)
        self._draft.mkdir(parents=True)
        for name, data in files.items():
            path = self._draft / name
            if "/" in name:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        if folder.exists():
            move(folder, self.next_earlier())
        move(self._draft, folder)


def read_time(files: dict[str, bytes]) -> datetime | None:
    """The time in nbgrader's timestamp.txt, if the files have one that can be read."""
    try:
        return parse_utc(files[TIMESTAMP].decode().strip())
    except (KeyError, ValueError, OverflowError):
        return None


def move(folder: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, destination)


def _stamp(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S.%f} UTC" if time else ""


def _digest(files: dict[str, bytes]) -> str:
    """Of the work alone: neither its time nor a checkpoint makes it another submission."""
    digest = hashlib.sha256()
    for name in sorted(files.keys() - {TIMESTAMP}):
        if CHECKPOINTS in name.split("/"):
            continue
        digest.update(f"{name}\0{len(files[name])}\0".encode())
        digest.update(files[name])
    return digest.hexdigest()
