"""Times the window's start with 2,000 threads stored, and what it uses when idle, beside an empty Tauri app.

A start runs from the launch until the screen shows what it shows in the end: for Errand, the list of threads, the latest
one's conversation and the composer. Nothing is attached to either program; the display's memory is read.
The empty app is also started without compositing, which is how Errand draws where there is no graphics card.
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
BARE, INK, PAPER = 2, 1, 0
SHADES = bytes([BARE] + [INK] * 169 + [PAPER] * 86)
# The webview does not smooth its letters in the same way each time.
STRAY_INK = 0.05


class Screen:
    def __init__(self, file: Path) -> None:
        with file.open("rb") as opened:
            self.pixels = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)

    def look(self) -> bytes:
        """The shade of each pixel of every tenth line, by its green. The pixels follow a header."""
        line, end = WIDTH * 4, len(self.pixels)
        starts = range(end - line * HEIGHT, end, line * 10)
        return b"".join(self.pixels[at : at + line][1::4] for at in starts).translate(SHADES)

    def shows(self, picture: bytes) -> bool:
        unlike = (int.from_bytes(self.look()) ^ int.from_bytes(picture)).bit_count()
        return unlike <= STRAY_INK * picture.count(INK)

    def wait_for(self, picture: bytes) -> None:
        deadline = time.monotonic() + 60
        while not self.shows(picture):
            if time.monotonic() > deadline:
                raise SystemExit("The screen never came to look as it did the first time.")
            time.sleep(0.01)


def main() -> None:
    options = parser_for(__doc__, rounds=9).parse_args()
    url = Site().url("pages/wizard.html")
    empty_app = options.build / "examples/empty-app"
    commands = {
        "An empty Tauri app": [empty_app],
        "The same, not compositing": ["env", "WEBKIT_DISABLE_COMPOSITING_MODE=1", empty_app],
        f"Errand, {THREADS:,} threads": [options.build / "errand-desktop"],
    }
    with new_home(options.build) as home, open_display("-fbdir", str(home.folder)) as display:
        thread = home.run("run", home.expect(f"Press Continue at {url}", pressing(url, "Continue", 9)))
        home.copy(thread, [f"Fetch the invoice of order {number}" for number in range(1, THREADS)])
        home.errand("routine", "save", thread, "wizard")
        home.errand("routine", "schedule", "wizard", "--cron", "0 0 29 2 *")
        screen, variables = Screen(home.folder / "Xvfb_screen0"), home.variables | display
        blank, pictures, idle = screen.look(), [], []
        for name, command in commands.items():
            with running(command, variables) as process:
                time.sleep(SETTLING_SECONDS)
                idle.append(share_of_a_core(process.pid, IDLE_SECONDS))
                pictures.append(screen.look())
                if screen.shows(blank):
                    raise SystemExit(f"{name} shows no window.")
        starts: list[list[float]] = [[] for _ in commands]
        for _ in range(options.rounds):
            for command, picture, times in zip(commands.values(), pictures, starts, strict=True):
                screen.wait_for(blank)
                # The last one's webview outlives it by a moment.
                time.sleep(1)
                launched = time.monotonic()
                with running(command, variables):
                    screen.wait_for(picture)
                    times.append((time.monotonic() - launched) * 1000)

    *empty, errand = map(median, starts)
    rows = [
        ["Start, ms", *(f"{start:,.0f}" for start in [*empty, errand])],
        ["Errand's start divided by it", *(f"{errand / start:.2f}" for start in empty), ""],
        ["Idle, % of a core", *(f"{share:.2f}" for share in idle)],
    ]
    print_table(["", *commands], rows)


if __name__ == "__main__":
    main()
