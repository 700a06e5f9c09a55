"""Finds, among the files handed in, the one that is each of the assignment's notebooks."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rapidfuzz.fuzz import partial_ratio

from perceptron_course.checkpoints import checkpoint_of, stored_checkpoint
from perceptron_course.grading.answers import is_blank
from perceptron_course.grading.files import Files
from perceptron_course.grading.findings import Findings, listed
from perceptron_course.grading.matching import binds, match_cells
from perceptron_course.grading.reading import Unreadable, Work, read_work
from perceptron_course.grading.scheme import Part, Scheme, squeeze

MAX_NOTEBOOKS = 50


@dataclass
class Located:
    file: str = ""
    work: Work | None = None
    problem: str = ""  # why there is no work


def locate(files: Files, schemes: list[Scheme], found: list[Findings]) -> list[Located]:
    """One result for each scheme. What a file holds counts for more than what it is called."""
    names = [name for name in files if _may_be_notebook(name, schemes)]
    if len(names) > MAX_NOTEBOOKS:
        return [Located(problem=f"There are more than {MAX_NOTEBOOKS} notebooks.")] * len(schemes)
    readable: dict[Scheme, dict[str, Work]] = {scheme: {} for scheme in schemes}
    broken: dict[Scheme, list[str]] = {scheme: [] for scheme in schemes}
    for name in sorted(names, key=_in_counting_order):
        try:
            work = read_work(files[name])
        except Unreadable as problem:
            if ".ipynb" in name.lower():
                scheme = max(schemes, key=lambda scheme: _name_fit(name, scheme))
                broken[scheme].append(f"{name} {problem}.")
            continue
        fits = {scheme: (_fit(work, scheme), _name_fit(name, scheme)) for scheme in schemes}
        scheme = max(schemes, key=fits.__getitem__)
        if fits[scheme][0]:
            readable[scheme][name] = work
        elif name == f"{scheme.name}.ipynb":
            broken[scheme].append(f"{name} holds nothing of this assignment.")
    return [
        _pick(scheme, readable[scheme], broken[scheme], files, findings)
        for scheme, findings in zip(schemes, found, strict=True)
    ]


def _pick(
    scheme: Scheme, works: dict[str, Work], broken: list[str], files: Files, found: Findings
) -> Located:
    expected = f"{scheme.name}.ipynb"
    if not works:
        others = f", among {listed(files)}" if files else ""
        return Located(problem=" ".join(broken) or f"There is no {expected}{others}.")
    written = {name: _written(work, scheme) for name, work in works.items()}
    worked = [name for name in works if written[name]] or list(works)
    name = expected if expected in worked else worked[-1]
    if name != expected:
        found.repairs.append(f"Graded {name} as {expected}.")
    if rivals := [other for other in worked if written[other] != written[name]]:
        found.reviews.append(f"{name} was graded, but {listed(rivals)} holds other answers.")
    found.reviews += broken
    if not written[name] and scheme.answers:
        unread = [file for file in files if file not in works and _name_fit(file, scheme) >= 100]
        if _checkpoint_holds_work(files[name], scheme):
            unread.append(str(checkpoint_of(PurePosixPath(name))))
        if unread and not broken:
            found.reviews.append(f"{name} is untouched. The work may be in {listed(unread)}.")
    if _fit(works[name], scheme) < 1 and any(cell.as_released for cell in works[name].cells):
        note = f"{name} has no text in common with the source. It may be another assignment."
        found.review_if_lost(note, (test.name for test in scheme.tests))
    return Located(name, works[name])


def _checkpoint_holds_work(notebook: Path, scheme: Scheme) -> bool:
    path = stored_checkpoint(notebook)
    try:
        return bool(path and _written(read_work(path), scheme))
    except Unreadable:
        return False


def _may_be_notebook(name: str, schemes: list[Scheme]) -> bool:
    """Browsers and mail programs add `.json` or `.txt`, and people remove the ending."""
    if ".ipynb" in name.lower():
        return True
    plain = PurePosixPath(name).suffix.lower() in ("", ".json", ".txt")
    return plain and any(_name_fit(name, scheme) >= 100 for scheme in schemes)


def _name_fit(name: str, scheme: Scheme) -> float:
    """100 if the file's name contains the notebook's, and a little more if that is all of it."""
    stem = PurePosixPath(name).stem.lower()
    if scheme.name.lower() in stem:
        return 100 + len(scheme.name) / len(stem)
    return min(partial_ratio(stem, scheme.name.lower()), 99)


def _fit(work: Work, scheme: Scheme) -> float:
    """0 for an unrelated notebook; 1 or more if it has some of the instructor's text."""
    texts = {cell.text for cell in work.cells}
    given = [slot for slot in scheme.slots if slot.part is not Part.ANSWER]
    shared = [slot for slot in given if slot.released in texts]
    if not shared:
        texts = {squeeze(text) for text in texts}
        shared = [slot for slot in given if slot.texts & texts]
    named = sum(cell.grade_id in scheme.by_name for cell in work.cells)
    if len(shared) > len(given) / 4 or (shared and named > len(scheme.by_name) / 2):
        return 1 + len(shared) / len(given) + named / (len(scheme.by_name) + 1)
    answered = any(cell.grade_id == slot.name for cell in work.cells for slot in scheme.answers)
    foreign = any(cell.grade_id and cell.grade_id not in scheme.by_name for cell in work.cells)
    defined = not foreign and any(binds(cell) & scheme.wanted for cell in work.cells)
    return 0.5 * answered + 0.25 * defined


def _written(work: Work, scheme: Scheme) -> list[str]:
    """What the student wrote."""
    matches = match_cells(work.cells, scheme)
    return [
        squeeze(cell.text)
        for cell in work.cells
        if cell.text.strip()
        and (
            (slot := matches.get(cell)) is None
            or (slot.part is Part.ANSWER and not is_blank(cell, slot))
        )
    ]


def _in_counting_order(name: str) -> list[str]:
    return [part.zfill(12) for part in re.split(r"(\d+)", PurePosixPath(name).stem)]
