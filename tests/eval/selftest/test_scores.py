"""The rules of GAIA and AssistantBench, against values worked out from their definitions."""

import math
import unittest

from assistantbench import accuracy
from gaia import matches


class Scores(unittest.TestCase):
    def test_gaia(self) -> None:
        for answer, expected, is_right in [
            ("$1,200.0", "1200", True),
            ("12 km", "12", False),
            ("12.01", "12", False),
            ("Sea-gull.", "seagull", True),
            ("the seagull", "seagull", False),
            ("B; 3.0%", "b, 3", True),
            ("3, b", "b, 3", False),
            ("b, 3, c", "b, 3", False),
            ("St Ives, Hull", "St. Ives, Hull", False),
            ("", "0", False),
        ]:
            with self.subTest(answer=answer, expected=expected):
                self.assertEqual(matches(answer, expected), is_right)

    def test_assistantbench(self) -> None:
        records = '{"shop": "North Mill", "price": "$10"}\n{"shop": "Quay", "price": 4}'
        for answer, expected, score in [
            ("$14.5", "14.50", 1),
            ("[20]", "10", 1 - math.log(2)),
            ("5", "10", 1 - math.log(2)),
            ("30", "10", 0),
            ("-10", "10", 0),
            ("0", "0", 1),
            ("NaN", "10", 0),
            ("[10, 11]", "10", 0),
            ("ten", "10", 0),
            ("the North-Mill!", "North Mill", 1),
            ("North Road Mill", "North Mill", 0.8),
            ("4 rooms", "3 rooms", 0),
            ("", "North Mill", 0),
            ("[]", "North Mill", 0),
            ('["plum", "fig"]', "fig\nplum", 1),
            ('["plum", "fig", "pear"]', "fig\nplum", 2 / 3),
            # Taking the best pair first would give 0.4.
            ('["red fig jam", "red"]', "red fig\njam", (2 / 3 + 1 / 2) / 2),
            ('[{"shop": "quay", "price": "4"}, {"shop": "North Mill", "price": 10}]', records, 1),
            (records, records, 1),
            ('{"shop": "Quay"}', records, 1 / 3),
            ("Quay", records, 0),
        ]:
            with self.subTest(answer=answer, expected=expected):
                self.assertAlmostEqual(accuracy(answer, expected), score)
