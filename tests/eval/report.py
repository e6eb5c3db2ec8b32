"""Adds the results up, for the terminal and as a page that links to each trace."""

import json
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from html import escape
from pathlib import Path

from errand import Json, Usage
from results import Result, Results
from task import Task

Pairs = Sequence[tuple[Task, Result | None]]

USAGE = ["Steps", "Tokens in", "Tokens out", "Cost", "Time"]
SUMMARY = ["Benchmark", "Passed", "Success", "Score", "Failed", "Unscored", "Errors", "Not run", *USAGE]
COUNTING = (
    "Success and the mean score are of all the tasks that were run: an unscored task or an error is never a pass. "
    "Steps, tokens, cost and time are totals, and ? is what the service or the settings leave unknown."
)


def write(results: Results, tasks: Sequence[Task], conditions: Json) -> str:
    """Writes report.html and results.jsonl, and returns the summary."""
    pairs = [(task, results.of(task)) for task in tasks]
    benchmarks = {task.benchmark: [p for p in pairs if p[0].benchmark == task.benchmark] for task in firsts(tasks)}
    models = ", ".join(sorted({result.model for _, result in pairs if result and result.model})) or "no model"
    summary = [row for name, own in benchmarks.items() for row in summary_rows(name, own)]
    settled = ", ".join(f"{name} {value}" for name, value in conditions.items() if value not in (None, ""))
    page = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Errand with {escape(models)}</title>',
        f"<style>{Path(__file__).with_name('report.css').read_text()}</style>",
        f"<h1>Errand with {escape(models)}</h1><p>{COUNTING}</p>",
        table(SUMMARY, [list(map(escape, row)) for row in summary]),
        *(section(name, own, results) for name, own in benchmarks.items()),
        f"<h2>Conditions</h2><p>{escape(settled)}</p>",
    ]
    (results.root / "report.html").write_text("\n".join(page), encoding="utf-8")
    lines = [asdict(result) | {"folder": f"runs/{task.folder_name}"} for task, result in pairs if result]
    (results.root / "results.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    notes = [COUNTING, *(f"{task.benchmark}: {task.method}" for task in firsts(tasks))]
    return "\n\n".join([f"Errand with {models}", aligned([SUMMARY, *summary]), *(textwrap.fill(n, 110) for n in notes)])


def firsts(tasks: Sequence[Task]) -> list[Task]:
    """One task of each benchmark."""
    return list({task.benchmark: task for task in tasks}.values())


def summary_rows(name: str, pairs: Pairs) -> list[list[str]]:
    rows = [totals(name, pairs)]
    if judging := [result.judging for _, result in pairs if result and result.judging]:
        rows[0][0] += " (model-judged)"
        rows.append([f"{name}'s judge", *[""] * (len(SUMMARY) - len(USAGE) - 1), *amounts(Usage.total(judging))])
    return rows


def totals(name: str, pairs: Pairs) -> list[str]:
    run = [result for _, result in pairs if result]
    count = Counter(result.outcome for result in run)
    scores = [result.score for result in run if result.score is not None]
    rates = [f"{count['passed'] / len(run):.1%}", f"{sum(scores) / len(run):.2f}"] if scores else ["-", "-"]
    others = [count["failed"], count["unscored"], count["error"], len(pairs) - len(run)]
    usage = Usage.total([result.usage for result in run])
    return [name, f"{count['passed']} of {len(run)}", *rates, *map(str, others), *amounts(usage)]


def amounts(usage: Usage) -> list[str]:
    counts = [
        "?" if count is None else f"{count:,}" for count in (usage.steps, usage.input_tokens, usage.output_tokens)
    ]
    time = f"{usage.seconds:.1f} s" if usage.seconds < 600 else f"{usage.seconds / 60:,.0f} min"
    return [*counts, "?" if usage.cost is None else f"${usage.cost:,.4f}", time]


def section(name: str, pairs: Pairs, results: Results) -> str:
    parts = [f"<h2>{escape(name)}</h2><p>{escape(pairs[0][0].method)}</p>"]
    if len(groups := sorted({task.group for task, _ in pairs})) > 1:
        rows = [totals(escape(group or "Other"), [p for p in pairs if p[0].group == group]) for group in groups]
        parts.append(table(["Group", *SUMMARY[1:]], rows))
    if rows := [task_row(task, result, results.folder(task)) for task, result in pairs if result]:
        parts.append(table(["Task", "Outcome", "Score", *USAGE, "Detail"], rows, "tasks"))
    return "\n".join(parts)


def task_row(task: Task, result: Result, folder: Path) -> list[str]:
    def link(file: str, words: str) -> str:
        return f'<a href="runs/{folder.name}/{file}">{words}</a>' if (folder / file).exists() else words

    answer = [f"Answered: {escape(tail(result.answer))}"] if result.answer else []
    reason = escape(textwrap.shorten(result.reason, 400, placeholder="…"))
    return [
        link("trace.html", escape(task.id)),
        f'<b class="{result.outcome}">{result.outcome}</b>',
        "-" if result.score is None else f"{result.score:.2f}",
        *amounts(result.usage),
        "<br>".join([*answer, link("judge.html", reason)]),
    ]


def tail(answer: str) -> str:
    """The part that is scored comes last."""
    return answer if len(answer) <= 200 else f"…{answer[-200:]}"


def table(header: list[str], rows: list[list[str]], kind: str = "totals") -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{title}</th>" for title in header)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="{kind}"><tr>{head}</tr>\n{body}</table>'


def aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)
