"""Prints lists of students and files for the instructor to act on."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable


def print_list(title: str, items: Iterable[tuple[str, str]]) -> None:
    """Print who or what, grouped under the remark that goes with each."""
    groups = defaultdict(list)
    for subject, remark in items:
        groups[remark].append(subject)
    if groups:
        print(f"{title}:")
    for remark, subjects in groups.items():
        line = f"{remark} ({len(subjects)}): {'; '.join(subjects)}"
        printable = "".join(c if c.isprintable() else " " for c in line)
        print(
            textwrap.fill(
                printable,
                width=100,
                initial_indent="  ",
                subsequent_indent="      ",
                break_long_words=False,
                break_on_hyphens=False,
            )
        )
