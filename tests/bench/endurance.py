"""Shows whether a step's time and the engine's memory stay flat over a long run.

A model that answers at once has `errand run` click a counter 1,000 times, and read the page at every tenth step.
Each figure is the median over 100 steps, and the last column is the late one divided by the early one.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from itertools import count, pairwise
from pathlib import Path
from statistics import median

from drivers import CHROMIUM, ERRAND
from servers import Model, Site, text_of

STEPS = 1000
EARLY, LATE = slice(50, 150), slice(STEPS - 100, STEPS)


def resident_megabytes(process: int) -> float:
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1000


def measure(context: int | None) -> dict[str, list[float]]:
    url, steps, memory = Site().url("pages/counter.html"), count(), []

    def brain(request: dict) -> dict:
        if "tools" not in request:
            return {"content": "The counter is being clicked."}
        step = next(steps)
        memory.append(resident_megabytes(errand.pid))
        if step > STEPS:
            return {"content": "Counted."}
        name, arguments = ("browser_navigate", json.dumps({"url": url})) if step == 0 else ("browser_read", "{}")
        if step % 10:
            told = next(text for message in request["messages"] if '"Count" [' in (text := text_of(message)))
            name, arguments = "browser_click", json.dumps({"target": re.search(r"\[(e\d+)\]", told)[1]})
        call = {"index": 0, "id": f"call{step}", "function": {"name": name, "arguments": arguments}}
        return {"tool_calls": [call]}

    model = Model(brain)
    with tempfile.TemporaryDirectory() as home:
        variables = {"ERRAND_BASE_URL": model.url, "ERRAND_MODEL": "instant", "ERRAND_CONTEXT": str(context or "")}
        variables |= {"ERRAND_HOME": home, "ERRAND_CHROMIUM": str(CHROMIUM), "HOME": home, "PATH": os.environ["PATH"]}
        command = [ERRAND, "run", "--max-steps", str(STEPS + 2), f"Click at {url}"]
        errand = subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        if errand.wait() != 0:
            raise SystemExit(f"The run ended with code {errand.returncode} after {len(memory)} steps.")
    times = [at for at, request in model.requests if "tools" in request]
    return {"a step, ms": [(after - before) * 1000 for before, after in pairwise(times)], "memory, MB": memory}


def main() -> None:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    print(f"{'':32}{'step 100':>10}{'step 1,000':>12}{'ratio':>8}")
    for context in (8000, None):
        for name, values in measure(context).items():
            early, late = median(values[EARLY]), median(values[LATE])
            label = f"{context or 128000} tokens: {name}"
            print(f"{label:32}{early:10.1f}{late:12.1f}{late / early:8.2f}")


if __name__ == "__main__":
    main()
