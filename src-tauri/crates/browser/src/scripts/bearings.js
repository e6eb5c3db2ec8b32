// Describes an element in ways that do not depend on each other, so that some outlast a redesign.

const LONGEST_ROW = 1200;
const MOST_LISTED_ROWS = 100;
const COOKIE_WORDS = /cookie|consent|einwilligung|témoins/i;

/** A control's words without the cost of laying them out. @param {Element} control */
function roughName(control) {
  const { labels, value, type } = /** @type {HTMLInputElement} */ (control);
  const words = control.matches("input,select,textarea")
    ? labels?.[0]?.textContent || (/submit|button/.test(type) ? value : control.getAttribute("placeholder"))
    : control.textContent;
  return (words?.trim() || control.getAttribute("aria-label") || control.getAttribute("title") || "").trim();
}

/** The part of a link's address that its neighbours in a list share. @param {Element} control */
function linkShape(control) {
  if (!(control instanceof HTMLAnchorElement) || !control.href) return "";
  const path = /\d/.test(control.pathname)
    ? control.pathname.replace(/[^/]*\d[^/]*/g, "*")
    : control.search
      ? control.pathname
      : control.pathname.replace(/(?<=[^/]\/)[^/]+\/?$/, "*");
  return path + control.search.replace(/=[^&]*/g, "");
}

/** Whether another row holds a control that does for it what this one does for its own. @param {Element} other @param {Element} control */
function holdsLike(other, control) {
  const [name, shape] = [roughName(control).replace(/\d+/g, ""), linkShape(control)];
  const parts = other.localName === control.localName ? [other] : [];
  return [...parts, ...(shadowOf(other) ?? other).querySelectorAll(control.localName)]
    .slice(0, 20)
    .some((part) => roughName(part).replace(/\d+/g, "") === name || (!!shape && linkShape(part) === shape));
}

/** @param {Element} row */
function neighboursOf(row) {
  const table = row.matches("tr,[role=row]") && row.closest(TABLES);
  return table
    ? rowsOf(table)
    : [...(row.parentElement?.children ?? [])].filter((at) => at.localName === row.localName);
}

/** The row or card that a control stands in. @param {Element} control */
function rowAround(control) {
  const around = [...lineage(control).take(10)].filter((at) => at.getElementsByTagName("*").length < 150);
  const small = around.filter((at) => at !== document.body && (at.textContent?.length ?? 0) < LONGEST_ROW);
  const tableRow = small.find((at) => at.matches("tr,[role=row]") && at.childElementCount > 1);
  if (tableRow) return tableRow;
  if (control.closest("nav,[role=navigation],[role=menu],[role=tablist]")) return null;
  /** @param {Element} at */
  const repeats = (at) =>
    [at.previousElementSibling, at.nextElementSibling].some(
      (other) => other?.localName === at.localName && holdsLike(other, control),
    );
  const own = control.textContent?.trim().length ?? 0;
  /** @param {Element} at */
  const saysMore = (at) => ((shadowOf(at) ?? at).textContent?.trim().length ?? 0) > own;
  const item = small.find((at) => at.matches("li,article,[role=listitem]") && saysMore(at));
  const repeated = small.filter(repeats);
  return repeated.find(saysMore) ?? item ?? repeated[0] ?? small.find((at) => at.localName === "li") ?? null;
}

/** @param {Element} element */
function quickText(element) {
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count.
  const text = element instanceof HTMLElement ? element.innerText : element.textContent;
  return shorten(squash(text), 200) || (element.firstElementChild ? seenText(element, 200) : "");
}

/** @param {Element} row */
function tableCellsOf(row) {
  return row instanceof HTMLTableRowElement ? [...row.cells] : [...row.querySelectorAll(CELLS)];
}

/** The titles of a table's columns. @param {Element | null} table */
function titlesOf(table) {
  const heads = (table ? rowsOf(table).slice(0, 3) : []).filter(
    (row) => row.closest("thead") || !row.querySelector("td,[role=cell],[role=gridcell]"),
  );
  const spread = heads.map((head) =>
    tableCellsOf(head).flatMap((cell) => {
      const { colSpan = 1 } = /** @type {HTMLTableCellElement} */ (cell);
      return Array(Math.min(colSpan, 50)).fill(quickText(cell));
    }),
  );
  return /** @type {string[]} */ (spread.findLast((titles) => titles.some(Boolean)) ?? []);
}

/** Each cell's title and text. @param {Element} row @param {string[]} titles @returns {[string, string][]} */
function titledCells(row, titles) {
  if (row.matches("tr,[role=row]")) return tableCellsOf(row).map((cell, at) => [titles[at] ?? "", quickText(cell)]);
  /** @param {Element} element @returns {[string, string][]} */
  const pieces = (element) => {
    if (NOT_CONTENT.has(element.localName) || !isLaidOut(element, getComputedStyle(element))) return [];
    const children = [...childrenOf(element)];
    const worded = children.some((child) => child instanceof Text && child.data.trim());
    if (!worded) return children.flatMap((child) => (child instanceof Element ? pieces(child) : []));
    const text = element.localName === "slot" ? squash(children.map((child) => child.textContent).join("")) : "";
    return [[element.closest("[data-label]")?.getAttribute("data-label") ?? "", text || quickText(element)]];
  };
  return pieces(row).slice(0, 30);
}

/** @param {Element} element */
function isInCookieNotice(element) {
  const floats = nearest(element, (at) => at.matches(DIALOGS) || /fixed|sticky/.test(getComputedStyle(at).position));
  const notice = floats ?? (window === top ? null : document.body);
  return !!notice && notice.getElementsByTagName("*").length < 400 && COOKIE_WORDS.test(seenText(notice, 1500));
}

/** The name of the dialog or group around an element, or else the heading above it. @param {Element} element */
function sectionOf(element) {
  const dialog = nearest(element, (at) => at.matches(DIALOGS));
  if (dialog) return statedName(dialog) || squash(dialog.querySelector("h1,h2,h3,h4")?.textContent) || "dialog";
  const group = element.closest("form[aria-label],section[aria-label],nav[aria-label],[role=group][aria-label]");
  return shorten(group ? statedName(group) : headingAbove(element), 100);
}

/** @param {string} address */
function localAddress(address) {
  const url = URL.parse(address, document.baseURI);
  return url?.origin === location.origin ? url.pathname + url.search : (url?.href ?? "");
}

/** @param {Element} control */
function attributesOf(control) {
  const tested = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];
  const [name, link] = [control.getAttribute("name"), destinationOfLink(control)];
  const form = isSubmitter(control) ? control.form : null;
  const sent = form && name ? ` ${name}=${control.getAttribute("value") ?? ""}` : "";
  const attributes = {
    id: control.getAttribute("id"),
    name,
    test_id: tested.map((attribute) => control.getAttribute(attribute)).find(Boolean),
    type: control instanceof HTMLInputElement && !form ? control.type : "",
    href: link && !control.getAttribute("href")?.startsWith("#") && localAddress(link),
    submits: form && localAddress(destinationOf(form, control).action).split("?")[0] + sent,
  };
  const given = Object.entries(attributes).filter(([, value]) => value && value.length < 300);
  return Object.fromEntries(given.map(([key, value]) => [key, squash(value || "")]));
}

/** What is said of a control both when it is used and when it is looked for. @param {Element} control @param {Element | null} row @param {string[]} titles */
function factsOf(control, row, titles) {
  const role = controlRole(control) || "clickable";
  const name = nameOf(control, role);
  const label = squash(control.getAttribute("placeholder") ?? control.getAttribute("title"));
  const place = row ? tableCellsOf(row).findIndex((cell) => encloses(cell, control)) : -1;
  return {
    role,
    name,
    label: label === name ? "" : shorten(label, LONGEST_NAME),
    section: sectionOf(row?.parentElement ?? control),
    page: /^https?:/.test(location.href) || origin === "null" ? location.href : origin,
    in_frame: window !== top,
    attributes: attributesOf(control),
    checked: TOGGLE_ROLES.has(role) ? isChecked(control) : null,
    row: row && titledCells(row, titles),
    column: titles[place] ?? "",
  };
}

/** @param {Element} element */
function bearingsOf(element) {
  const control = nearest(element, controlRole) ?? element.closest("label")?.control ?? element;
  const row = rowAround(control);
  const titles = titlesOf(row?.closest(TABLES) ?? null);
  const name = roughName(control);
  const others = [...document.getElementsByTagName(control.localName)].slice(0, 2000);
  const list = row ? neighboursOf(row).slice(0, MOST_LISTED_ROWS) : [];
  const alike = list.filter((other) => other === row || (other.checkVisibility() && holdsLike(other, control)));
  return {
    ...factsOf(control, row, titles),
    has_namesake: others.some((other) => other !== control && roughName(other) === name && other.checkVisibility()),
    in_cookie_notice: isInCookieNotice(control),
    is_in_some_rows: list.filter((other) => other.querySelector("td,[role=cell]")).length > alike.length,
    list: alike.map((other) => titledCells(other, titles)),
  };
}
