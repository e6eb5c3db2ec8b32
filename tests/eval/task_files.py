"""Reads a benchmark's tasks from JSON or JSON Lines. Each record's fields tell its format."""

import io
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from assistantbench import AssistantBench
from errand import Json, Problem
from gaia import Gaia
from task import Task
from webgames import PUBLIC_SITE, WebGames
from webvoyager import WebVoyager

LARGEST_FILE = 50_000_000
LONGEST_FIELD = 20_000


@dataclass(frozen=True)
class Options:
    webgames_site: str = PUBLIC_SITE
    judge: bool = True


def read(path: Path, options: Options) -> list[Task]:
    text, tasks = text_of(path), []
    lines: dict[str, int] = {}
    for line, value in values(path, text):
        try:
            task = task_of(Record(value), path.absolute().parent, options)
            if task.name in lines:
                raise Problem(f"The id {task.id} is on line {lines[task.name]} too. Give each task its own.")
        except Problem as problem:
            raise Problem(f"{path}, line {line}: {problem}") from problem
        lines[task.name] = line
        tasks.append(task)
    if not tasks:
        raise Problem(f"{path} has no tasks.")
    return tasks


def text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise Problem(f"{path} is over {LARGEST_FILE // 10**6} MB. Split it.")
    try:
        return io.StringIO(data.decode(json.detect_encoding(data)), newline=None).read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Problem(f"{path}, line {line}: This is not UTF-8. Save it as JSON or JSON Lines in UTF-8.") from error


def values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """The items of one list, or else values that follow one another, each with the line on which it starts."""
    # Numbers stay as they are spelled. NaN is how pandas writes a missing value.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    position, counted, line = 0, 0, 1
    try:
        if text.lstrip().startswith("["):
            decoder.decode(text)
            position, text = text.index("[") + 1, text[: text.rindex("]")]
        while found := re.compile(r"[^\s,]").search(text, position):
            line += text.count("\n", counted, found.start())
            counted = found.start()
            value, position = decoder.raw_decode(text, counted)
            yield line, value
    except json.JSONDecodeError as error:
        # A line that is cut short is noticed only at the start of the next.
        line = text[: error.pos].rstrip().count("\n") + 1 if error.pos > counted and error.colno == 1 else error.lineno
        raise Problem(f"{path}, line {line}: This is not JSON ({error.msg.removesuffix(' at')}).") from error
    except RecursionError as error:
        raise Problem(f"{path}, line {line}: This is nested too deeply.") from error


class Record:
    """A field's name may be in any letter case, with spaces or underscores."""

    def __init__(self, value: Any) -> None:
        if not isinstance(value, dict):
            raise Problem("A task must be a JSON object.")
        self.fields: Json = {plain(name): field for name, field in value.items()}

    def has(self, name: str) -> bool:
        return plain(name) in self.fields

    def optional(self, name: str) -> str:
        value = self.fields.get(plain(name))
        if value is None:
            return ""
        if not isinstance(value, str):
            raise Problem(f'"{name}" must be text or a number.')
        if len(value) > LONGEST_FIELD:
            raise Problem(f'"{name}" is over {LONGEST_FIELD:,} characters.')
        if re.search("[\0\ud800-\udfff]", value):
            raise Problem(f'"{name}" has a broken character.')
        return value.strip()

    def required(self, name: str) -> str:
        if not (value := self.optional(name)):
            raise Problem(f'"{name}" is missing or empty.')
        return value


def plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def task_of(record: Record, folder: Path, options: Options) -> Task:
    required, optional = record.required, record.optional
    if record.has("ques") or record.has("web"):
        return WebVoyager(required("id"), optional("web_name"), required("ques"), required("web"), options.judge)
    if record.has("Question") or record.has("task_id"):
        level, expected = optional("Level").removesuffix(".0"), optional("Final answer")
        # The test set has a question mark for each answer.
        expected = "" if expected == "?" else expected
        file = attachment(folder, optional("file_name"))
        return Gaia(required("task_id"), level and f"Level {level}", required("Question"), expected, file)
    if record.has("task"):
        return AssistantBench(required("id"), optional("difficulty"), required("task"), optional("answer"))
    if record.has("password") or record.has("path"):
        path = optional("path") or required("id")
        address = f"{options.webgames_site.rstrip('/')}/{quote(path.lstrip('/'))}"
        return WebGames(optional("id") or path, optional("difficulty"), address, required("password"))
    raise Problem(
        'This is in no known format. A task has "ques" (WebVoyager), "Question" (GAIA), "task" (AssistantBench) or '
        '"password" (WebGames).'
    )


def attachment(folder: Path, name: str) -> Path | None:
    """A task file is somebody else's, and must not choose which of the person's files the model gets."""
    if not name:
        return None
    if Path(name).name != name:
        raise Problem(f'"file_name" must be a plain name, not {name}.')
    if not os.path.isfile(folder / name):
        raise Problem(f"{name} is missing. Put it beside the task file.")
    return folder / name
