"""A data folder that is thrown away afterwards, a script for the model that works in it, and ways to fill it."""

import argparse
import inspect
import json
import os
import sqlite3
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from drivers import CHROMIUM, CONTROL, FIELD, ROOT, find_ref
from servers import Model, text_of, tool_call

# Yields a tool's name and arguments, is sent the result, and returns the answer.
Script = Generator[tuple[str, dict[str, object]], str, str]
HOUR_MS = 3_600_000


def parser_for(description: str, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--build", type=lambda text: Path(text).resolve(), default=ROOT / "target/release", help="the binaries' folder"
    )
    parser.add_argument("-n", "--rounds", type=int, default=rounds)
    return parser


def print_table(header: list[str], rows: list[list[str]]) -> None:
    lines = ["| " + " | ".join(cells) + " |" for cells in [header, *rows]]
    print(lines[0], "|---|" + "--:|" * (len(header) - 1), *lines[1:], "", sep="\n", flush=True)


def ref_of(view: str, name: str) -> str:
    ref = find_ref(view, name, CONTROL) or find_ref(view, name, FIELD)
    if not ref:
        raise LookupError(f"No control is called {name} in:\n{view}")
    return ref


class Home:
    """Its model answers at once. A message that `expect` was given plays that script, and any other ends at once."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.scripts: dict[str, Script] = {}
        self.calls = count()
        self.model = Model(self.reply)
        self.variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "ERRAND_HOME": str(folder / "errand"),
            "ERRAND_CHROMIUM": CHROMIUM,
            "ERRAND_BASE_URL": self.model.url,
            "ERRAND_MODEL": "instant",
        }

    def expect(self, message: str, script: Script) -> str:
        self.scripts[message] = script
        return message

    def wait_for(self, message: str) -> None:
        """Until its script has been played and its run has ended well."""
        latest = """SELECT run_open, (SELECT body FROM entries WHERE thread = threads.id
                                      AND body ->> 'type' = 'run_finished' ORDER BY seq DESC)
                    FROM threads WHERE id = (SELECT thread FROM entries WHERE body ->> 'text' = ? ORDER BY id DESC)"""
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            time.sleep(0.01)
            if inspect.getgeneratorstate(self.scripts[message]) == inspect.GEN_CLOSED:
                with self.database() as database:
                    is_open, ending = database.execute(latest, [message]).fetchone()
                if not is_open and json.loads(ending)["status"] == "done":
                    return
        raise SystemExit(f"This errand did not finish: {message}")

    def reply(self, request: dict) -> dict:
        said = next(text_of(message) for message in reversed(request["messages"]) if message["role"] == "user")
        script = next((script for message, script in list(self.scripts.items()) if message in said), None)
        if not script or "tools" not in request:
            return {"content": "Noted."}
        last = request["messages"][-1]
        try:
            name, arguments = script.send(text_of(last) if last["role"] == "tool" else None)
        except StopIteration as end:
            return {"content": end.value or "Noted."}
        return tool_call(next(self.calls), name, **arguments)

    def errand(self, *arguments: str) -> str:
        command = [self.build / "errand", *arguments]
        run = subprocess.run(command, env=self.variables, input="", capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise SystemExit(f"errand {' '.join(arguments)} ended with code {run.returncode}:\n{run.stderr[-2000:]}")
        return run.stdout

    def run(self, *arguments: str) -> str:
        """Gives the thread of a command that starts one."""
        return json.loads(self.errand(*arguments, "--json").splitlines()[-1])["thread"]

    @contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.folder / "errand/errand.db")) as connection, connection:
            connection.row_factory = sqlite3.Row
            yield connection

    def entries(self, thread: str) -> list[tuple[int, dict]]:
        """Each with its time in milliseconds."""
        with self.database() as database:
            rows = database.execute("SELECT created_at, body FROM entries WHERE thread = ? ORDER BY seq", [thread])
            return [(at, json.loads(body)) for at, body in rows]

    def copy(self, thread: str, titles: list[str], rewrite: Callable[[list[dict]], list[dict]] = list) -> None:
        """Stores the thread again under each title, each an hour older than the last. Running them would take long."""
        bodies = [json.dumps(body) for body in rewrite([body for _, body in self.entries(thread)])]
        with self.database() as database:
            original = dict(database.execute("SELECT * FROM threads WHERE id = ?", [thread]).fetchone())
            insert = f"INSERT INTO threads VALUES ({', '.join(f':{column}' for column in original)})"
            for age, title in enumerate(titles, 1):
                name, at = uuid.uuid4().hex, original["created_at"] - age * HOUR_MS
                own = {"id": name, "title": title, "folded_title": title.lower(), "created_at": at, "updated_at": at}
                database.execute(insert, original | own)
                database.executemany(
                    "INSERT INTO entries (thread, seq, created_at, body) VALUES (?, ?, ?, ?)",
                    ((name, seq, at, body) for seq, body in enumerate(bodies, 1)),
                )


@contextmanager
def new_home(build: Path) -> Iterator[Home]:
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as folder:
        yield Home(build, Path(folder))


def pressing(url: str, name: str, times: int) -> Script:
    button = ref_of((yield "browser_navigate", {"url": url}), name)
    for _ in range(times):
        yield "browser_click", {"target": button}
    return f"Pressed {name} {times} times."
