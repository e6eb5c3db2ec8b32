"""GAIA: questions with one short answer, some about a file."""

import re
import string
from dataclasses import dataclass
from pathlib import Path

from errand import Errand, Request, Run
from task import Question, Verdict, final_answer, number

FORM = """End your reply with a line `FINAL ANSWER: ...` that holds a number, as few words as will do, or a list of \
those with commas between. Unless the question says otherwise, write numbers in digits with no unit or thousands \
separator, and words with no article or abbreviation."""


@dataclass(frozen=True)
class Gaia(Question):
    benchmark = "GAIA"
    method = "The answer must match the file's, by the leaderboard's rules for numbers, lists and words."

    question: str
    # Empty where it is withheld.
    expected: str
    attachment: Path | None

    def request(self) -> Request:
        return Request(f"{self.question}\n\n{FORM}", [self.attachment] if self.attachment else [])

    def judge(self, run: Run, errand: Errand, folder: Path) -> Verdict:
        if not self.expected:
            return Verdict("unscored", "The file has no answer for it.")
        line = final_answer(run).partition("\n")[0].strip("*` ")
        return Verdict.of(matches(line, self.expected), f"Expected: {self.expected}")


def matches(answer: str, expected: str) -> bool:
    """The expected answer decides the kind. Punctuation counts only in the items of a list."""
    if number(expected) is not None:
        return item_matches(answer, expected)
    given, wanted = re.split("[,;]", answer), re.split("[,;]", expected)
    if len(wanted) > 1:
        return len(given) == len(wanted) and all(map(item_matches, given, wanted))
    unpunctuated = str.maketrans("", "", string.punctuation)
    return squeezed(answer).translate(unpunctuated) == squeezed(expected).translate(unpunctuated)


def item_matches(answer: str, expected: str) -> bool:
    if (value := number(expected)) is not None:
        return number(re.sub("[$%,]", "", answer)) == value
    return squeezed(answer) == squeezed(expected)


def squeezed(text: str) -> str:
    return "".join(text.lower().split())
