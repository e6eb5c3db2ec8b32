"""Real model servers on loopback, a relay that records what passes to them, and a site to read."""

import contextlib
import http.client
import json
import os
import random
import shutil
import socket
import subprocess
import threading
import time
import urllib.request
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIVE = ROOT / "target/live"
MODEL = "smol"
CONTEXT = 4096
# The model babbles up to whatever limit it is given, which takes minutes on one thread.
REPLY_TOKENS = 40
MODELFILE = f'''FROM {LIVE / "weights"}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx {CONTEXT}
PARAMETER num_thread 1
PARAMETER seed 1
'''


def program(name, package):
    return shutil.which(name) or str(LIVE / package / "bin" / name)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(name, command, ready_url, environment=None):
    with open(LIVE / f"{name}.log", "w") as log:
        process = subprocess.Popen(["nice", *command], env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while not answers(ready_url):
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{name} did not start. See {log.name}.")
            time.sleep(0.2)
        yield
    finally:
        process.terminate()
        process.wait()


def answers(url):
    with contextlib.suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url):
        return True
    return False


@contextlib.contextmanager
def ollama():
    """Yields its port. The first time, it imports the model."""
    port, binary = free_port(), program("ollama", "ollama")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(LIVE),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
    }
    with running("ollama", [binary, "serve"], f"http://127.0.0.1:{port}/api/version", environment):
        modelfile = LIVE / "Modelfile"
        if not modelfile.exists() or modelfile.read_text() != MODELFILE:
            draft = LIVE / "Modelfile.new"
            draft.write_text(MODELFILE)
            create = [binary, "create", MODEL, "--quantize", "q8_0", "--file", draft]
            subprocess.run(create, env=environment, check=True, capture_output=True)
            draft.rename(modelfile)
        yield port


@contextlib.contextmanager
def llama_cpp():
    """Yields its port. It serves the GGUF file that Ollama made of the model."""
    models = LIVE / ".ollama/models"
    if not (LIVE / "Modelfile").exists():
        with ollama():
            pass
    layers = json.loads(next(models.glob(f"manifests/*/library/{MODEL}/latest")).read_text())["layers"]
    weights = models / "blobs" / max(layers, key=lambda layer: layer["size"])["digest"].replace(":", "-")
    port = free_port()
    options = f"--alias {MODEL} --ctx-size {CONTEXT} --threads 1 --parallel 1 --seed 1 --chat-template chatml"
    command = [program("llama-server", "llama.cpp"), "--model", weights, "--port", str(port), *options.split()]
    with running("llama.cpp", command, f"http://127.0.0.1:{port}/health"):
        yield port


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def start(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def read_body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))


@contextlib.contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@dataclass
class Exchange:
    path: str
    request: dict
    status: int
    events: list = field(default_factory=list)


def relay(port, exchanges):
    """Changes nothing but the limit on a reply, and adds each request for a reply to `exchanges`."""

    class Relay(Handler):
        def do_GET(self):
            request = json.loads(self.read_body() or "{}")
            for holder, name in [(request, "max_tokens"), (request.get("options", {}), "num_predict")]:
                if name in holder:
                    holder[name] = REPLY_TOKENS
            body = json.dumps(request) if request else None
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as upstream:
                upstream.request(self.command, self.path, body, {"Content-Type": "application/json"})
                response = upstream.getresponse()
                exchange = Exchange(self.path, request, response.status)
                if "messages" in exchange.request:
                    exchanges.append(exchange)
                with contextlib.suppress(ConnectionError):
                    self.start(response.status, response.getheader("Content-Type"))
                    for line in response:
                        with contextlib.suppress(ValueError):
                            exchange.events.append(json.loads(line.removeprefix(b"data: ")))
                        self.wfile.write(line)

        do_POST = do_GET

    return serving(Relay)


class Site(Handler):
    """Ledgers of digits, each of which is a token: three times what Errand reckons for text."""

    def do_GET(self):
        digits = random.Random(self.path)
        rows = " ".join(str(digits.randrange(10**11, 10**12)) for _ in range(110))
        body = f"<p>{rows}</p>" if "ledger" in self.path else "<h1>Corner shop</h1><p>We open at nine.</p>"
        self.start(200, "text/html")
        self.wfile.write(f"<!doctype html><title>Corner shop</title>{body}".encode())


def visitor(urls):
    """A scripted model that opens these pages in turn, which the small one cannot be relied on to do."""
    urls = list(urls)

    class Visitor(Handler):
        def do_POST(self):
            message = {"content": "Ledgers"}
            if "tools" in json.loads(self.read_body()):
                call = {"name": "browser_navigate", "arguments": {"url": urls.pop(0)}}
                message = {"tool_calls": [{"function": call}]}
            self.start(200, "application/json")
            self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    return serving(Visitor)
