"""The real window, on a display of its own, driven through WebDriver."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from processes import family

WIDTH, HEIGHT = 1400, 900
# What every function that is run in the page can use.
HELPERS = """
const frame = () => new Promise(requestAnimationFrame);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const find = (selector) => document.querySelector(selector);
const until = async (look) => { while (!look()) await frame(); return look(); };
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey: true }));
"""
SAY = """async (message) => {
  const field = await until(() => find("textarea[aria-label=Message]"));
  field.focus();
  document.execCommand("insertText", false, message);
  await frame();
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  await until(() => find("[role=log]")?.textContent.includes(message));
}"""
LEAVE = 'async () => { press("n"); await until(() => !find("[role=log]")); }'


class Window:
    def __init__(self, driver: subprocess.Popen[bytes], port: int, program: Path) -> None:
        self.session = f"http://127.0.0.1:{port}/session"
        options = {"webkitgtk:browserOptions": {"binary": str(program), "args": []}, "timeouts": {"script": 300_000}}
        self.session += "/" + self.send("", {"capabilities": {"alwaysMatch": options}})["sessionId"]
        self.process = family(driver.pid)[1]

    def send(self, path: str, body: dict | None, method: str = "POST") -> Any:
        request = Request(self.session + path, body and json.dumps(body).encode(), method=method)
        try:
            with build_opener(ProxyHandler({})).open(request) as reply:
                return json.load(reply)["value"]
        except HTTPError as error:
            raise SystemExit(f"The window answered: {error.read().decode()}") from None

    def run(self, function: str, *arguments: object) -> Any:
        """Calls an async JavaScript function in the page."""
        return self.send("/execute/sync", {"script": f"{HELPERS} return ({function})(...arguments)", "args": arguments})

    def say(self, message: str) -> None:
        self.run(SAY, message)

    def leave_thread(self) -> None:
        self.run(LEAVE)


@contextmanager
def running(command: list[str | Path], variables: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def open_display(*options: str) -> Iterator[dict[str, str]]:
    """Gives the variables that put a program on it."""
    variables = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with running(["Xvfb", "-displayfd", "1", *screen, "-nolisten", "tcp", "-noreset", *options], variables) as display:
        yield variables | {"DISPLAY": f":{int(display.stdout.readline())}"}


@contextmanager
def open_window(program: Path, variables: dict[str, str]) -> Iterator[Window]:
    with ExitStack() as stack:
        variables = stack.enter_context(open_display()) | {"TAURI_WEBVIEW_AUTOMATION": "true"} | variables
        with socket.create_server(("127.0.0.1", 0)) as spare:
            address = spare.getsockname()
        driver = stack.enter_context(running(["WebKitWebDriver", f"--port={address[1]}"], variables))
        while driver.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(address):
                break
            time.sleep(0.05)
        window = Window(driver, address[1], program)
        stack.callback(window.send, "", None, "DELETE")
        yield window
