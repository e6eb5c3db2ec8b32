"""Shows whether a step's time and the engine's memory stay flat over a long run.

A model that answers at once has `errand run` click a counter 1,000 times, and read the page at every tenth step.
Each figure is the mean of the 100 steps around its column, and the last column is the last figure divided by the first.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from itertools import count, pairwise
from statistics import mean

from drivers import CHROMIUM, ERRAND
from processes import processor_milliseconds, resident_megabytes
from servers import Model, Site, text_of

STEPS = 1000
MARKS = [100, 250, 500, 750, 950]


def measure(context: int | None) -> dict[str, list[float]]:
    url, steps, memory, work = Site().url("pages/counter.html"), count(), [], []

    def brain(request: dict) -> dict:
        if "tools" not in request:
            return {"content": "The counter is being clicked."}
        step = next(steps)
        memory.append(resident_megabytes(errand.pid))
        work.append(processor_milliseconds(errand.pid))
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
    return {
        "a step, ms": [(after - before) * 1000 for before, after in pairwise(times)],
        "the engine's CPU a step, ms": [after - before for before, after in pairwise(work)],
        "the engine's memory, MB": memory,
    }


def main() -> None:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    print("| Around step |", " | ".join(map(str, MARKS)), "| Ratio |")
    print("|---|" + "--:|" * (len(MARKS) + 1))
    for context in (8000, None):
        for name, values in measure(context).items():
            figures = [mean(values[mark - 50 : mark + 50]) for mark in MARKS]
            cells = " | ".join(f"{figure:.1f}" for figure in figures)
            print(f"| {context or 128000:,} tokens: {name} | {cells} | {figures[-1] / figures[0]:.2f} |")


if __name__ == "__main__":
    main()
