"""One interface over Errand and three peers, each driven through its own MCP server."""

import json
import os
import queue
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM = str(ROOT / "tests/bench/chromium")
ERRAND = os.environ.get("ERRAND_BIN", str(ROOT / "target/release/errand"))
PEERS = ROOT / "target/bench"
MODULES = PEERS / "node_modules"
REF = re.compile(r"(?:\[|\bref=)((?:f\d+)?e\d+)\b|\buid=(\d+_\d+)")
FIELD = re.compile(r"\b(textbox|searchbox|combobox|listbox|spinbutton|slider|Date)\b")
CONTROL = re.compile(r"\b(button|link|checkbox|radio|option|menuitem|tab|switch|clickable)\b")


class Failed(Exception):
    pass


def find_ref(view: str, name: str, role: re.Pattern[str] = CONTROL) -> str | None:
    """The ref of the first control of that role and name."""
    refs = (REF.search(line) for line in view.splitlines() if role.search(line) and re.search(f'"{name} ?"', line))
    return next((ref[1] or ref[2] for ref in refs if ref), None)


class Driver:
    """Actions return the tool's reply; `look` returns its view of the page."""

    def __init__(self, timeout: float = 15) -> None:
        self.timeout = timeout
        self.folder = Path(tempfile.mkdtemp(prefix="bench-"))
        self.calls = self.next_id = 0
        command, env = self.launch()
        self.process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=os.environ | env,
            text=True,
            start_new_session=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.inbox: queue.Queue[str] = queue.Queue()
        threading.Thread(target=self.pump, daemon=True).start()
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def launch(self) -> tuple[list[str], dict[str, str]]:
        raise NotImplementedError

    def pump(self) -> None:
        for line in self.process.stdout:
            self.inbox.put(line)
        self.inbox.put("")

    def send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def request(self, method: str, **params: object) -> dict:
        self.next_id += 1
        self.send(id=self.next_id, method=method, params=params)
        while True:
            try:
                line = self.inbox.get(timeout=self.timeout)
            except queue.Empty:
                raise Failed(f"no answer in {self.timeout:g} s") from None
            if not line:
                raise Failed("the server exited")
            message = json.loads(line)
            if message.get("id") == self.next_id and "method" not in message:
                if "error" in message:
                    raise Failed(message["error"]["message"])
                return message["result"]

    def call(self, tool: str, **arguments: object) -> str:
        result = self.request("tools/call", name=tool, arguments=arguments)
        text = self.expand("\n".join(part.get("text", "") for part in result["content"]))
        self.calls += 1
        if result.get("isError"):
            raise Failed(text)
        return text

    def expand(self, text: str) -> str:
        return text

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            self.process.stdin.close()
            self.process.wait(5)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        shutil.rmtree(self.folder, ignore_errors=True)


class Playwright(Driver):
    def launch(self):
        cli = str(MODULES / "@playwright/mcp/cli.js")
        flags = ["--headless", "--isolated", "--caps=vision", "--viewport-size=1280x800"]
        return ["node", cli, *flags, "--executable-path", CHROMIUM], {}

    def expand(self, text):
        """Its replies link to a snapshot file, which a client then reads."""
        return re.sub(r"- \[Snapshot\]\((.+)\)", lambda m: (self.folder / m[1]).read_text(), text)

    def open(self, url):
        return self.call("browser_navigate", url=url)

    def look(self):
        return self.call("browser_snapshot")

    def click(self, ref):
        return self.call("browser_click", target=ref)

    def type(self, ref, text):
        return self.call("browser_type", target=ref, text=text)


class Errand(Playwright):
    def launch(self):
        env = {"ERRAND_HOME": str(self.folder / "home"), "ERRAND_CHROMIUM": CHROMIUM}
        return [ERRAND, "mcp", "--approve", "all"], env

    def expand(self, text):
        return text


class AgentBrowser(Driver):
    def launch(self):
        return [str(MODULES / "agent-browser/bin/agent-browser-linux-x64"), "mcp", "--tools=all"], {
            "AGENT_BROWSER_EXECUTABLE_PATH": CHROMIUM,
            "AGENT_BROWSER_SESSION": self.folder.name,
            "AGENT_BROWSER_DOWNLOAD_PATH": str(self.folder),
            "AGENT_BROWSER_IDLE_TIMEOUT_MS": "60000",
        }

    def do(self, verb, **arguments):
        return self.call(f"agent_browser_{verb}", **arguments)

    def open(self, url):
        return self.do("open", url=url)

    def look(self):
        return self.do("snapshot", interactive=False)

    def type(self, ref, text):
        return self.do("fill", selector=f"@{ref}", text=text)

    def click(self, ref):
        return self.do("click", selector=f"@{ref}")

    def __exit__(self, *_):
        with suppress(Failed, OSError):
            self.do("close")
        super().__exit__()


class DevTools(Driver):
    def launch(self):
        flags = ["--headless", "--isolated", "--experimentalVision", "--viewport=1280x800"]
        quiet = ["--no-usage-statistics", "--no-performance-crux"]
        command = [str(MODULES / ".bin/chrome-devtools-mcp"), *flags, *quiet, "--executablePath", CHROMIUM]
        return command, {"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"}

    def do(self, tool, **arguments):
        return self.call(tool, pageId=1, **arguments)

    def act(self, tool, **arguments):
        return self.do(tool, includeSnapshot=True, **arguments)

    def open(self, url):
        return self.do("navigate_page", url=url)

    def look(self):
        return self.do("take_snapshot")

    def click(self, ref):
        return self.act("click", uid=ref)

    def type(self, ref, text):
        return self.act("fill", uid=ref, value=text)


DRIVERS = {"errand": Errand, "playwright": Playwright, "agent-browser": AgentBrowser, "devtools": DevTools}
