"""Times the window's start with 2,000 threads stored, and what it uses when idle, beside an empty Tauri app.

A start runs from the launch until the screen shows what it shows in the end: for Errand, the list of threads, the latest
one's conversation and the composer. Nothing is attached to either program; the display's memory is read.
Idle counts all of a program's processes, its webview's too. Errand has a schedule to keep meanwhile.
"""

import mmap
import time
from pathlib import Path
from statistics import median

from homes import new_home, parser_for, pressing, print_table
from processes import share_of_a_core
from servers import Site
from window import HEIGHT, WIDTH, open_display, running

THREADS = 2_000
SETTLING_SECONDS = 10
IDLE_SECONDS = 30
# The rest leaves room for a blinking caret.
LIKENESS = 0.95


class Screen:
    def __init__(self, file: Path) -> None:
        with file.open("rb") as opened:
            self.pixels = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)

    def look(self) -> list[bytes]:
        """Every tenth line. The pixels follow a header."""
        line, end = WIDTH * 4, len(self.pixels)
        return [self.pixels[at : at + line] for at in range(end - line * HEIGHT, end, line * 10)]

    def shows(self, picture: list[bytes]) -> bool:
        return sum(a == b for a, b in zip(self.look(), picture, strict=True)) >= LIKENESS * len(picture)

    def wait_for(self, picture: list[bytes]) -> None:
        deadline = time.monotonic() + 60
        while not self.shows(picture):
            if time.monotonic() > deadline:
                raise SystemExit("The screen never came to look as it did the first time.")
            time.sleep(0.005)


def main() -> None:
    options = parser_for(__doc__, rounds=9).parse_args()
    url = Site().url("pages/wizard.html")
    programs = [options.build / "examples/empty-app", options.build / "errand-desktop"]
    with new_home(options.build) as home, open_display("-fbdir", str(home.folder)) as display:
        thread = home.run("run", home.expect(f"Press Continue at {url}", pressing(url, "Continue", 9)))
        home.copy(thread, [f"Fetch the invoice of order {number}" for number in range(1, THREADS)])
        home.errand("routine", "save", thread, "wizard")
        home.errand("routine", "schedule", "wizard", "--cron", "0 0 29 2 *")
        screen, variables = Screen(home.folder / "Xvfb_screen0"), home.variables | display
        blank, pictures, idle = screen.look(), [], []
        for program in programs:
            with running([program], variables) as process:
                time.sleep(SETTLING_SECONDS)
                idle.append(share_of_a_core(process.pid, IDLE_SECONDS))
                pictures.append(screen.look())
                if screen.shows(blank):
                    raise SystemExit(f"{program} shows no window.")
        starts: list[list[float]] = [[], []]
        for _ in range(options.rounds):
            for program, picture, times in zip(programs, pictures, starts, strict=True):
                screen.wait_for(blank)
                # The last one's webview outlives it by a moment.
                time.sleep(1)
                launched = time.monotonic()
                with running([program], variables):
                    screen.wait_for(picture)
                    times.append((time.monotonic() - launched) * 1000)

    empty, errand = map(median, starts)
    rows = [
        ["Start, ms", f"{empty:,.0f}", f"{errand:,.0f}", f"{errand / empty:.2f}"],
        ["Idle, % of a core", *(f"{share:.2f}" for share in idle), ""],
    ]
    print_table(["", "An empty Tauri app", f"Errand, {THREADS:,} threads", "Ratio"], rows)


if __name__ == "__main__":
    main()
