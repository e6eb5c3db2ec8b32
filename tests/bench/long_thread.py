"""Opens and scrolls a thread of 5,000 steps in the real window, beside one of 200.

open:    from the click on the thread until its answer is painted.
stall:   the longest time between two frames meanwhile.
unfold:  from a click on "Show earlier steps" until they are painted: the first time, and the slowest until all show.
frame:   the time between frames while scrolling with every step unfolded, as the median and the longest of 100.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from statistics import median

from homes import new_home, parser_for, pressing, print_table
from servers import Site
from window import open_window

SIZES = [200, 5_000]
RECORDED = 10
MEASURE = """async (title, steps) => {
  const timed = async (act, look) => {
    let [start, last, stall] = [performance.now(), performance.now(), 0];
    const lap = async () => {
      await frame();
      [stall, last] = [Math.max(stall, performance.now() - last), performance.now()];
    };
    act();
    do await lap(); while (!look());
    await lap();
    return [last - start, stall];
  };
  const earlier = () => find(".work > li:not(.work-item) button");

  const row = await until(() => find(`.thread-open[title="${title}"]`));
  press("n");
  await until(() => !find(".work"));
  await pause(500);
  const [open, stall] = await timed(() => row.click(), earlier);
  const unfolds = [];
  while (earlier()) unfolds.push((await timed(() => earlier().click(), () => true))[0]);
  const shown = document.querySelectorAll(".work-item").length;
  if (shown !== steps) throw new Error(`${shown} steps are shown, of ${steps}.`);

  const [scroller, gaps] = [find(".conversation"), []];
  scroller.scrollTop = scroller.scrollHeight / 2 + 2000;
  await pause(500);
  while (gaps.length < 100) {
    const before = performance.now();
    scroller.scrollTop -= 40;
    await frame();
    gaps.push(performance.now() - before);
  }
  gaps.sort((a, b) => a - b);
  return [["Open", open], ["Stall while opening", stall], ["Unfold, the first time", unfolds[0]],
    ["Unfold, the slowest", Math.max(...unfolds)], ["Frame", gaps[50]], ["Frame, the longest", gaps[99]]];
}"""


def stretched_to(steps: int) -> Callable[[list[dict]], list[dict]]:
    def rewrite(bodies: list[dict]) -> list[dict]:
        places = [at for at, body in enumerate(bodies) if body["type"] in ("action_started", "action_finished")]
        first, last = places[0] - 1, places[-1] + 1
        work = json.dumps(bodies[first:last])
        copies = (json.loads(work.replace(': "call_', f': "call_{copy}_')) for copy in range(steps // RECORDED))
        return bodies[:first] + [body for copy in copies for body in copy] + bodies[last:]

    return rewrite


def main() -> None:
    options = parser_for(__doc__, rounds=3).parse_args()
    url = Site().url("pages/wizard.html")
    figures: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with new_home(options.build) as home:
        thread = home.run("run", home.expect(f"Press Continue at {url}", pressing(url, "Continue", RECORDED - 1)))
        for steps in SIZES:
            home.copy(thread, [f"{steps} steps"], stretched_to(steps))
        with open_window(options.build / "errand-desktop", home.variables) as window:
            for _ in range(options.rounds):
                for steps in SIZES:
                    for measure, value in window.run(MEASURE, f"{steps} steps", steps):
                        figures[measure][steps].append(value)

    medians = {measure: [median(values[steps]) for steps in SIZES] for measure, values in figures.items()}
    rows = [[name, f"{short:,.0f}", f"{long:,.0f}", f"{long / short:.2f}"] for name, (short, long) in medians.items()]
    print_table(["Milliseconds", *(f"{steps:,} steps" for steps in SIZES), "Ratio"], rows)


if __name__ == "__main__":
    main()
