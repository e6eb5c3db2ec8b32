"""Runs `errand` with the person's model, in a home that lasts for one run."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Left behind are the output folder, and any way into a browser that has the person's sign-ins.
CARRIED = ("model", "search", "safety", "disabled_tools", "max_steps", "max_minutes", "max_cost")
CARRIED_OF_BROWSER = re.compile(r"executable|viewport_.*|device_scale|.*_timeout_seconds|visual_mode|ordinary|proxy.*")
OTHER_BROWSER_VARIABLES = ("ERRAND_CDP", "BROWSERBASE_")
MODEL_VARIABLES = re.compile(
    r"ERRAND_(BASE_URL|API|EFFORT|TOOL_CALLS|CONTEXT)|(ERRAND|OPENAI|LMSTUDIO)_MODEL|(AZURE_OPENAI_)?DEPLOYMENT(_NAME)?"
)
# So that a run does not go on spending once the evaluation has been killed. Only Linux has it.
DYING_WITH_PARENT = ["setpriv", "--pdeathsig", "TERM"] if shutil.which("setpriv") else []


class Problem(Exception):
    """Its message is for the person."""


class Stopped(Exception):
    """The evaluation is ending, and the run under way does not count."""


@dataclass(frozen=True)
class Request:
    text: str
    attachments: Sequence[Path] = ()
    # The one site that the browser may reach. With it, the agent has no script, shell or search either.
    only_site: str | None = None
    # In place of the evaluation's own mode.
    approve: str | None = None


@dataclass(frozen=True)
class Usage:
    """Subagents included. What the service or the settings leave unknown is None."""

    steps: int = 0
    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cost: float | None = 0
    seconds: float = 0

    @staticmethod
    def total(parts: Sequence["Usage"]) -> "Usage":
        columns = {name: [getattr(part, name) for part in parts] for name in vars(Usage())}
        sums: Json = {name: None if None in column else sum(column) for name, column in columns.items()}
        return Usage(**sums)


@dataclass(frozen=True)
class Run:
    status: str
    answer: str | None
    # Why there is no answer.
    cause: str
    # The bodies of the log's entries, a subagent's among them.
    log: list[Json]
    seconds: float
    # The thread's files.
    folder: Path

    def entries(self, kind: str) -> list[Json]:
        return [body for body in self.log if body["type"] == kind]

    def usage(self) -> Usage:
        parts = [Usage(steps=len(self.entries("model_replied")), seconds=self.seconds)]
        for body in self.log:
            if used := body.get("usage"):
                parts.append(Usage(0, used["input_tokens"], used["output_tokens"], used.get("cost")))
            elif body["type"] == "model_replied":
                parts.append(Usage(0, None, None, None))
        return Usage.total(parts)


def persons_home() -> Path:
    if named := os.environ.get("ERRAND_HOME", "").strip():
        return Path(named)
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/errand"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "errand"


def carried_settings(home: Path) -> Json:
    """They say where the key is, and `errand` fetches it from there. It never passes through here."""
    database = (home / "errand.db").absolute()
    if not database.exists():
        return {}
    try:
        with contextlib.closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            saved = json.loads((connection.execute("SELECT body FROM settings").fetchone() or ["{}"])[0])
    except (sqlite3.Error, ValueError) as error:
        raise Problem(f"The settings in {database} cannot be read: {error}. Try `errand doctor`.") from error
    browser = {name: value for name, value in saved.get("browser", {}).items() if CARRIED_OF_BROWSER.fullmatch(name)}
    return {name: saved[name] for name in CARRIED if name in saved} | {"browser": browser}


class Errand:
    def __init__(self, binary: Path, settings: Json, approve: str) -> None:
        self.binary, self.settings, self.approve = binary, settings, approve
        self.lock = threading.Lock()
        self.processes: set[subprocess.Popen[str]] = set()
        self.is_stopped = False

    def conditions(self) -> Json:
        """What must stay the same for results to be added up."""
        model = self.settings.get("model", {})
        return (
            {f"model.{name}": value for name, value in model.items() if name not in ("keys", "prices", "proxy")}
            | {name: value for name, value in os.environ.items() if MODEL_VARIABLES.fullmatch(name)}
            | {name: self.settings.get(name) for name in ("max_steps", "max_minutes", "max_cost")}
            | {"visual_mode": self.settings.get("browser", {}).get("visual_mode", False), "approve": self.approve}
        )

    @contextlib.contextmanager
    def run(self, request: Request, trace: Path) -> Iterator[Run]:
        """Writes the trace as .jsonl and .html. A home of its own keeps a run from recalling any other."""
        with tempfile.TemporaryDirectory(prefix="home-", dir=trace.parent) as name:
            home = Path(name)
            self.furnish(home, request)
            options = ["--approve", request.approve or self.approve, *(f"--attach={p}" for p in request.attachments)]
            started = time.monotonic()
            output = self.call(home, "run", "--json", *options, "--", request.text)
            seconds = time.monotonic() - started
            ending = json.loads(output.rstrip().rpartition("\n")[2])
            if ending["type"] != "finished":
                raise Problem("errand ended in the middle of the run.")
            for suffix in (".jsonl", ".html"):
                self.call(home, "export", ending["thread"], f"--output={trace.with_suffix(suffix)}")
            _summary, *lines = trace.with_suffix(".jsonl").read_bytes().splitlines()
            bodies = [json.loads(line)["body"] for line in lines]
            log = [body["body"] if body["type"] == "subagent" else body for body in bodies]
            folder = home / "threads" / ending["thread"]
            yield Run(ending["status"], ending["answer"], cause_of(ending), log, seconds, folder)

    def furnish(self, home: Path, request: Request) -> None:
        disabled = [*self.settings.get("disabled_tools", []), "ask_user"]
        settings = self.settings | {"reflect": False, "disabled_tools": disabled}
        if request.only_site:
            disabled += ["browser_evaluate", "browser_console_messages", "shell", "web_search"]
            settings["safety"] = {"allowed_sites": [request.only_site]}
        # Any command creates the database.
        self.call(home, "threads")
        with contextlib.closing(sqlite3.connect(home / "errand.db")) as connection, connection:
            connection.execute("REPLACE INTO settings (id, body) VALUES (1, ?)", [json.dumps(settings)])

    def call(self, home: Path, *arguments: str) -> str:
        variables = {name: value for name, value in os.environ.items() if not name.startswith(OTHER_BROWSER_VARIABLES)}
        with self.lock:
            if self.is_stopped:
                raise Stopped
            process = subprocess.Popen(
                [*DYING_WITH_PARENT, str(self.binary), *arguments],
                env=variables | {"ERRAND_HOME": str(home)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                # Ctrl+C must reach it only through `stop`, or its end could be taken for a result.
                start_new_session=True,
            )
            self.processes.add(process)
        output, errors = process.communicate()
        with self.lock:
            self.processes.remove(process)
            if self.is_stopped:
                raise Stopped
        if process.returncode and not output:
            raise Problem(" ".join(errors.split()) or f"errand exited with {process.returncode}.")
        return output

    def stop(self) -> None:
        with self.lock:
            self.is_stopped = True
            for process in self.processes:
                process.terminate()


def cause_of(ending: Json) -> str:
    if error := ending["error"]:
        return f"{error['cause']} {error['next_step']}" if ending["status"] == "failed" else str(error["cause"])
    return f"It waited for a person: {ending['question']['text']}" if ending["question"] else ""
