"""Runs the configured model on MiniWoB++ and on task files. Run it again to resume. See docs/evaluation.md."""

import argparse
import io
import os
import re
import signal
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatchcase
from pathlib import Path

import report
import task_files
from episodes import episodes
from errand import Errand, Problem, carried_settings, persons_home
from results import Results, opened
from task import Task
from webgames import PUBLIC_SITE

ROOT = Path(__file__).resolve().parents[2]
# A wrong key or a service that is down would fail every task in turn.
MOST_ERRORS_IN_A_ROW = 5


def within(kind: type[int] | type[float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"give a number from {least} to {most}")
        return value

    return number


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="*", default=["miniwob"], metavar="SOURCE", help="a task file, or miniwob (the default)")
    add("--only", action="append", metavar="GLOB", help="the tasks whose id fits; it can be repeated")
    add("--list", action="store_true", help="name the tasks, and run none")
    add("--seeds", type=within(int, 1, 100), default=1, metavar="N", help="episodes of each MiniWoB++ task (1)")
    add("--jobs", type=within(int, 1, 64), default=4, metavar="N", help="tasks at a time (4)")
    add("--max-steps", type=within(int, 1, 10_000), metavar="N", help="for each task (as in Settings)")
    add("--max-cost", type=within(float, 0.001, 10_000), metavar="USD", help="for each task (as in Settings)")
    add("--approve", choices=["none", "all"], default="none", help="all lets it buy, send and delete on real sites")
    add("--no-judge", action="store_true", help="leave WebVoyager's tasks unscored")
    add("--webgames-url", default=PUBLIC_SITE, metavar="URL", help="where WebGames is served (its public site)")
    add("--out", type=Path, default=ROOT / "target/eval/results", metavar="FOLDER", help="(target/eval/results)")
    add("--errand", type=Path, default=ROOT / "target/release/errand", metavar="FILE", help="the built binary")
    return parser.parse_intermixed_args()


def choose(arguments: argparse.Namespace) -> list[Task]:
    options = task_files.Options(arguments.webgames_url, not arguments.no_judge)
    tasks: list[Task] = []
    for source in arguments.sources:
        is_miniwob = source.lower() in ("miniwob", "miniwob++")
        tasks += episodes(arguments.seeds) if is_miniwob else task_files.read(Path(source).expanduser(), options)
    if doubled := [name for name, count in Counter(task.name for task in tasks).items() if count > 1]:
        raise Problem(f"{doubled[0]} is in more than one of the sources. Run them apart.")
    for glob in arguments.only or []:
        if not any(fits(task, glob) for task in tasks):
            raise Problem(f"No task's id fits {glob}. See --list.")
    return [task for task in tasks if any(fits(task, glob) for glob in arguments.only or ["*"])]


def fits(task: Task, glob: str) -> bool:
    """An episode's id ends in its seed, which may be left out."""
    return any(fnmatchcase(name.lower(), glob.lower()) for name in (task.id, task.id.partition("/")[0], task.name))


def outstanding(tasks: Sequence[Task], results: Results) -> list[Task]:
    """Those that met an error come last, so that they cannot keep the rest from being run."""
    known = [(task, results.of(task)) for task in tasks]
    new = [task for task, result in known if not result]
    return new + [task for task, result in known if result and result.outcome == "error"]


def work(tasks: Sequence[Task], results: Results, errand: Errand, jobs: int) -> None:
    pool, errors = ThreadPoolExecutor(jobs), 0
    try:
        futures = [pool.submit(results.earn, task, errand) for task in tasks]
        for done, future in enumerate(as_completed(futures), 1):
            result = future.result()
            errors = errors + 1 if result.outcome == "error" else 0
            say(f"{done}/{len(tasks)} {result.outcome:8} {result.task}{f': {result.reason}' if errors else ''}")
            if errors == MOST_ERRORS_IN_A_ROW:
                say(f"Stopping after {errors} errors in a row.")
                return
    except KeyboardInterrupt:
        say("Stopping.")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        errand.stop()
        pool.shutdown()


def say(progress: str) -> None:
    print(printable(progress), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def evaluate(arguments: argparse.Namespace) -> int:
    tasks = choose(arguments)
    if arguments.list:
        print("\n".join(printable(task.name) for task in tasks))
        return 0
    if not os.access(arguments.errand, os.X_OK):
        raise Problem(f"There is no program at {arguments.errand}. Run `make build`, or name one with --errand.")
    limits = {name: value for name in ("max_steps", "max_cost") if (value := getattr(arguments, name))}
    errand = Errand(arguments.errand.absolute(), carried_settings(persons_home()) | limits, arguments.approve)
    conditions = errand.conditions()
    with opened(arguments.out.expanduser().absolute(), conditions) as results:
        left = outstanding(tasks, results)
        say(f"{len(left)} of {len(tasks)} tasks to run, {arguments.jobs} at a time. Ctrl+C stops.")
        work(left, results, errand, arguments.jobs)
        print(f"\n{report.write(results, tasks, conditions)}\n\nReport: {results.root / 'report.html'}", flush=True)
        if left := outstanding(tasks, results):
            say(f"Unfinished: {len(left)} of {len(tasks)} tasks. Run the same command again to resume.")
        return 3 if left else 0


if __name__ == "__main__":
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(evaluate(parse()))
    except (Problem, OSError) as problem:
        say(str(problem))
        sys.exit(2)
