"""A scripted model, a small site, and a person whose home names that model."""

import contextlib
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from errand import Json
from run import ROOT

ERRAND = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).absolute() / "debug/errand"
KEY = "made-up-key-7f3a"
PATIENCE = 300
PAGES = {
    "/hours": "<h1>Corner shop</h1><p>We open at nine.</p>",
    "/lever": "<button onclick=\"this.outerHTML = 'The password is ' + 'Ful' + 'crum'\">Pull</button>",
    "/cart": '<form method="post" action="/order"><p>Total: $40</p><button>Place order</button></form>',
}


@dataclass(frozen=True)
class Prompt:
    messages: list[Json]

    def text(self, role: str) -> str:
        contents = [message["content"] for message in self.messages if message["role"] == role]
        return "\n".join(content if isinstance(content, str) else json.dumps(content) for content in contents)

    def find(self, pattern: str, role: str = "tool") -> str:
        return str(re.findall(pattern, self.text(role))[-1])

    def ref(self, button: str) -> str:
        return self.find(rf'button "{button}" \[(e\d+)\]')


# An answer, an HTTP status, or a tool with its arguments.
Reply = str | int | tuple[str, Json]
Step = Reply | Callable[[Prompt], Reply]


def visit(prompt: Prompt) -> Reply:
    return "browser_navigate", {"url": prompt.find(r"http://\S+", "user")}


def click(button: str) -> Step:
    return lambda prompt: ("browser_click", {"target": prompt.ref(button)})


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        # The steps for the task that holds each key. The first key that fits counts.
        self.scripts: dict[str, Sequence[Step]] = {}
        self.prompts: list[Prompt] = []
        self.orders = 0


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self.send(200 if self.path in PAGES else 404, "text/html", f"<!doctype html>{PAGES.get(self.path)}")

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/order":
            self.server.orders += 1
            return self.send(200, "text/html", "Ordered.")
        prompt = Prompt(json.loads(body)["messages"])
        self.server.prompts.append(prompt)
        steps = next(steps for key, steps in self.server.scripts.items() if key in prompt.text("user"))
        step = steps[sum(message["role"] == "assistant" for message in prompt.messages)]
        reply = step(prompt) if callable(step) else step
        if self.headers["Authorization"] != f"Bearer {KEY}":
            reply = 401
        if isinstance(reply, int):
            return self.send(reply, "application/json", json.dumps({"error": {"message": "Refused."}}))
        message: Json = {"content": reply}
        if isinstance(reply, tuple):
            message = {"tool_calls": [{"function": {"name": reply[0], "arguments": reply[1]}}]}
        usage = {"prompt_tokens": 1000, "completion_tokens": 10}
        completion = {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}
        self.send(200, "application/json", json.dumps(completion))

    def send(self, status: int, kind: str, body: str) -> None:
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


class Stage(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.server = self.enterContext(Server())
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()
        self.addCleanup(self.server.shutdown)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.home, self.out = self.folder / "data/errand", self.folder / "out"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "XDG_DATA_HOME": str(self.home.parent),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/no-bus",
            "ERRAND_CHROMIUM": str(ROOT / "tests/bin/chromium-loopback"),
            "ERRAND_SEARCH_URL": self.server.address,
            "ERRAND_API_KEY": KEY,
        }
        self.threads()
        prices = {"scripted": {"input": 2, "output": 100}}
        model = {"base_url": f"{self.server.address}/v1", "name": "scripted", "prices": prices}
        # The person's own mode of approval must not reach the evaluation.
        self.settings: Json = {"model": model, "approve": "all"}
        with contextlib.closing(sqlite3.connect(self.home / "errand.db")) as connection, connection:
            connection.execute("REPLACE INTO settings (id, body) VALUES (1, ?)", [json.dumps(self.settings)])

    def threads(self) -> str:
        return subprocess.check_output([ERRAND, "threads"], env=self.environment, stderr=subprocess.STDOUT, text=True)

    def file(self, name: str, *records: Json) -> str:
        (self.folder / name).write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return str(self.folder / name)

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        command = [sys.executable, "-B", f"{ROOT}/tests/eval/run.py", f"--errand={ERRAND}", f"--out={self.out}"]
        process = subprocess.Popen(
            [*command, *arguments], env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def evaluate(self, *arguments: str, code: int = 0) -> str:
        """What it printed, with single spaces."""
        process = self.start(*arguments)
        printed, _ = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, code, printed)
        return " ".join(printed.split())

    def wait_until(self, holds: Callable[[], bool], claim: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline, claim)
            time.sleep(0.05)

    def results(self) -> dict[str, Json]:
        lines = map(json.loads, (self.out / "results.jsonl").read_text().splitlines())
        return {result["task"]: result for result in lines}

    def column(self, field: str) -> dict[str, Any]:
        return {task: result[field] for task, result in self.results().items()}
