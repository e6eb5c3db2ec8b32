"""Measures the live view in the real window: its frames, what watching costs a step, and what a still page costs.

frames:  those that the live view paints of an animated page, beside what the webview paints of a canvas in the same
         place, from pictures that it already holds, with no page open.
step:    a click by a model that answers at once, with the live view hidden and shown.
idle:    all of Errand's processes, Chromium's too, while the live view shows a page that does nothing.
"""

import time
from itertools import pairwise
from statistics import mean, median

from homes import Script, new_home, parser_for, print_table, ref_of
from processes import share_of_a_core
from servers import Site
from window import open_window

SECONDS = 5
CLICKS = 40
SHOW = """async (shown) => {
  const canvas = () => find("[aria-label='Live browser'] canvas");
  if (Boolean(canvas()) !== shown) press("j");
  await until(() => Boolean(canvas()) === shown && !find(".live-waiting"));
  await pause(1000);
  return canvas()?.getBoundingClientRect().toJSON();
}"""
COUNT_FRAMES = """async (seconds) => {
  const context = find("[aria-label='Live browser'] canvas").getContext("2d");
  const draw = context.drawImage;
  let frames = 0;
  context.drawImage = (...picture) => { frames += 1; draw.apply(context, picture); };
  await pause(seconds * 1000);
  delete context.drawImage;
  return frames / seconds;
}"""
PAINT_FREELY = """async (seconds, { x, y, width, height }) => {
  const sized = () => Object.assign(document.createElement("canvas"), { width, height });
  const pictures = ["teal", "navy"].map((fillStyle) => {
    const context = Object.assign(sized().getContext("2d"), { fillStyle });
    context.fillRect(0, 0, width, height);
    return context.canvas;
  });
  const canvas = document.body.appendChild(sized());
  Object.assign(canvas.style, { position: "fixed", left: `${x}px`, top: `${y}px` });
  let frames = 0;
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await frame()) {
    canvas.getContext("2d").drawImage(pictures[frames++ % 2], 0, 0);
  }
  canvas.remove();
  return frames / seconds;
}"""


def opening(url: str) -> Script:
    yield "browser_navigate", {"url": url}
    return "It is open."


def clicking(times: list[float]) -> Script:
    button = ref_of((yield "browser_snapshot", {}), "Continue")
    moments = [time.monotonic()]
    for _ in range(CLICKS):
        yield "browser_click", {"target": button}
        moments.append(time.monotonic())
    times.append(mean(after - before for before, after in pairwise(moments)) * 1000)
    return "Clicked."


def main() -> None:
    options = parser_for(__doc__, rounds=3).parse_args()
    site = Site()
    moving, still = site.url("pages/animation.html"), site.url("pages/wizard.html")
    painted, possible, steps = [], [], {False: [], True: []}
    with new_home(options.build) as home, open_window(options.build / "errand-desktop", home.variables) as window:

        def do(message: str, script: Script) -> None:
            window.say(home.expect(message, script))
            home.wait_for(message)

        for _ in range(options.rounds):
            do(f"Open {moving}", opening(moving))
            place = window.run(SHOW, True)
            painted.append(window.run(COUNT_FRAMES, SECONDS))
            do(f"Open {still}", opening(still))
            for shown, times in steps.items():
                window.run(SHOW, shown)
                do("Press Continue", clicking(times))
            window.run(SHOW, False)
            possible.append(window.run(PAINT_FREELY, SECONDS, place))
        window.run(SHOW, True)
        time.sleep(SECONDS)
        idle = share_of_a_core(window.process, 4 * SECONDS)

    most, live, hidden, watched = map(median, [possible, painted, *steps.values()])
    rows = [
        ["Frames a second", f"{most:.1f}", f"{live:.1f}", f"{live / most:.2f}"],
        ["A step, ms", f"{hidden:.0f}", f"{watched:.0f}", f"{watched / hidden:.2f}"],
        ["Idle with a page open, % of a core", "", f"{idle:.2f}", ""],
    ]
    print_table(["", "Without the live view", "With it", "Ratio"], rows)


if __name__ == "__main__":
    main()
