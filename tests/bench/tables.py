"""Times the preview of a table of 100,000 rows in the real window, beside one of 1,000 rows.

    tables.py [--build target/release] [-n 3]

first:   from the click on the file until its first rows are painted.
whole:   until all of it is read, and the scroll bar spans it.
frame:   the time between frames while scrolling three rows a frame, as the median and the 95th percentile.
blank:   the share of those frames in which a row on the screen had not arrived.
jump:    from a jump to the last row until it is painted.
"""

import argparse
import csv
import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from drivers import ROOT
from servers import Model
from window import open_window

SIZES = {"small": 1_000, "large": 100_000}
FORMATS = ["csv", "xlsx"]
CITIES = ["Zürich", "São Paulo", "東京", "Cairo", "Reykjavík"]
MEASURE = """async (name, rows) => {
  const timeUntil = async (start, look) => { await until(look); await frame(); return performance.now() - start; };
  const shows = (row) => find(`.grid [aria-rowindex="${row + 1}"]`)?.textContent;

  await until(() => find("[role=log]"));
  press("e");
  const file = await until(() => find(`[role=treeitem][title="attachments/${name}"]`));
  const clicked = performance.now();
  file.click();
  const first = await timeUntil(clicked, () => shows(1));
  const whole = await timeUntil(clicked, () => find(`.grid [aria-rowcount="${rows + 1}"]`));

  const [grid, gaps] = [find(".grid"), []];
  let [last, blank] = [await frame(), 0];
  while (gaps.length < 100) {
    grid.scrollTop += 84;
    const now = await frame();
    gaps.push(now - last);
    last = now;
    blank += !shows(Math.floor((grid.scrollTop + grid.clientHeight) / 28) - 1);
  }
  gaps.sort((a, b) => a - b);
  grid.scrollTop = grid.scrollHeight;
  const jump = await timeUntil(performance.now(), () => shows(rows));
  return [["first, ms", first], ["whole, ms", whole], ["frame, ms", gaps[50]], ["frame at 95%, ms", gaps[95]],
    ["blank, %", blank], ["jump, ms", jump]];
}"""


def write_tables(folder: Path) -> None:
    for name, rows in SIZES.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            table.writerow(["Order", "Date", "Customer", "City", "Item", "Quantity", "Price", "Paid"])
            for n in range(1, rows + 1):
                what = [f"Customer {n * 7919 % 20011}", CITIES[n % 5], f"Item {n % 997}", n % 40, n * 37 % 99991 / 100]
                table.writerow([n, f"2026-{n % 12 + 1:02}-{n % 28 + 1:02}", *what, "yes" if n % 3 else "no"])
    office = ["soffice", f"-env:UserInstallation={(folder / 'office').as_uri()}", "--headless"]
    convert = ["--infilter=CSV:44,34,76", "--convert-to", "xlsx", *(f"{name}.csv" for name in SIZES)]
    subprocess.run(office + convert, cwd=folder, check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=ROOT / "target/release", help="the folder of the two binaries")
    parser.add_argument("-n", "--rounds", type=int, default=3)
    options = parser.parse_args()
    build = options.build.resolve()
    files = {f"{name}.{kind}": rows for kind in FORMATS for name, rows in SIZES.items()}
    figures = defaultdict(lambda: defaultdict(list))

    with tempfile.TemporaryDirectory() as home:
        write_tables(Path(home))
        model = Model(lambda _: {"content": "Received."})
        env = {"HOME": home, "ERRAND_HOME": f"{home}/errand", "ERRAND_BASE_URL": model.url, "ERRAND_MODEL": "instant"}
        attach = [build / "errand", "run", "Keep these", *(f"--attach={name}" for name in files)]
        subprocess.run(attach, env=os.environ | env, cwd=home, check=True, capture_output=True)
        with open_window(build / "errand-desktop", env) as window:
            # Only the last table is kept, so in this order each is read afresh every time.
            for _ in range(options.rounds):
                for name, rows in files.items():
                    for measure, value in window.run(MEASURE, name, rows):
                        figures[measure][name].append(value)

    print("| |", " | ".join(f"{kind.upper()}, {rows:,} rows" for kind in FORMATS for rows in SIZES.values()), "|")
    print("|---|" + "--:|" * len(files))
    for measure, values in figures.items():
        print(f"| {measure.capitalize()} |", " | ".join(f"{median(values[name]):,.0f}" for name in files), "|")


if __name__ == "__main__":
    main()
