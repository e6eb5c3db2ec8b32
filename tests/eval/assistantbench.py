"""AssistantBench: questions whose answer is a number, words, a list or records, with credit for being near."""

import json
import math
import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from munkres import Munkres

from errand import Errand, Json, Request, Run
from task import Question, Verdict, final_answer, number

FORM = """End your reply with `FINAL ANSWER:` and then only the answer: a number with no unit or thousands separator, \
a few words, or a JSON list of strings or of objects. If you could not find it, leave that empty."""
# Pairing takes cubic time.
MOST_ITEMS = 200


@dataclass(frozen=True)
class AssistantBench(Question):
    benchmark = "AssistantBench"
    method = "The score is the authors' accuracy, which gives partial credit. Only a full score passes."

    question: str
    # An item a line. Empty where it is withheld.
    expected: str

    def request(self) -> Request:
        return Request(f"{self.question}\n\n{FORM}")

    def judge(self, run: Run, errand: Errand, folder: Path) -> Verdict:
        if not self.expected:
            return Verdict("unscored", "The file has no answer for it.")
        return Verdict.of(accuracy(final_answer(run), self.expected), "Expected: " + self.expected.replace("\n", " | "))


def accuracy(answer: str, expected: str) -> float:
    """From 0 to 1. The expected answer decides the kind."""
    lines = [line for line in expected.split("\n") if line.strip()]
    given = parsed(answer)
    items = given if isinstance(given, list) else [given]
    if len(lines) == 1 and isinstance(wanted := quantity(lines[0]), float):
        return likeness(quantity(items[0]), wanted) if len(items) == 1 else 0
    records = [parsed(line) for line in lines]
    if all(isinstance(record, dict) for record in records):
        items = [parsed(line) for line in given.split("\n")] if isinstance(given, str) else items
        return best_pairing(items, records, record_likeness)
    return best_pairing(items, lines, word_overlap) if answer.strip() else 0


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def quantity(value: Any) -> Any:
    """A float if it reads as one. As in the authors' scorer, a comma is a decimal point."""
    if type(value) not in (str, int, float):
        return value
    amount = number(re.sub(r"[$%]|sqft| square kilometers", " ", str(value)).replace(",", "."))
    return amount if amount is not None and math.isfinite(amount) else str(value)


def likeness(given: Any, wanted: Any) -> float:
    if type(given) is not type(wanted):
        return 0
    if isinstance(wanted, list):
        return best_pairing(given, wanted, word_overlap)
    if not isinstance(wanted, float):
        return word_overlap(given, wanted)
    # A ratio needs something in place of zero.
    ratio = (given or 1e-4) / (wanted or 1e-4)
    return max(0, 1 - abs(math.log(ratio))) if ratio > 0 else 0


def record_likeness(given: Any, wanted: Json) -> float:
    """The F1 of the fields, each counted by how near its value is."""
    if not isinstance(given, dict) or not given:
        return 0
    shared = sum(likeness(quantity(given[key]), quantity(wanted[key])) for key in wanted if key in given)
    return 2 * shared / (len(given) + len(wanted))


def word_overlap(given: Any, wanted: Any) -> float:
    """The F1 of the words, or 0 if it has none of the wanted numbers."""
    ours, theirs = words(str(given)), words(str(wanted))
    numbers = {word for word in theirs if number(word) is not None}
    if numbers and not numbers & ours:
        return 0
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1


def words(text: str) -> set[str]:
    found = set()
    for token in re.split(r"[\s-]", text.lower()):
        bare = token if number(token) is not None else token.translate(str.maketrans("", "", string.punctuation))
        found.add(bare if (value := number(bare)) is None else str(value))
    return found - {"", "a", "an", "the"}


def best_pairing(given: Sequence[Any], wanted: Sequence[Any], score: Callable[[Any, Any], float]) -> float:
    """The mean score when the items are paired off as well as they can be. One that is left over scores 0."""
    if not given or not wanted:
        return 0
    scores = [[score(ours, theirs) for ours in given[:MOST_ITEMS]] for theirs in wanted[:MOST_ITEMS]]
    pairs: list[tuple[int, int]] = Munkres().compute([[1 - value for value in row] for row in scores])
    return sum(scores[row][column] for row, column in pairs) / max(len(given), len(wanted))
