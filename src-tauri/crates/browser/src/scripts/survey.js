// Lists what a description from another day might mean. Only a pager is chosen here; the rest errs on the wide side.

const MOST_CANDIDATES = 1000;
const DECLINES =
  /^(reject|decline|refuse|deny|no,? thanks|(use |accept |allow )?(only )?(strictly )?(necessary|essential|required)|continue without|(alle )?ablehnen|nur notwendige|(tout )?refuser|rechazar|rifiuta|weigeren)/i;
const ACKNOWLEDGES = /^(close|dismiss|got it|ok|okay|i understand|[×✕✖x])[.!]?$/i;
const ACCEPTS = /^(i )?(accept|agree|allow)|^(alle )?akzeptieren|^(tout )?accepter|^aceptar|^accetta|^zustimmen/i;

/** @param {string} text */
const bareWords = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

function allControls() {
  return [...descendants(document)].filter((at) => at.matches(CONTROLS) || at.getAttribute("contenteditable"));
}

/** @param {Element} control */
function isOnShow(control) {
  const surface = surfaceOf(control);
  return isShown(surface) || (control.matches("input,select") && control.checkVisibility() && isRoomy(boxOf(control)));
}

/** @param {Element} control */
function refOfControl(control) {
  const role = controlRole(control) || "clickable";
  return refFor(control, role, nameOf(control, role));
}

function linesOfPage() {
  const root = document.body ?? document.documentElement;
  const walk = new Walk(EVERYWHERE, new Set());
  withListeners(() => walk.through(root, scopeAround(root)));
  return walk;
}

/** The ways out of a cookie notice. @param {Element[]} controls */
function waysOutOfNotice(controls) {
  return controls.flatMap((control) => {
    const name = control.matches("button,a,[role=button],[type=button],[type=submit]") ? roughName(control) : "";
    const way =
      name && name.length < 50 ? [DECLINES, ACKNOWLEDGES, ACCEPTS].findIndex((words) => words.test(name)) : -1;
    const fits = way >= 0 && isShown(control) && isInCookieNotice(control);
    return fits ? [{ ref: refOfControl(control), notice: ["declines", "closes", "accepts"][way] }] : [];
  });
}

/** @param {Element} row @param {string[]} texts */
function rowSays(row, texts) {
  const said = bareWords(titledCells(row, []).join());
  return texts.every((text) => said.includes(bareWords(text)));
}

/**
 * The controls that `fit`, which is slow to tell. Where one is repeated down the rows that lack `texts`, the last
 * stands for them all: it shows that the list is there, and where it ends.
 * @param {Element[]} controls @param {string[]} texts @param {(control: Element) => boolean} fit
 */
function fittingInRows(controls, texts, fit) {
  /** @type {Map<Element | null, Set<string>>} */
  const listed = new Map();
  /** @param {Element} control */
  const isNeeded = (control) => {
    const row = texts.length ? rowAround(control) : null;
    if (!row || rowSays(row, texts)) return fit(control);
    const kinds = listed.get(row.parentElement) ?? new Set();
    const kind = [controlRole(control), roughName(control), statedName(control), linkShape(control)].join("\n");
    if (kinds.has(kind) || !fit(control)) return false;
    listed.set(row.parentElement, kinds.add(kind));
    return true;
  };
  return controls.toReversed().filter(isNeeded).reverse();
}

/**
 * @param {{ roles: string[], words: string[], attributes: Record<string, string>, in_rows: boolean,
 * row_words: string[] }} request `words` are the parts of its name between wildcards, and `row_words` those of its
 * row's cells. With `in_rows`, each candidate comes with its row.
 */
function surveyControls({ roles, words, attributes, in_rows, row_words }) {
  beginLook(null);
  const wanted = words.map(bareWords).filter(Boolean);
  /** @param {string} name */
  const isNamed = (name) => wanted.every((word) => bareWords(name).includes(word));
  const known = Object.entries(attributes).filter(([key]) => key !== "type");
  /** @param {Element} control */
  const sharesAttribute = (control) => {
    const own = known.length ? attributesOf(control) : {};
    return known.some(([key, value]) => value.split("*").every((part) => own[key]?.includes(part)));
  };
  /** @param {Element} control */
  const mayBeMeant = (control) => {
    const rough = `${roughName(control)} ${control.getAttribute("aria-label") ?? ""}`;
    const unsure = !/\p{L}{2}/u.test(rough) || control.matches("input,select,textarea,[aria-labelledby]");
    return unsure || !roles.includes("button") || isNamed(rough) || sharesAttribute(control);
  };
  /** @param {Element} control */
  const fits = (control) =>
    isOnShow(control) &&
    (!roles.includes("button") || isNamed(nameOf(control, controlRole(control))) || sharesAttribute(control));
  const controls = allControls();
  const likely = controls.filter((at) => roles.includes(controlRole(at)) && mayBeMeant(at));
  const found = fittingInRows(likely, row_words, fits);
  if (roles.includes("button") && (!found.length || roles[0] === "clickable")) {
    const unstated = linesOfPage().lines.filter((line) => line.wantsRef && !controlRole(line.element));
    found.push(...unstated.filter((line) => !isPlace(line.role) && isNamed(line.name)).map((line) => line.element));
  }
  /** @type {Map<Element | null, string[]>} */
  const titles = new Map();
  /** @type {Map<Element | null, number>} */
  const numbers = new Map();
  const candidates = found.slice(0, MOST_CANDIDATES).map((control) => {
    const row = rowAround(control) ?? (in_rows ? loneCardAround(control) : null);
    const table = row?.closest(TABLES) ?? null;
    if (!titles.has(table)) titles.set(table, titlesOf(table));
    if (!numbers.has(row)) numbers.set(row, numbers.size);
    const facts = factsOf(control, row, titles.get(table) ?? []);
    return { ...facts, ref: refOfControl(control), row_number: numbers.get(row), disabled: isDisabled(control) };
  });
  return [...candidates, ...waysOutOfNotice(controls)];
}

/** A list of one has no neighbours to be known by. @param {Element} control */
function loneCardAround(control) {
  const around = [...lineage(parentOf(control)).take(5)].filter((at) => !at.matches("html,body,main,nav,header"));
  return around.findLast((at) => (at.textContent?.length ?? 0) < 400 && !at.querySelector("h1,nav")) ?? null;
}

/** The tables that have all of these columns. @param {string[]} columns */
function tablesWith(columns) {
  const tables = [...descendants(document)].filter((at) => at.matches(TABLES) && isShown(at));
  return tables.filter((table) =>
    columns.every((column) => titlesOf(table).map(bareWords).includes(bareWords(column))),
  );
}

/** @param {{ columns: string[] }} request */
function surveyTables({ columns }) {
  beginLook(null);
  return tablesWith(columns).map((table) => ({ ref: refFor(table, "element", ""), section: sectionOf(table) }));
}

/** Each table that has these columns, as its rows. @param {{ columns: string[] }} request */
function surveyRows({ columns }) {
  beginLook(null);
  return tablesWith(columns).map((table) => {
    const titles = titlesOf(table);
    const filled = rowsOf(table).filter((row) => row.checkVisibility() && !row.closest("thead,tfoot"));
    const data = filled.filter((row) => row.querySelector("td,[role=cell],[role=gridcell]"));
    const whole = data.filter((row) => tableCellsOf(row).length === titles.length);
    return { ref: refFor(table, "element", ""), rows: whole.map((row) => titledCells(row, titles)) };
  });
}

/** The way to the next rows of the list that holds a control with this text in its row. @param {{ cells: string[] }} request */
function surveyPager({ cells }) {
  const rows = allControls().flatMap((control) => (control.checkVisibility() ? (rowAround(control) ?? []) : []));
  const texts = cells.map(bareWords).filter(Boolean);
  const row = rows.find((at) => rowSays(at, texts));
  listBeingRead =
    row?.closest(TABLES) ?? (row && parentOf(row)) ?? (texts.length ? null : likeliestList(document.body));
  const next = nextControl(null);
  if (next) return next.near ? [{ ref: next.control }] : [];
  const area = listBeingRead && (nearest(listBeingRead, isScrollArea) ?? pageScroller());
  const scrolls = area && area.scrollTop + area.clientHeight < area.scrollHeight - 2;
  const last = scrolls && listBeingRead && rowsOf(listBeingRead).at(-1);
  return last && boxOf(last).bottom > Math.min(innerHeight, boxOf(area).bottom)
    ? [{ ref: refFor(last, "element", ""), scrolls: true }]
    : [];
}

/** The page's lines of text, as a view has them. A long page is read around the words. @param {string} words */
function wordedLines(words) {
  beginLook(null);
  const { lines, cutShort } = linesOfPage();
  const { ranked } = cutShort && words ? matchingElements(new RegExp(escapePattern(words), "i")) : { ranked: [] };
  for (const match of ranked.slice(0, 20)) {
    const around = match.closest("table,dl") ?? parentOf(match) ?? match;
    lines.push(...new Walk(EVERYWHERE, new Set()).through(around, scopeAround(around)));
  }
  return lines.filter(({ role, depth }) => role === "" || role === "heading" || (role === "link" && !depth));
}

/** @param {{ words: string }} request */
function surveyLines({ words }) {
  return wordedLines(words).map(({ name }) => name);
}

/**
 * Each two lines that have an element to themselves, as a figure and its caption do, and each line that shares one
 * with nothing but a named icon.
 * @param {{ words: string }} request
 */
function surveyTiles({ words }) {
  const lines = wordedLines(words);
  /** The largest element around these lines that holds no other. @param {number} first @param {number} last */
  const tileOf = (first, last) => {
    /** @param {Element} around @param {number} at */
    const holds = (around, at) => !!lines[at] && encloses(around, lines[at].element);
    const own = [...lineage(lines[first]?.element ?? null)].filter(
      (at) => !holds(at, first - 1) && !holds(at, last + 1),
    );
    return lines[first]?.isRow || lines[last]?.isRow ? undefined : own.findLast((at) => holds(at, last));
  };
  return lines.flatMap(({ name, element }, at) => {
    const named = [...(tileOf(at, at)?.querySelectorAll("[title],[aria-label],img[alt]") ?? [])];
    const icons = named.filter((icon) => !encloses(icon, element) && !controlRole(icon) && icon.checkVisibility());
    const captions = icons.map((icon) => statedName(icon) || icon.getAttribute("title") || icon.getAttribute("alt"));
    return [...captions, tileOf(at, at + 1) && lines[at + 1]?.name].flatMap((other) => (other ? [[name, other]] : []));
  });
}
