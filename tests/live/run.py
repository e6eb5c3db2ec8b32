"""Runs `errand` against real Ollama and llama.cpp servers.

The model is far too small to do a task. What is checked is the wire: that runs end cleanly on nonsense, that an
overflow is recovered from, that the task is never lost, and that the server can reuse the prompt.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time

import servers
from servers import CONTEXT, MODEL, ROOT

STEPS = 2
LEAST_REUSE = 0.9
LEAST_STEPS_COMPARED = 3
# Done, or stopped by a limit or a question.
CLEAN_EXITS = (0, 3)
SERVERS = {"ollama": servers.ollama, "llama.cpp": servers.llama_cpp}


class Trial:
    """The runs against one server, and what they showed."""

    def __init__(self, errand, home, site, base_url, exchanges):
        self.errand, self.home, self.site, self.base_url, self.exchanges = errand, home, site, base_url, exchanges
        self.failures = []

    def check(self, holds, claim):
        print(f"  {'ok    ' if holds else 'FAILED'} {claim}", flush=True)
        if not holds:
            self.failures.append(claim)

    def run(self, *arguments, **variables):
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": self.home,
            "ERRAND_HOME": f"{self.home}/errand",
            "ERRAND_CHROMIUM": str(ROOT / "tests/bin/chromium-loopback"),
            "ERRAND_SEARCH_URL": self.site,
            "ERRAND_BASE_URL": f"{self.base_url}/v1",
            "ERRAND_MODEL": MODEL,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.home}/no-bus",
        }
        command = [self.errand, "run", *arguments, "--json", "--approve", "none"]
        ended = subprocess.run(
            command,
            check=False,
            env=environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=1800,
        )
        events = [json.loads(line) for line in ended.stdout.splitlines()]
        if not events:
            raise SystemExit(f"errand wrote no events: {ended.stderr}")
        return ended.returncode, events

    def run_for_real(self, message, thread=None, most_steps=STEPS):
        """Returns the thread, and the requests for the run's steps."""
        started, before = time.monotonic(), len(self.exchanges)
        code, events = self.run(message, "--max-steps", str(most_steps), *(["--thread", thread] if thread else []))
        steps = [exchange for exchange in self.exchanges[before:] if is_step(exchange)]
        taken = sum(exchange.status == 200 for exchange in steps)
        ending = f"exit {code}, {events[-1].get('status')}, {taken} steps, {time.monotonic() - started:.0f} s"
        is_clean = code in CLEAN_EXITS and events[-1]["type"] == "finished" and 1 <= taken <= most_steps
        self.check(is_clean, f"the run ended cleanly within its limits ({ending})")
        if not is_clean:
            print(json.dumps(events[-3:], indent=2))
        return events[0]["thread"], steps

    def converse(self):
        task = f"When does the shop at {self.site}/shop open?"
        thread, steps = self.run_for_real(task)
        for message in ["Go on.", "Is it open now?", "Thank you."]:
            steps += self.run_for_real(message, thread)[1]
        self.check_task_kept(task, steps)
        return steps

    def overflow(self):
        task = f"Add up the ledgers at {self.site}"
        pages = [f"{self.site}/ledger/{number}" for number in range(3)]
        with servers.visitor(pages) as scripted:
            seeding = {"ERRAND_BASE_URL": f"{scripted}/v1", "ERRAND_CONTEXT": "16000"}
            _, events = self.run(task, "--max-steps", str(len(pages)), **seeding)
        _, steps = self.run_for_real("Go on.", events[0]["thread"], most_steps=1)
        statuses = [exchange.status for exchange in steps]
        recovered = statuses[:1] == [400] and "context" in str(steps[0].events) and statuses[-1] == 200
        self.check(recovered, f"the server refused a prompt that was too long, and took the next (HTTP {statuses})")
        self.check_task_kept(task, steps)
        return steps

    def check_task_kept(self, task, steps):
        self.check(all(task in str(step.request["messages"]) for step in steps), "every step's prompt held the task")

    def check_nothing_dropped(self, threads):
        """Had Ollama dropped a message, its count of a longer prompt would not be higher."""
        pairs = [(a.events[-1], b.events[-1]) for a, b in successive(threads)]
        counts = [(a["prompt_eval_count"], b["prompt_eval_count"]) for a, b in pairs if a["done"] and b["done"]]
        grows = len(counts) >= LEAST_STEPS_COMPARED and all(earlier < later <= CONTEXT for earlier, later in counts)
        self.check(grows, f"Ollama's count of the prompt grew with each step {counts}")
        self.check(all(exchange.path == "/api/chat" for exchange in self.exchanges), "it was asked in its own API")

    def check_reuse(self, threads):
        pairs = [(a.events[-1].get("timings"), b.events[-1].get("timings")) for a, b in successive(threads)]
        shares = [min(1, b["cache_n"] / (a["cache_n"] + a["prompt_n"])) for a, b in pairs if a and b]
        reused = len(shares) >= LEAST_STEPS_COMPARED and min(shares) >= LEAST_REUSE
        self.check(reused, f"each step reused the prompt before it ({', '.join(f'{share:.1%}' for share in shares)})")


def is_step(exchange):
    """As opposed to a side call, such as for a summary."""
    return any(name in exchange.request for name in ("tools", "format", "response_format"))


def successive(threads):
    """The pairs of steps with no compaction between them, which would have replaced the first message."""
    pairs = (pair for steps in threads for pair in itertools.pairwise(step for step in steps if step.status == 200))
    return [(a, b) for a, b in pairs if a.request["messages"][1] == b.request["messages"][1]]


def try_server(name, errand):
    print(name, flush=True)
    exchanges = []
    with (
        SERVERS[name]() as port,
        servers.relay(port, exchanges) as base_url,
        servers.serving(servers.Site) as site,
        tempfile.TemporaryDirectory() as home,
    ):
        trial = Trial(errand, home, site, base_url, exchanges)
        threads = [trial.converse(), trial.overflow()]
    (servers.LIVE / f"{name}.json").write_text(json.dumps([vars(exchange) for exchange in exchanges]))
    (trial.check_nothing_dropped if name == "ollama" else trial.check_reuse)(threads)
    return trial.failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("errand", help="the built binary")
    parser.add_argument("--only", choices=SERVERS)
    arguments = parser.parse_args()
    names = [arguments.only] if arguments.only else SERVERS
    failures = [failure for name in names for failure in try_server(name, os.path.abspath(arguments.errand))]
    if failures:
        sys.exit(f"{len(failures)} checks failed. The servers' logs and the requests are in {servers.LIVE}.")


if __name__ == "__main__":
    main()
