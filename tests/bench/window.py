"""The real window, on a display of its own, driven through WebDriver."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener


class Window:
    def __init__(self, driver: str, program: Path) -> None:
        self.session = f"{driver}/session"
        options = {"webkitgtk:browserOptions": {"binary": str(program), "args": []}, "timeouts": {"script": 300_000}}
        self.session += "/" + self.send("", {"capabilities": {"alwaysMatch": options}})["sessionId"]

    def send(self, path: str, body: dict | None, method: str = "POST") -> dict:
        request = Request(self.session + path, body and json.dumps(body).encode(), method=method)
        with build_opener(ProxyHandler({})).open(request) as reply:
            return json.load(reply)["value"]

    def run(self, function: str, *arguments: object) -> dict:
        """Calls an async JavaScript function in the page."""
        return self.send("/execute/sync", {"script": f"return ({function})(...arguments)", "args": arguments})


@contextmanager
def open_window(program: Path, variables: dict[str, str]) -> Iterator[Window]:
    with ExitStack() as stack:

        def start(*command: str) -> subprocess.Popen[str]:
            process = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TAURI_WEBVIEW_AUTOMATION": "true"} | variables
        display = start("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
        env |= {"DISPLAY": f":{display.stdout.readline().strip()}", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        with socket.create_server(("127.0.0.1", 0)) as spare:
            address = spare.getsockname()
        driver = start("WebKitWebDriver", f"--port={address[1]}")
        while driver.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(address):
                break
            time.sleep(0.05)
        window = Window(f"http://127.0.0.1:{address[1]}", program)
        stack.callback(window.send, "", None, "DELETE")
        yield window
