"""Kills, stops, errors, limits, and several tasks at a time."""

import signal
import threading
from pathlib import Path

from selftest.stage import KEY, PATIENCE, Prompt, Reply, Stage


def processes_in(folder: Path) -> list[Path]:
    def is_there(process: Path) -> bool:
        try:
            return f"ERRAND_HOME={folder}".encode() in (process / "environ").read_bytes()
        except OSError:
            return False

    return list(filter(is_there, Path("/proc").glob("[0-9]*")))


class Resuming(Stage):
    def questions(self, *names: str, answer: str = "yes") -> str:
        return self.file("tasks.jsonl", *({"task_id": n, "Question": f"{n}?", "Final answer": answer} for n in names))

    def asked(self, name: str) -> int:
        return sum(f"{name}?" in prompt.text("user") for prompt in self.server.prompts)

    def test_a_kill_or_a_stop_loses_only_the_runs_under_way(self) -> None:
        tasks = self.questions("right", "wrong", "slow-1", "slow-2")
        both_under_way, release = threading.Barrier(3, timeout=PATIENCE), threading.Event()
        self.addCleanup(release.set)

        def hang(_: Prompt) -> Reply:
            both_under_way.wait()
            release.wait()
            return "no"

        self.server.scripts = {"right?": ["yes"], "wrong?": ["no"], "slow-": [hang]}
        for ending, code in [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGTERM, 3)]:
            process = self.start(tasks, "--jobs=2")
            both_under_way.wait()
            self.assertIn("Another evaluation is using", self.evaluate(tasks, code=2))
            self.assertTrue(processes_in(self.out))
            process.send_signal(ending)
            self.assertEqual(process.wait(PATIENCE), code)
            self.wait_until(lambda: not processes_in(self.out), "no run outlives the evaluation")
        self.assertEqual(self.column("outcome"), {"GAIA/right": "passed", "GAIA/wrong": "failed"})

        self.server.scripts["slow-"] = ["yes"]
        self.assertIn("GAIA 3 of 4 75.0%", self.evaluate(tasks))
        self.assertEqual([self.asked(name) for name in ("right", "wrong", "slow-1")], [1, 1, 3])
        self.assertEqual(list(self.out.glob("runs/*/home-*")), [])

    def test_errors_stop_it_early_and_are_tried_again(self) -> None:
        tasks = self.questions(*"abcdefg")
        self.server.scripts = {"?": ["yes"]}
        self.environment["ERRAND_API_KEY"] = "wrong"
        printed = self.evaluate(tasks, "--jobs=1", code=3)
        self.assertIn("Stopping after 5 errors in a row", printed)
        self.assertEqual(set(self.column("outcome").values()), {"error"})
        self.assertEqual(self.asked("g"), 0)

        self.environment["ERRAND_API_KEY"] = KEY
        self.assertIn("GAIA 7 of 7", self.evaluate(tasks))

    def test_a_limit_fails_a_task_an_edit_reruns_it_and_another_model_is_not_mixed_in(self) -> None:
        self.server.scripts = {"long?": [("list_files", {}), "yes"], "short?": ["yes"]}
        self.environment["ERRAND_MODEL"] = "unpriced"
        printed = self.evaluate(self.questions("long", "short"), "--max-steps=1")
        self.assertIn("GAIA 1 of 2 50.0% 0.50 1 0 0 0 2 2,000 20 ?", printed)
        self.assertIn("limit", self.column("reason")["GAIA/long"])

        edited = self.questions("short", answer="no")
        self.assertIn("GAIA 0 of 1", self.evaluate(edited, "--max-steps=1"))
        self.environment["ERRAND_MODEL"] = "other"
        self.assertIn('ERRAND_MODEL was "unpriced" and is "other"', self.evaluate(edited, "--max-steps=1", code=2))
