"""Calls a student's function so that nothing it does can hang the kernel or spoil the cell."""

import ctypes
import io
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from perceptron_lib.check.values import plain

# Limits on one call. The first counts work, so a busy machine cannot fail a right answer.
CPU_SECONDS, WAITING_SECONDS = 2, 20
_MOST_PRINTED = 400
_OURS = ("perceptron_lib", "sklearn")


@dataclass
class Outcome:
    """What one call did."""

    value: Any = None
    error: BaseException | None = None
    endless: bool = False
    printed: str = ""
    library_calls: set[str] = field(default_factory=set)

    @property
    def returned(self) -> bool:
        return self.error is None and not self.endless


def call_each(function: Callable[..., Any], cases: Sequence[Sequence[Any]]) -> list[Outcome]:
    """The outcome of each case, up to and including the first call that does not end."""
    caller = _Caller(function, cases)
    with redirect_stdout(caller.output), redirect_stderr(io.StringIO()):
        caller.start()
        try:
            while caller.is_alive() and not caller.overdue():
                caller.join(0.05)
            finished = list(caller.outcomes)
        finally:
            caller.stop()
    return finished if len(finished) == len(cases) else [*finished, Outcome(endless=True)]


def students_line(
    error: BaseException, function: Callable[..., Any]
) -> tuple[str, int, str] | None:
    """The function, line number and text of the student's own line at which `error` arose."""
    theirs = getattr(function, "__globals__", None)
    steps = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is theirs]
    if not steps:
        return None
    last = traceback.StackSummary.extract(iter(steps[-1:]))[0]
    return last.name, last.lineno or 0, last.line or ""


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(_MOST_PRINTED - self.tell(), 0)])
        return len(text)

    def take(self) -> str:
        text = self.getvalue()
        self.truncate(self.seek(0))
        return text


class _Stop(BaseException):
    """Raised inside a call that has run for too long."""


class _Park(BaseException):
    """For a loop whose bare `except` swallows `_Stop`: creating this puts its thread to sleep."""

    def __init__(self) -> None:
        threading.Event().wait()


class _Caller(threading.Thread):
    """A thread, because signals do not work on Windows and a thread can be left behind."""

    def __init__(self, function: Callable[..., Any], cases: Sequence[Sequence[Any]]) -> None:
        super().__init__(daemon=True)
        self.function, self.cases = function, cases
        self.outcomes: list[Outcome] = []
        self.output = _Printed()
        self.stopped = False
        self.restart_clock()

    def run(self) -> None:
        with suppress(_Stop):
            for case in self.cases:
                if not self.stopped:
                    self.restart_clock()
                    self.outcomes.append(self.call(case))

    def call(self, case: Sequence[Any]) -> Outcome:
        outcome = Outcome()

        def note(frame: FrameType, event: str, arg: Any) -> None:
            module = frame.f_globals.get("__name__") or ""
            if module.startswith(_OURS):
                outcome.library_calls.add(f"{module}.{frame.f_code.co_name}")

        try:
            if case is self.cases[0] or case is self.cases[-1]:  # watching triples the time
                sys.settrace(note)
            value = self.function(*case)
            sys.settrace(None)
            outcome.value = plain(value)
        except BaseException as error:
            sys.settrace(None)
            outcome.error = error
        outcome.printed = self.output.take()
        return outcome

    def restart_clock(self) -> None:
        self.began = time.process_time(), time.monotonic()

    def overdue(self) -> bool:
        frame = sys._current_frames().get(self.ident or 0)
        if frame and any(
            "importlib" in f.f_code.co_filename for f, _ in traceback.walk_stack(frame)
        ):
            self.began = time.process_time(), self.began[1]  # a slow import is not a loop
        worked, waited = time.process_time() - self.began[0], time.monotonic() - self.began[1]
        return worked > CPU_SECONDS or waited > WAITING_SECONDS

    def stop(self) -> None:
        self.stopped = True
        for exception in _Stop, _Park:
            if self.is_alive():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self.ident or 0), ctypes.py_object(exception)
                )
                self.join(0.2)
