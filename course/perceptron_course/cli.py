"""The `perceptron-course` command: finds the workflow that was asked for, and runs it.

Each workflow is a module or package with `add_arguments(parser)` and `run(args)`. Its docstring is
its `--help`. Only the one that runs is imported, since nbgrader is slow to load.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from perceptron_course import CourseError, skip_needless_work

# command: (module, summary), in the order in which an instructor meets them
COMMANDS = {
    "demo": ("demo", "run a whole week of the course on a simulated class"),
    "open": ("course_page", "run the term from one page in your browser"),
    "lab": ("lab", "open the lessons in JupyterLab, as a student"),
    "init": ("init", "make a course folder of your own"),
    "set": ("term.setting", "give the time zone, the late policy, or a lesson's dates"),
    "status": ("term.status", "show each lesson's state, and its next step"),
    "release": ("release", "turn source/ into the students' notebooks, and prove them"),
    "handout": ("handout", "make the zip that students install from"),
    "site": ("site", "build a static site where students need only a browser"),
    "slides": ("slides", "write a deck of slides for each lesson"),
    "collect": ("collect", "put an LMS's download, or a folder, into submitted/"),
    "grade": ("grade", "grade submitted/ into autograded/ and the gradebook"),
    "mark": (
        "course_page.marking",
        "mark written answers and settle reviews, a question at a time",
    ),
    "feedback": ("feedback", "write a feedback page for each student"),
    "report": ("report", "write one page on how the class did"),
    "export": ("export", "write the grades as a CSV, or into the LMS's own sheet"),
    "gradescope": ("gradescope", "write an autograder zip that grades on Gradescope"),
    "quiz": ("quiz", "write papers and a key for a quiz that is sat in a room"),
    "new-term": ("term.new_term", "archive this class, and start the next one clean"),
    "upgrade": ("upgrade", "make a course folder from an earlier release work with this one"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    for stream in sys.stdout, sys.stderr:  # Windows redirects in cp1252, which has no "ễ"
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    skip_needless_work()
    parser = argparse.ArgumentParser(
        prog="perceptron-course",
        description="Teach the perceptron course. Run these commands in the course folder.",
        epilog="New here? Try `perceptron-course demo`. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=version("perceptron-course"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name in argv[:1]:
            workflow = import_module(f"perceptron_course.{module}")
            command.description = workflow.__doc__
            command.set_defaults(run=workflow.run)
            workflow.add_arguments(command)
    args, rest = parser.parse_known_args(argv)
    if rest and "rest" not in args:  # a workflow that passes options on asks for them as `rest`
        commands.choices[argv[0]].error(f"unrecognized arguments: {' '.join(rest)}")
    args.rest = rest
    try:
        status = args.run(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # `| head` has read enough. Python would flush again as it ends
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (CourseError, OSError) as problem:
        print(f"perceptron-course {argv[0]}: {problem}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
