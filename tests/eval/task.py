"""What every benchmark's tasks have in common."""

import hashlib
import re
from abc import ABC, abstractmethod
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import ClassVar, Literal

from errand import Errand, Problem, Request, Run, Usage

# An error is the fault of the service or the machine, and is tried again. The others are final.
Outcome = Literal["passed", "failed", "unscored", "error"]


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    # On the benchmark's own scale, on which a pass is 1.
    score: float | None = None
    judging: Usage | None = None

    @staticmethod
    def of(score: float, reason: str) -> "Verdict":
        return Verdict("passed" if score >= 1 else "failed", reason, float(score))

    @staticmethod
    def without_answer(run: Run) -> "Verdict":
        if run.status in ("failed", "stopped"):
            return Verdict("error", run.cause or "The run was stopped from outside.")
        return Verdict.of(0, run.cause or "It gave no answer.")


@dataclass(frozen=True)
class Task(ABC):
    benchmark: ClassVar[str]
    # How it is scored, for the report.
    method: ClassVar[str]

    id: str
    # Its level, site or difficulty, if it has one.
    group: str

    @property
    def name(self) -> str:
        return f"{self.benchmark}/{self.id}"

    @property
    def folder_name(self) -> str:
        """A task that has been edited gets another, and so is run again."""
        content = [part.name if isinstance(part, Path) else part for part in astuple(self)]
        digest = hashlib.sha256(ascii(content).encode()).hexdigest()
        return f"{re.sub('[^a-z0-9]+', '-', self.name.lower())[:60]}-{digest[:10]}"

    @abstractmethod
    def attempt(self, errand: Errand, folder: Path) -> tuple[Run, Verdict]:
        """Leaves its traces in `folder`."""


@dataclass(frozen=True)
class Question(Task):
    """A task that is judged by its answer."""

    def attempt(self, errand: Errand, folder: Path) -> tuple[Run, Verdict]:
        with errand.run(self.request(), folder / "trace") as run:
            if run.answer is None:
                return run, Verdict.without_answer(run)
            try:
                return run, self.judge(run, errand, folder)
            except Problem as problem:
                return run, Verdict("error", f"The judge failed. {problem}")

    @abstractmethod
    def request(self) -> Request: ...

    @abstractmethod
    def judge(self, run: Run, errand: Errand, folder: Path) -> Verdict: ...


def final_answer(run: Run) -> str:
    """What follows the last FINAL ANSWER, or else the whole reply, without Markdown around it."""
    answer = re.split(r"(?i)final answer[*_ ]*:", run.answer or "")[-1]
    return re.sub(r"```\w*\n", "", answer).strip("*` \r\n")


def number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
