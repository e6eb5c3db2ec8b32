"""Times Errand beside its peers in one run. Read the ratios; the times drift with the machine.

    pace.py tools [-t errand,playwright,agent-browser,devtools]   the browser tools, over MCP
    pace.py agent [-t errand,browser-use]                         the whole loop, with an instant model

view:  a first look at a loaded page of the Python manual.
open:  loading that page, plus the look.
step:  from sending an action until the tool has shown its result, looking again if it must.
The last column is the best peer's figure divided by the first tool's: above 1 is a lead.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from itertools import count, pairwise
from statistics import median

from drivers import CHROMIUM, CONTROL, DRIVERS, ERRAND, FIELD, PEERS, Driver, Failed, find_ref
from servers import Model, Site, prompt_of, text_of, tool_call

PAGES = {"small": "index.html", "large": "library/stdtypes.html", "huge": "genindex-all.html"}
STEPS = {"instant": "Sort", "fetched": "Load", "navigated": "Details", "typed": "Note"}
Figures = dict[str, float]
BROWSER_USE = """
import asyncio, sys
from browser_use import Agent, Browser, ChatOpenAI
task, url, chromium = sys.argv[1:]
browser = Browser(executable_path=chromium, headless=True, enable_default_extensions=False,
                  viewport={"width": 1280, "height": 800})
llm = ChatOpenAI(model="instant", base_url=url, api_key="none")
asyncio.run(Agent(task, llm=llm, browser=browser, use_judge=False, directly_open_url=False).run(20))
"""


def since(started: float) -> float:
    return (time.monotonic() - started) * 1000


def time_view(tool: Driver, url: str) -> tuple[float, float, int]:
    started = time.monotonic()
    tool.open(url)
    opening = since(started)
    time.sleep(0.5)
    started = time.monotonic()
    view = tool.look()
    return opening + since(started), since(started), len(view)


def time_step(tool: Driver, url: str, result: str) -> tuple[float, int, int]:
    tool.open(url)
    ref = find_ref(tool.look(), STEPS[result], FIELD if result == "typed" else CONTROL)
    time.sleep(0.3)
    calls, started = tool.calls, time.monotonic()
    shown = tool.type(ref, result) if result == "typed" else tool.click(ref)
    while f"Result {result}" not in shown:
        if since(started) > 10_000:
            raise Failed(f"the {result} result never showed")
        shown = tool.look()
    return since(started), len(shown), tool.calls - calls


def measure_tools(name: str, site: Site) -> Figures:
    figures: Figures = {}
    started = time.monotonic()
    with DRIVERS[name](timeout=120) as tool:
        tool.open(site.url("pages/steps.html"))
        tool.look()
        figures["start ms"] = since(started)
        for result in STEPS:
            ms, chars, calls = time_step(tool, site.url("pages/steps.html"), result)
            figures |= {f"step {result} ms": ms, f"step {result} chars": chars, f"step {result} calls": calls}
        for size, page in PAGES.items():
            whole, ms, chars = time_view(tool, site.url(f"docs/{page}"))
            figures |= {f"open {size} ms": whole, f"view {size} ms": ms, f"view {size} chars": chars}
    return figures


def run_agent(name: str, home: str, model: Model, task: str) -> subprocess.CompletedProcess[str]:
    if name == "errand":
        command = [ERRAND, "run", "--approve", "all", task]
        env = {
            "ERRAND_HOME": home,
            "ERRAND_CHROMIUM": CHROMIUM,
            "ERRAND_BASE_URL": model.url,
            "ERRAND_MODEL": "instant",
        }
    else:
        command = [str(PEERS / "browser-use/bin/python"), "-c", BROWSER_USE, task, model.url, CHROMIUM]
        offline = ["ANONYMIZED_TELEMETRY", "BROWSER_USE_CLOUD_SYNC", "BROWSER_USE_VERSION_CHECK"]
        env = dict.fromkeys(offline, "false") | {"BROWSER_USE_CONFIG_DIR": home}
    return subprocess.run(
        command, env=os.environ | env, cwd=home, input="", capture_output=True, text=True, timeout=180, check=False
    )


def measure_agent(name: str, site: Site) -> Figures:
    url = site.url("pages/wizard.html")
    turns = count()

    def errand_brain(request: dict) -> dict:
        turn = next(turns) if request.get("tools") else None
        if turn is None or turn > 10:
            return {"content": "Finished."}
        if turn == 0:
            return tool_call(turn, "browser_navigate", url=url)
        views = (text_of(m) for m in reversed(request["messages"]) if m["role"] == "tool")
        ref = next(filter(None, (find_ref(view, "Continue") for view in views)))
        return tool_call(turn, "browser_click", target=ref)

    def browser_use_brain(request: dict) -> dict:
        turn = next(turns)
        action: dict = {"done": {"text": "Finished.", "success": True}}
        if turn == 0:
            action = {"navigate": {"url": url}}
        elif turn <= 10:
            button = re.search(r"\[(\d+)\]<button id=next", prompt_of(request))
            action = {"click": {"index": int(button[1])}}
        notes = dict.fromkeys(["thinking", "evaluation_previous_goal", "memory", "next_goal"], "")
        return {"content": json.dumps(notes | {"action": [action]})}

    site.finished = 0
    task = f"Open {url} and press Continue ten times."
    model = Model(errand_brain if name == "errand" else browser_use_brain)
    with tempfile.TemporaryDirectory() as home:
        started = time.monotonic()
        run = run_agent(name, home, model, task)
        total = since(started)
    time.sleep(0.3)
    if site.finished != 1:
        raise Failed(f"{name} did not finish the task: {run.stderr[-300:]}")
    steps = [(at, request) for at, request in model.requests if request.get("tools") or request.get("response_format")]
    prompts = [prompt_of(request) for _, request in steps]
    arrivals = [at for at, _ in steps]
    fresh = [len(b) - len(os.path.commonprefix([a, b])) for a, b in pairwise(prompts)]
    return {
        "task ms": total,
        "step ms": median(b - a for a, b in pairwise(arrivals[1:])) * 1000,
        "first prompt chars": len(prompts[0]),
        "all prompts chars": sum(len(prompt_of(request)) for _, request in model.requests),
        "uncached chars a step": median(fresh),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("layer", choices=["tools", "agent"])
    parser.add_argument("-t", "--tools")
    parser.add_argument("-n", "--rounds", type=int, default=3)
    args = parser.parse_args()
    measure, everyone = (
        (measure_tools, DRIVERS) if args.layer == "tools" else (measure_agent, ["errand", "browser-use"])
    )
    names = args.tools.split(",") if args.tools else list(everyone)
    site = Site()
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(args.rounds):
        for name in names:
            for figure, value in measure(name, site).items():
                samples[figure][name].append(value)
    table = {figure: [median(by_tool[name]) for name in names] for figure, by_tool in samples.items()}
    print(f"{'':24}" + "".join(f"{name:>15}" for name in names))
    for figure, row in table.items():
        lead = f"{min(row[1:]) / row[0]:9.2f}x" if row[1:] else ""
        print(f"{figure:24}" + "".join(f"{value:15,.0f}" for value in row) + lead)


main()
