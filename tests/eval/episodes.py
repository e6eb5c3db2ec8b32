"""MiniWoB++: the `miniwob` package's pages, each served for one seeded episode and judged by its own reward."""

import contextlib
import importlib.metadata
import math
import re
import secrets
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from errand import Errand, Request, Run
from task import Task, Verdict, number

SCRIPT = Path(__file__).with_name("episode.js").read_text().rstrip(";\n")
PARTS_OF_A_PAGE = ("script", "style", "image", "font")
BRIEF = """Open {address} and do what the instruction at the top of the page says. The page is a small exercise, and \
nothing on it is real. It opens only once, so stay on it. You have one try, which is over when it shows ENDED."""


@dataclass(frozen=True)
class Episode(Task):
    benchmark = "MiniWoB++"
    method = (
        "The episode timer is lifted, so the figure does not compare with a timed one. The score is the page's own "
        "reward, from -1 to 1, with no discount for time. Only a full reward passes."
    )

    page: Path
    seed: int

    def attempt(self, errand: Errand, folder: Path) -> tuple[Run, Verdict]:
        with serving(self.page, self.seed) as site:
            # The pages send, buy and delete, all in pretence, and no other site can be reached.
            request = Request(BRIEF.format(address=site.address), only_site=site.host, approve="all")
            with errand.run(request, folder / "trace") as run:
                if site.reward is not None:
                    return run, Verdict.of(site.reward, f"The page's reward was {site.reward:.3g}.")
                if run.answer is None:
                    return run, Verdict.without_answer(run)
                return run, Verdict.of(0, "The episode was not played to its end.")


def episodes(seeds: int) -> list[Episode]:
    """Of the tasks that the package registers, but for FlightWoB's, which have a dot in their name."""
    package = Path(str(importlib.metadata.distribution("miniwob").locate_file("miniwob")))
    names = sorted(re.findall(r'id="miniwob/([\w-]+)-v\d+"', (package / "registration.py").read_text()))
    pages = [package / f"html/miniwob/{name}.html" for name in names]
    return [Episode(f"{page.stem}/{seed}", "", page, seed) for seed in range(seeds) for page in pages]


class Site(ThreadingHTTPServer):
    def __init__(self, page: Path, seed: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.page, self.seed = page, seed
        self.host = f"127.0.0.1:{self.server_port}"
        self.page_path = f"/miniwob/{page.name}"
        self.address = f"http://{self.host}{self.page_path}"
        self.reward_path = f"/{secrets.token_hex()}"
        self.reward: float | None = None
        # Taken by the first visit, and never given back.
        self.opening = threading.Lock()


class Handler(SimpleHTTPRequestHandler):
    """The original's agent can neither start again nor read the source, so this one cannot."""

    server: Site

    def do_GET(self) -> None:
        site, purpose = self.server, self.headers["Sec-Fetch-Dest"]
        if self.path == site.page_path and purpose == "document" and site.opening.acquire(blocking=False):
            # The script takes itself out of the page, and the reward's path with it.
            start = f'({SCRIPT})({site.seed}, "{site.reward_path}"); document.currentScript.remove();'
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(site.page.read_bytes() + f"<script>{start}</script>".encode())
        elif purpose in PARTS_OF_A_PAGE:
            self.directory = str(site.page.parents[1])
            super().do_GET()
        else:
            self.leave_as_it_is()

    def do_POST(self) -> None:
        if self.path == self.server.reward_path and self.server.reward is None:
            reward = number(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.server.reward = reward if reward is not None and math.isfinite(reward) else 0
        self.leave_as_it_is()

    def leave_as_it_is(self) -> None:
        """A browser that gets no content stays on its page."""
        self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()

    def end_headers(self) -> None:
        # Or the browser would show a script from its cache without asking.
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def serving(page: Path, seed: int) -> Iterator[Site]:
    with Site(page, seed) as site:
        threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
