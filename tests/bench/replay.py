"""Times a routine's steps beside the same steps taken by a model that answers at once.

The errand works through five desks, on pages with a table of 60 orders. It is saved with `errand routine save`, and
then run live and replayed in turns. A step runs from the end of the one before until its own, by the thread's log.
So a live step includes the call to the model, and a replayed one finding its target and checking the step before.
"""

from collections import defaultdict
from itertools import pairwise
from statistics import mean, median

from homes import Home, Script, new_home, parser_for, print_table, ref_of
from servers import Site

DESKS = 5
KINDS = [
    "Typing",
    "Choosing from a list",
    "A click with an instant result",
    "A click in a row",
    "A click that navigates",
]


def errand(url: str) -> Script:
    view = yield "browser_navigate", {"url": url}
    for _ in range(DESKS):
        yield "browser_type", {"target": ref_of(view, "Note"), "text": "Checked"}
        yield "browser_select_option", {"target": ref_of(view, "Priority"), "values": ["Urgent"]}
        yield "browser_click", {"target": ref_of(view, "Sort")}
        yield "browser_click", {"target": ref_of(view.partition("Order 1003")[2], "Flag")}
        view = yield "browser_click", {"target": ref_of(view, "Hand over")}
    return "Every desk is done."


def steps_of(home: Home, thread: str) -> tuple[list[str], list[int]]:
    """What was done, and how long each step after the first took."""
    ends = [(at, body) for at, body in home.entries(thread) if body["type"] == "action_finished"]
    return [body["summary"] for _, body in ends], [after - before for (before, _), (after, _) in pairwise(ends)]


def main() -> None:
    options = parser_for(__doc__, rounds=5).parse_args()
    url = Site().url("pages/desk.html")
    times: dict[str, dict[str, list[int]]] = {"live": defaultdict(list), "replayed": defaultdict(list)}
    with new_home(options.build) as home:

        def live() -> str:
            return home.run("run", home.expect(f"Work through the desks at {url}", errand(url)))

        recorded = live()
        expected = steps_of(home, recorded)[0]
        home.errand("routine", "save", recorded, "desks", "--no-repeat")
        for _ in range(options.rounds):
            threads = {"live": live()}
            asked = len(home.model.requests)
            threads["replayed"] = home.run("routine", "run", "desks")
            if len(home.model.requests) > asked:
                raise SystemExit("The replay called the model.")
            for way, thread in threads.items():
                done, lengths = steps_of(home, thread)
                if done != expected:
                    raise SystemExit(f"The {way} run took other steps than the recorded one:\n{done}\n{expected}")
                for kind, length in zip(KINDS * DESKS, lengths, strict=True):
                    times[way][kind].append(length)

    figures = {kind: [median(by_kind[kind]) for by_kind in times.values()] for kind in KINDS}
    figures["Their mean"] = [mean(column) for column in zip(*figures.values(), strict=True)]
    rows = [[kind, f"{live:.0f}", f"{again:.0f}", f"{again / live:.2f}"] for kind, (live, again) in figures.items()]
    print_table(["A step, in milliseconds", "Live", "Replayed", "Ratio"], rows)


if __name__ == "__main__":
    main()
