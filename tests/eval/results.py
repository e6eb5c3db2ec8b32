"""The folder of results, from which an evaluation resumes."""

import contextlib
import fcntl
import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from errand import Errand, Json, Problem, Usage
from task import Outcome, Task


@dataclass(frozen=True)
class Result:
    task: str
    outcome: Outcome
    reason: str
    score: float | None = None
    answer: str | None = None
    model: str | None = None
    usage: Usage = field(default_factory=Usage)
    judging: Usage | None = None


class Results:
    def __init__(self, root: Path) -> None:
        self.root = root

    def folder(self, task: Task) -> Path:
        return self.root / "runs" / task.folder_name

    def of(self, task: Task) -> Result | None:
        return load(self.folder(task) / "result.json")

    def earn(self, task: Task, errand: Errand) -> Result:
        """Starts afresh: a page that was left half done cannot be taken up again."""
        folder = self.folder(task)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            run, verdict = task.attempt(errand, folder)
        except Problem as problem:
            result = Result(task.name, "error", str(problem))
        else:
            model = next((body["model"] for body in run.entries("run_started")), None)
            result = Result(task.name, answer=run.answer, model=model, usage=run.usage(), **vars(verdict))
        save(folder / "result.json", asdict(result))
        return result

    def hold_to(self, conditions: Json) -> None:
        path = self.root / "conditions.json"
        results = map(load, self.root.glob("runs/*/result.json"))
        if path.exists() and any(result and result.outcome != "error" for result in results):
            before = json.loads(path.read_bytes())
            changes = [
                f"{name} was {json.dumps(before.get(name))} and is {json.dumps(conditions.get(name))}"
                for name in sorted(before | conditions)
                if before.get(name) != conditions.get(name)
            ]
            if changes:
                raise Problem(
                    f"The results in {self.root} were earned otherwise: {'; '.join(changes)}. "
                    "Name another folder with --out."
                )
        save(path, conditions)


@contextlib.contextmanager
def opened(root: Path, conditions: Json) -> Iterator[Results]:
    root.mkdir(parents=True, exist_ok=True)
    with (root / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise Problem(f"Another evaluation is using {root}. Wait for it, or name another with --out.") from error
        results = Results(root)
        results.hold_to(conditions)
        yield results


def load(path: Path) -> Result | None:
    """One that is missing or damaged has yet to be earned."""
    try:
        fields = json.loads(path.read_bytes())
        return Result(**fields | {name: Usage(**fields[name]) for name in ("usage", "judging") if fields[name]})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def save(path: Path, value: Json) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(value, indent=2))
    draft.replace(path)
