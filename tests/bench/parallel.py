"""Runs eight threads at once in the real window, beside one alone, and fails if anything crosses between them.

On one page of one site, each types a word of its own and presses a button 20 times. That stores the word in a cookie
and in local storage, and shows all that is there. A thread must see its own word, its own count and nothing else.
"""

import threading
import time
from itertools import count
from statistics import median

from homes import Home, Script, new_home, parser_for, print_table, ref_of
from processes import resident_megabytes
from servers import Site
from window import Window, open_window

SIZES = [1, 8]
PRESSES = 20
NUMBERS = count(100)


def keeping(url: str, word: str, together: threading.Barrier, faults: list[str]) -> Script:
    together.wait()
    view = yield "browser_navigate", {"url": url}
    yield "browser_type", {"target": ref_of(view, "Word"), "text": word}
    for press in range(1, PRESSES + 1):
        result = yield "browser_click", {"target": ref_of(view, "Keep")}
        if f"Holds {word}=kept and {word},{press}." not in result:
            faults.append(f"At press {press}, the thread of {word} saw: {result}")
    return f"Kept {word}."


def time_threads(home: Home, window: Window, url: str, threads: int) -> float:
    together, faults = threading.Barrier(threads + 1, timeout=60), []
    words = [f"word{next(NUMBERS)}" for _ in range(threads)]
    messages = [home.expect(f"Keep {word} at {url}", keeping(url, word, together, faults)) for word in words]
    for message in messages:
        window.leave_thread()
        window.say(message)
    window.leave_thread()
    together.wait()
    started = time.monotonic()
    for message in messages:
        home.wait_for(message)
    if faults:
        raise SystemExit("\n".join(faults))
    return time.monotonic() - started


def main() -> None:
    options = parser_for(__doc__, rounds=3).parse_args()
    url = Site().url("pages/locker.html")
    times, memory = {size: [] for size in SIZES}, {size: [] for size in SIZES}
    for _ in range(options.rounds):
        with new_home(options.build) as home, open_window(options.build / "errand-desktop", home.variables) as window:
            # This one starts Chromium.
            time_threads(home, window, url, 1)
            for size in SIZES:
                times[size].append(time_threads(home, window, url, size) * 1000)
                memory[size].append(resident_megabytes(window.process))

    figures = {"Until all have finished, ms": times, "The app's own process, MB": memory}
    medians = {name: [median(values[size]) for size in SIZES] for name, values in figures.items()}
    rows = [[name, f"{one:,.0f}", f"{many:,.0f}", f"{many / one:.2f}"] for name, (one, many) in medians.items()]
    print_table(["", "One thread", "Eight at once", "Ratio"], rows)


if __name__ == "__main__":
    main()
