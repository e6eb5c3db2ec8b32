"""Task files as people save them."""

import json
import tempfile
import unittest
from pathlib import Path

from errand import Problem
from gaia import Gaia
from task import Task
from task_files import Options, read

RECORDS = [
    {"task_id": "a", "Question": "Café\u2028hours?", "Level": 1, "Final answer": "9", "file_name": ""},
    {"task_id": 2, "Question": "Where?", "Level": "2", "Final answer": "?", "file_name": None},
]
FIRST, SECOND = (json.dumps(record, ensure_ascii=False) for record in RECORDS)
CLEAN = f"{FIRST}\n{SECOND}\n"


class Reading(unittest.TestCase):
    def read(self, content: str | bytes) -> list[Task]:
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "tasks.json"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, Options())

    def test_every_way_of_saving_reads_the_same(self) -> None:
        tasks = [Gaia("a", "Level 1", "Café\u2028hours?", "9", None), Gaia("2", "Level 2", "Where?", "", None)]
        contents: list[str | bytes] = [
            CLEAN,
            CLEAN.encode("utf-8-sig"),
            CLEAN.encode("utf-16"),
            CLEAN.replace("\n", "\r\n"),
            f"\n \n{FIRST}\n\n\t\n{SECOND}",
            json.dumps(RECORDS),
            json.dumps(RECORDS, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
            CLEAN.replace("Final answer", "final_answer").replace("Question", "question").replace("null", "NaN"),
        ]
        for content in contents:
            with self.subTest(content=content):
                self.assertEqual(self.read(content), tasks)

    def test_a_bad_file_is_named_with_its_line(self) -> None:
        cases: list[tuple[str | bytes, str]] = [
            (f"{FIRST}\r\n\r\n{SECOND[:-1]}\r\n{FIRST}", "line 3: This is not JSON"),
            (f"{FIRST}\n{SECOND[:-1]}\n\n", "line 2: This is not JSON"),
            (f"{FIRST}\nnonsense", "line 2: This is not JSON"),
            (f"[\n{FIRST},\n{SECOND}", "line 3: This is not JSON"),
            (f'[\n{FIRST},\n\n{{"task_id": "b"}}\n]', 'line 4: "Question" is missing'),
            (f"{CLEAN}{FIRST}", "line 3: The id a is on line 1 too"),
            (f"{CLEAN}7", "line 3: A task must be a JSON object"),
            ('{"prompt": "Hello"}', "line 1: This is in no known format"),
            ('{"id": "a", "task": ["Hello"]}', 'line 1: "task" must be text'),
            ('{"id": "a", "task": "\\ud800"}', 'line 1: "task" has a broken character'),
            ('{"id": "a", "path": "a", "password": " "}', 'line 1: "password" is missing'),
            (json.dumps({"id": "a", "task": "x" * 20_001}), 'line 1: "task" is over 20,000'),
            (FIRST.replace('""', '"gone.pdf"'), "line 1: gone.pdf is missing"),
            (FIRST.replace('""', '"../notes.txt"'), 'line 1: "file_name" must be a plain name'),
            (f"{SECOND}\n{FIRST}".encode("cp1252", "ignore"), "line 2: This is not UTF-8"),
            ("[" * 100_000, "line 1: This is nested too deeply"),
            ("[]", "has no tasks"),
            ("", "has no tasks"),
        ]
        for content, message in cases:
            with self.subTest(message=message), self.assertRaisesRegex(Problem, f"tasks.json,? {message}"):
                self.read(content)
