// Reads a table or a repeated list as rows of cells, and finds the way to its next rows.

const TABLES = "table,[role=table],[role=grid],[role=treegrid]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const NEXT_PAGE =
  /^(next|older|weiter|nächste|suivant|siguiente|próxim|successiv|avanti|volgende|neste|nästa|далее|次|下一|다음|go to next)|^[›»>→]$|(chevron|arrow|angle).?right/iu;
const MORE_ROWS = /^(load|show|view|see) more|^mehr (laden|anzeigen)|^(voir|afficher) plus|^(ver|cargar) más/iu;
const CURRENT_PAGE = "[aria-current]:not([aria-current=false]),.current,.active,.selected";
/** In pixels: room for an advertisement between a list and its pager. */
const PAGER_REACH = 500;

/** @type {Element | null} */
let listBeingRead = null;
/** @type {WeakMap<Element, string>} What each row held when it was last read. */
let rowsRead = new WeakMap();

/** @param {Element} element */
const shapeOf = (element) => element.localName + (element.classList[0] ? `.${CSS.escape(element.classList[0])}` : "");

/** The children that share the commonest shape. @param {Element} list */
function itemsOf(list) {
  const groups = Map.groupBy(
    [...list.children].filter((item) => item.textContent?.trim()),
    shapeOf,
  );
  return [...groups.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

/** @param {Element} list */
function rowsOf(list) {
  if (list instanceof HTMLTableElement) return [...list.rows];
  return list.matches(TABLES) ? [...list.querySelectorAll("[role=row]")] : itemsOf(list);
}

/** The table or list with the most to say, in or around an element. @param {Element} root */
function likeliestList(root) {
  const around = root.closest(TABLES);
  if (around) return around;
  /** @param {Element} list */
  const weight = (list) => {
    const rows = rowsOf(list);
    if (rows.length < 2 || list.closest(FURNITURE) || !list.checkVisibility()) return 0;
    const fields = Math.min(rows[1].querySelectorAll("*").length + 1, 8);
    return rows.length * fields * (list.matches(TABLES) ? 2 : 1);
  };
  const lists = [root, ...descendants(root)].filter(
    (at) => at.matches(TABLES) || (at.childElementCount > 1 && !at.closest(TABLES)),
  );
  const best = lists.map((list) => ({ list, weight: weight(list) })).sort((a, b) => b.weight - a.weight)[0];
  return best?.weight ? best.list : null;
}

/** The list that an element holds, heads or stands in. @param {Element} element */
function listAt(element) {
  const close = likeliestList(element) ?? likeliestList(parentOf(element) ?? element);
  if (close?.matches(TABLES) || close === element) return close;
  // A card may hold a short list of its own, such as its tags, or be a run of like fields.
  const least = Math.max(close ? rowsOf(close).length : 0, 2);
  const lists = [...lineage(element)].slice(1).map((list) => ({ list, items: itemsOf(list) }));
  const around = lists
    .filter(({ items }) => items.length > least && items.some((item) => item.contains(element)))
    .sort((a, b) => b.items.length - a.items.length)[0]?.list;
  return around ?? close;
}

/** A card's pieces of text, each named after what holds it so that they line up across cards. @param {Element} item */
function fieldsOf(item) {
  /** @type {[string, string][]} */
  const fields = [];
  /** @param {string} name @param {string} value */
  const add = (name, value) => {
    const earlier = fields.filter(([other]) => other.replace(/ \d+$/, "") === name).length;
    if (value) fields.push([earlier ? `${name} ${earlier + 1}` : name, value]);
  };
  /** @param {Element} element */
  const visit = (element) => {
    if (element.matches("button") || !isShown(element)) return;
    const worded = [...childrenOf(element)].some((child) => child instanceof Text && child.data.trim());
    const name =
      element.getAttribute("itemprop") ??
      element.classList[0] ??
      (element.closest("h1,h2,h3,h4,h5,h6") ? "title" : "text");
    if (worded) add(name, seenText(element, 2000));
    else for (const child of childrenOf(element)) if (child instanceof Element) visit(child);
  };
  visit(item);
  add("link", (item instanceof HTMLAnchorElement ? item : item.querySelector("a"))?.href ?? "");
  return fields;
}

/** @param {Element} row @param {Map<number, { text: string, rows: number }>} spans Cells that reach down from earlier rows. */
function cellsOf(row, spans) {
  /** @type {string[]} */
  const cells = [];
  const fillSpans = () => {
    for (let span = spans.get(cells.length); span?.rows; span = spans.get(cells.length)) {
      span.rows -= 1;
      cells.push(span.text);
    }
  };
  for (const cell of row instanceof HTMLTableRowElement ? row.cells : row.querySelectorAll(CELLS)) {
    if (!cell.checkVisibility()) continue;
    fillSpans();
    const field = cell.querySelector("input:not([type=hidden]),select,textarea");
    const text =
      seenText(cell, 2000) ||
      (field ? (isNativeToggle(field) ? String(field.checked) : valueIn(field, controlRole(field), 2000)) : "");
    const { colSpan = 1, rowSpan = 1 } = /** @type {HTMLTableCellElement} */ (cell);
    for (let column = 0; column < Math.min(colSpan, 50); column++) {
      spans.set(cells.length, { text: column ? "" : text, rows: Math.max(rowSpan - 1, 0) });
      cells.push(column ? "" : text);
    }
  }
  fillSpans();
  return cells;
}

/** The list being read, found again by its shape if it has been redrawn. @param {string} selector */
function currentList(selector) {
  if (!listBeingRead?.isConnected) {
    const alike = [...document.querySelectorAll(selector)].filter(isShown);
    listBeingRead = alike.sort((a, b) => rowsOf(b).length - rowsOf(a).length)[0] ?? null;
  }
  return listBeingRead;
}

/**
 * The rows that have not been read yet. With no `selector`, it chooses the list and returns the one to use.
 * @param {{ within: number | null, selector: string | null }} request
 */
function readRecords({ within, selector }) {
  beginLook(null);
  if (selector === null) {
    const root = within === null ? document.documentElement : lookUp(within);
    if (!(root instanceof Element)) return { obstacle: root };
    listBeingRead = within === null ? likeliestList(root) : listAt(root);
    rowsRead = new WeakMap();
  }
  const list = selector === null ? listBeingRead : currentList(selector);
  if (!list) return { obstacle: { kind: "no_list" } };
  if (selector === null) {
    const shape = [...lineage(list)].slice(0, 2).reverse().map(shapeOf).join(" > ");
    return { rows: [], selector: list.parentElement ? shape : shapeOf(list) };
  }
  const tabular = list.matches(TABLES);
  const area = nearest(rowsOf(list).at(-1) ?? list, isScrollArea) ?? pageScroller();
  const origin = area === pageScroller() ? -scrollY : boxOf(area).top - area.scrollTop;
  const spans = new Map();
  const rows = rowsOf(list).flatMap((row) => {
    if (!row.checkVisibility() || rowsRead.get(row) === row.textContent) return [];
    rowsRead.set(row, row.textContent ?? "");
    const cells = tabular ? cellsOf(row, spans).map((text) => ["", text]) : fieldsOf(row);
    const header = tabular && (!!row.closest("thead") || !row.querySelector("td,[role=cell],[role=gridcell]"));
    return cells.some(([, text]) => text) ? [{ cells, header, top: Math.round(boxOf(row).top - origin) }] : [];
  });
  return { rows, selector };
}

/** Scrolls the list to its start, or on to where more rows may be drawn. Returns whether it moved. @param {{ selector: string, where: "start" | "on" }} request */
function scrollRecords({ selector, where }) {
  const list = currentList(selector);
  if (!list) return false;
  if (where === "start") rowsRead = new WeakMap();
  beginAction();
  const rows = rowsOf(list).filter((row) => row.checkVisibility());
  const area = nearest(rows.at(-1) ?? list, isScrollArea) ?? pageScroller();
  const before = area.scrollTop;
  const frame = area === pageScroller() ? viewportBox() : boxOf(area);
  const lowest = rows.reduce((bottom, row) => Math.max(bottom, boxOf(row).bottom), frame.top);
  const onward = Math.max(lowest - frame.bottom, 0) + heightOf(frame) * 0.8;
  if (where === "start") area.scrollTo({ top: 0, behavior: "instant" });
  else if (boxOf(list).bottom > frame.top) area.scrollBy({ top: onward, behavior: "instant" });
  return area.scrollTop !== before;
}

/** The control that shows the next rows, if one is enabled. @param {string | null} name Its name, when the usual ones will not do. */
function nextControl(name) {
  if (!listBeingRead) return null;
  const rows = rowsOf(listBeingRead);
  const list = boxOf(nearest(listBeingRead, isScrollArea) ?? listBeingRead);
  /** @param {Element} control */
  const distance = (control) => Math.max(boxOf(control).top - list.bottom, list.top - boxOf(control).bottom, 0);
  const candidates = [...descendants(document)].filter(
    (at) => controlRole(at) === "link" || controlRole(at) === "button",
  );
  const current = [...descendants(document)].find(
    (at) => at.matches(CURRENT_PAGE) && /^\d+$/.test(at.textContent?.trim() ?? "") && !at.closest("tbody,[role=row]"),
  );
  const following = current ? String(Number(current.textContent) + 1) : null;
  const matching = candidates.filter((control) => {
    if (!control.checkVisibility() || isDisabled(control) || control.closest(".disabled,tbody,[role=row]"))
      return false;
    const label = nameOf(control, controlRole(control));
    const fits =
      name === null
        ? control.getAttribute("rel") === "next" ||
          NEXT_PAGE.test(label) ||
          MORE_ROWS.test(label) ||
          control.textContent?.trim() === following
        : label === name;
    // A card's own "Show more" unfolds that card. A pager may be the last item, but says little else.
    const item = fits && rows.find((row) => row.contains(control));
    return fits && (!item || (item === rows.at(-1) && fieldsOf(item).length < 2));
  });
  const [closest] = matching.sort((a, b) => distance(a) - distance(b));
  if (!closest) return null;
  const label = nameOf(closest, controlRole(closest));
  return { control: refFor(closest, "element", ""), name: label, near: distance(closest) < PAGER_REACH };
}
