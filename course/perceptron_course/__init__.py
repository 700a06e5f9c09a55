"""The instructor's side of the perceptron course: the `perceptron-course` command."""

from pathlib import Path


class CourseError(Exception):
    """A problem that the user can mend. The message names the cause and says what to do next."""


def shipped() -> Path:
    """The course that comes with this package: a wheel's copy, or else the checkout itself."""
    package = Path(__file__).parent
    return package / "template" if (package / "template").is_dir() else package.parents[1]
