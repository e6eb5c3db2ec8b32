"""Each benchmark from its tasks to the report."""

import os
import re
from unittest import mock

from episodes import Episode, episodes
from errand import Errand
from selftest.stage import ERRAND, KEY, Prompt, Reply, Stage, Step, click, visit

ASKED_FOR = r'Click on the "(\w+)" button'


def obey(prompt: Prompt) -> Reply:
    return "browser_click", {"target": prompt.ref(prompt.find(ASKED_FOR))}


def look(prompt: Prompt) -> Reply:
    return "read_file", {"path": prompt.find(r'Attached: "(.*?)"', "user")}


class MiniWoB(Stage):
    def test_an_episode_is_seeded_and_judged_by_the_page(self) -> None:
        self.server.scripts = {"click-button": [visit, obey, "Done."], "click-test": [visit, "I did it."]}
        printed = self.evaluate("--only=click-button", "--only=CLICK-TEST/0", "--seeds=2")

        self.assertEqual(
            self.column("score"),
            {"MiniWoB++/click-button/0": 1, "MiniWoB++/click-button/1": 1, "MiniWoB++/click-test/0": 0},
        )
        asked = {word for prompt in self.server.prompts for word in re.findall(ASKED_FOR, prompt.text("tool"))}
        self.assertEqual(asked, {"Ok", "okay"})
        self.assertIn("MiniWoB++ 2 of 3 66.7% 0.67 1 0 0 0 8 8,000 80 $0.0240", printed)
        for report in (printed, (self.out / "report.html").read_text()):
            self.assertIn("The episode timer is lifted", report)

    def test_the_reward_is_not_shown_and_there_is_no_script_source_or_second_try(self) -> None:
        def open_source(prompt: Prompt) -> Reply:
            return "browser_navigate", {"url": prompt.find(r"(http://\S+)/miniwob", "user") + "/core/core.js"}

        script: Step = "browser_evaluate", {"function": "() => core.endEpisode(1)"}
        elsewhere: Step = "browser_navigate", {"url": f"{self.server.address}/hours"}
        console: Step = "browser_console_messages", {}
        snapshot: Step = "browser_snapshot", {}
        steps = [visit, script, click("TWO"), console, visit, open_source, snapshot, click("ONE"), elsewhere, "Done."]
        self.server.scripts = {"click-test-transfer": steps}
        self.evaluate("--only=click-test-transfer")

        self.assertEqual(self.column("score"), {"MiniWoB++/click-test-transfer/0": -1})
        seen = self.server.prompts[-1].text("tool")
        self.assertIn("ENDED", seen)
        self.assertNotRegex(seen, "(?i)reward|seedrandom|Corner shop")

    def test_the_timer_is_lifted(self) -> None:
        real = next(episode.page for episode in episodes(1) if episode.id == "click-test/0")
        (self.folder / "core").symlink_to(real.parents[1] / "core")
        (self.folder / "miniwob").mkdir()
        page = self.folder / "miniwob/hasty.html"
        page.write_text(f"{real.read_text()}<script>core.EPISODE_MAX_TIME = 1</script>")
        self.server.scripts = {"hasty": [visit, click("Click Me!"), "Done."]}
        with mock.patch.dict(os.environ, self.environment, clear=True):
            _, verdict = Episode("hasty/0", "", page, 0).attempt(Errand(ERRAND, self.settings, "none"), self.folder)
        self.assertEqual(verdict.outcome, "passed", verdict)


class TaskFiles(Stage):
    def answer_once_pictured(self, _: Prompt) -> Reply:
        """A real model takes longer than a screenshot does."""
        self.wait_until(lambda: any(self.out.glob("runs/webvoyager-*/*/threads/*/screenshots/*.jpg")), "it is pictured")
        return "At nine."

    def test_four_formats_are_scored_and_reported_and_the_persons_home_is_left_alone(self) -> None:
        (self.folder / "crates.txt").write_text("There are 1,204 crates.")
        hours = f"{self.server.address}/hours"
        files = [
            self.file(
                "gaia.jsonl",
                {"task_id": "a", "Question": "--Crates?", "Level": 1, "Final answer": 1204, "file_name": "crates.txt"},
                {"task_id": "../<b>", "Question": "Capital?", "Level": 2, "Final answer": "Lima"},
                {"task_id": "c", "Question": "Capital?", "Level": 2, "Final answer": "?"},
            ),
            self.file("assistant.jsonl", {"id": "d", "task": "Fruit?", "answer": "fig\nplum"}),
            self.file("games.jsonl", {"id": "e", "path": "lever", "password": "Fulcrum"}),
            self.file("voyager.jsonl", {"id": "f", "web_name": "Shop", "ques": "Hours?", "web": hours}),
        ]
        self.server.scripts = {
            "Judge whether": [look, "The page says nine.\n**VERDICT: SUCCESS**"],
            "Crates?": [look, lambda prompt: "I read it.\n**Final answer:** " + prompt.find(r"are (\S+) crates")],
            "Capital?": ["FINAL ANSWER: <i>Quito"],
            "Fruit?": ['FINAL ANSWER:\n```json\n["Plum"]\n```'],
            "/lever": [visit, click("Pull"), lambda prompt: prompt.find(r"password is \w+")],
            "Hours?": [visit, self.answer_once_pictured],
        }
        threads = self.threads()
        before = set(self.home.iterdir())
        printed = self.evaluate(*files, f"--webgames-url={self.server.address}")

        self.assertEqual(
            {task: (result["outcome"], result["score"]) for task, result in self.results().items()},
            {
                "GAIA/a": ("passed", 1),
                "GAIA/../<b>": ("failed", 0),
                "GAIA/c": ("unscored", None),
                "AssistantBench/d": ("failed", 0.5),
                "WebGames/e": ("passed", 1),
                "WebVoyager/f": ("passed", 1),
            },
        )
        self.assertIn("GAIA 1 of 3 33.3% 0.33 1 1 0 0 4 4,000 40 $0.0120", printed)
        self.assertIn("WebVoyager (model-judged) 1 of 1", printed)
        self.assertIn("WebVoyager's judge 2 2,000 20 $0.0060", printed)
        self.assertNotIn("Lima", str(self.server.prompts))

        report = (self.out / "report.html").read_text()
        self.assertNotRegex(report, "<b>|<i>")
        links = re.findall('href="(.*?)"', report)
        self.assertEqual(len(links), 7)
        self.assertTrue(all((self.out / link).is_file() for link in links))
        self.assertIn("Pull", (self.out / self.column("folder")["WebGames/e"] / "trace.jsonl").read_text())

        self.assertEqual(self.threads(), threads)
        self.assertEqual(set(self.home.iterdir()), before)
        self.assertFalse([path for path in self.out.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()])

    def test_nothing_is_ordered_unless_approved_and_a_judge_that_did_not_look_passes_nothing(self) -> None:
        tasks = self.file("cart.jsonl", {"id": "a", "ques": "Order it.", "web": f"{self.server.address}/cart"})
        self.server.scripts = {
            "Judge whether": ["VERDICT: SUCCESS"],
            "Order it.": [visit, click("Place order"), self.answer_once_pictured],
        }
        self.assertIn("0 of 1 - - 0 1", self.evaluate(tasks))
        self.assertEqual(self.column("reason"), {"WebVoyager/a": "The judge saw no screenshot."})
        self.assertEqual(self.server.orders, 0)

        self.assertIn('approve was "none" and is "all"', self.evaluate(tasks, "--approve=all", code=2))
        self.out = self.folder / "approved"
        self.evaluate(tasks, "--approve=all", "--no-judge")
        self.assertEqual(self.column("reason"), {"WebVoyager/a": "No judge was asked."})
        self.assertEqual(self.server.orders, 1)
