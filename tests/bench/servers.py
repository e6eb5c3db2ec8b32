"""The pages that are timed, and a model that answers at once. Both listen on loopback only."""

import json
import mimetypes
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

FOLDERS = {"pages": Path(__file__).parent / "pages", "docs": Path("/usr/share/doc/python3/html")}


class Server(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, handler: type[BaseHTTPRequestHandler]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """Browsers drop connections whenever they leave a page."""


class Handler(BaseHTTPRequestHandler):
    def reply(self, body: bytes, kind: str) -> None:
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args: object) -> None:
        pass


class Site(Server):
    def __init__(self) -> None:
        self.finished = 0
        super().__init__(SiteHandler)

    def url(self, path: str) -> str:
        return f"http://shop.localhost:{self.server_port}/{path}"


class SiteHandler(Handler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        route, _, rest = url.path.lstrip("/").partition("/")
        time.sleep(int(query.get("ms", 0)) / 1000)
        if route == "echo":
            self.reply(query["text"].encode(), "text/plain")
        elif route in FOLDERS and ".." not in rest and (FOLDERS[route] / rest).is_file():
            self.reply((FOLDERS[route] / rest).read_bytes(), mimetypes.guess_type(rest)[0] or "text/plain")
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        self.server.finished += self.path == "/done"
        self.reply(b"", "text/plain")


class Model(Server):
    """Chat Completions. `brain` turns a request into the assistant's message."""

    def __init__(self, brain: Callable[[dict], dict]) -> None:
        self.brain = brain
        self.requests: list[tuple[float, dict]] = []
        super().__init__(ModelHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"


class ModelHandler(Handler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((time.monotonic(), request))
        message = {"role": "assistant"} | self.server.brain(request)
        finish = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "finish_reason": finish, "delta" if request.get("stream") else "message": message}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        body = json.dumps({"id": "reply", "created": 0, "model": "instant", "choices": [choice], "usage": usage})
        if request.get("stream"):
            self.reply(f"data: {body}\n\ndata: [DONE]\n\n".encode(), "text/event-stream")
        else:
            self.reply(body.encode(), "application/json")


def tool_call(turn: int, name: str, **arguments: object) -> dict:
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": 0, "id": f"call_{turn}", "type": "function", "function": function}]}


def text_of(message: dict) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def prompt_of(request: dict) -> str:
    """The request as a server would lay it out for its prompt cache, images left out."""
    turns = (m["role"] + text_of(m) + json.dumps(m.get("tool_calls", "")) for m in request["messages"])
    return json.dumps([request.get("tools"), request.get("response_format")], separators=(",", ":")) + "".join(turns)
