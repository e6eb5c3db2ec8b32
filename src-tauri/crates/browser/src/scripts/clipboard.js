// Moves text to and from the real clipboard without a permission that the page would share: the browser is told
// to copy or paste, and the event is taken before the page hears of it.

let pastedText = "";
let interception = new AbortController();

/** Takes over the next copy, to write `text`, or with null the next paste, to read it. @param {string | null} text */
function interceptClipboard(text) {
  pastedText = "";
  interception = new AbortController();
  /** @param {Event} event */
  const take = (event) => {
    const { clipboardData } = /** @type {ClipboardEvent} */ (event);
    if (text === null) pastedText = clipboardData?.getData("text/plain") ?? "";
    else clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const signal = AbortSignal.any([interception.signal, AbortSignal.timeout(5000)]);
  addEventListener(text === null ? "paste" : "copy", take, { capture: true, signal });
  // The key that carries the command is not the page's business either.
  addEventListener("keydown", (event) => event.stopImmediatePropagation(), { capture: true, signal });
}

/** Returns what was pasted. */
function releaseClipboard() {
  interception.abort();
  return pastedText;
}

function isEditingCell() {
  const focused = focusedElement();
  return !!focused && takesText(focused) && isShown(focused);
}

/** A data cell of the page's spreadsheet, or its drawing surface, to click so that it has the keys. @param {number | null} within */
function gridCell(within) {
  const root = within === null ? document.documentElement : lookUp(within);
  if (!(root instanceof Element)) return { obstacle: root };
  const grids = [root, ...descendants(root)].filter((at) => at.matches(`${TABLES},canvas`) && isShown(at));
  const grid =
    root.closest(TABLES) ??
    grids.sort((a, b) => areaOf(boxOf(b)) - areaOf(boxOf(a)))[0] ??
    (within === null ? null : root);
  if (!grid) return { obstacle: { kind: "no_list" } };
  // The first cell of a row is often its number, and a click there selects the whole row.
  const cells = [...grid.querySelectorAll("tbody td:not(:first-child),[role=gridcell]:not(:first-child)")].slice(
    0,
    300,
  );
  const cell = cells.find((at) => hitTest(at, at).point) ?? cells.find(isShown);
  const surface = cell ?? elementAt(centreOf(overlap(boxOf(grid), viewportBox()))) ?? grid;
  return { cell: refFor(surface, "element", "") };
}
