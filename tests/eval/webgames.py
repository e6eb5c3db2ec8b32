"""WebGames: small challenges, each of which shows a password once it is solved."""

from dataclasses import dataclass
from pathlib import Path

from errand import Errand, Request, Run
from task import Question, Verdict

PUBLIC_SITE = "https://webgames.convergence.ai"


@dataclass(frozen=True)
class WebGames(Question):
    benchmark = "WebGames"
    method = "The answer must hold the challenge's password, in the same letter case."

    address: str
    password: str

    def request(self) -> Request:
        return Request(f"Solve the challenge at {self.address} and tell me the password that it then shows.")

    def judge(self, run: Run, errand: Errand, folder: Path) -> Verdict:
        return Verdict.of(self.password in (run.answer or ""), f"Expected: {self.password}")
