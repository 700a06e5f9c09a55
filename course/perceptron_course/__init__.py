"""The instructor's side of the perceptron course: the `perceptron-course` command."""


class CourseError(Exception):
    """A problem that the user can mend. The message names the cause and says what to do next."""
