// What a person would call a control: its label, its text, the words beside it, or its icon.

const LONGEST_NAME = 120;
const ICON_CLASS =
  /^(?:fa|bi|mdi|ti|ri|ph|pi|la|bx|ion|icon|ico|glyphicon|lucide|feather|octicon|ui-icon|i)[-_]+(.+)$|^(.+?)[-_]?icon$/i;
const ICON_STYLE =
  /^(fw|lg|sm|xs|xl|\d+x?|solid|regular|light|thin|brands|outline|only|left|right|small|large|svg|ui|btn|button|wrapper)$/;

/** @param {Element} element */
function statedName(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const sources = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).filter(Boolean);
  const parts = sources
    .map((id) => root.getElementById?.(id))
    .map((by) => by && (seenText(by, LONGEST_NAME) || by.textContent));
  return squash(parts.join(" ")) || squash(element.getAttribute("aria-label"));
}

/** @param {Element} element */
function labelText(element) {
  const labels = /** @type {HTMLInputElement} */ (element).labels ?? [];
  return squash([...labels].map((label) => seenText(label, LONGEST_NAME) || label.firstChild?.textContent).join(" "));
}

/** @param {string | null} address */
function fileStem(address) {
  if (!address || /^(data|blob):/.test(address)) return "";
  const stem =
    address
      .split("?")[0]
      .split(/[/#]/)
      .pop()
      ?.replace(/\.\w+$/, "") ?? "";
  return stem.length > 30 ? "" : stem.replace(/^(icons?|ic)[-_]/, "");
}

/** @param {Element} element */
function iconName(element) {
  const parts = [element, ...[...element.querySelectorAll("*")].slice(0, 12)];
  /** @type {((part: Element) => string | null | undefined)[]} */
  const clues = [
    (part) => part.getAttribute("aria-label") || part.getAttribute("alt") || part.getAttribute("title"),
    (part) => (part.localName === "title" ? part.textContent : ""),
    (part) => (part === element ? shorten(squash(part.textContent), 40) : ""),
    (part) => part.getAttribute("data-icon") || part.getAttribute("data-tooltip") || part.getAttribute("icon"),
    (part) => (part.localName === "use" ? fileStem(part.getAttribute("href") ?? part.getAttribute("xlink:href")) : ""),
    (part) =>
      [...part.classList]
        .map((name) => ICON_CLASS.exec(name))
        .map((match) => match?.[1] ?? match?.[2])
        .find((name) => name && !ICON_STYLE.test(name)),
    (part) => /^"(.*[^\ue000-\uf8ff])"$/.exec(getComputedStyle(part, "::before").content)?.[1],
    (part) => /^"(.*[^\ue000-\uf8ff])"$/.exec(getComputedStyle(part, "::after").content)?.[1],
    (part) => fileStem(part.getAttribute("src")),
    (part) => {
      const style = getComputedStyle(part);
      return fileStem(/url\("(.*?)"\)/.exec(style.content + style.backgroundImage + style.maskImage)?.[1] ?? "");
    },
    (part) => part.getAttribute("data-testid")?.replace(/Icon$/, ""),
  ];
  for (const clue of clues) {
    for (const part of parts) {
      const name = squash(clue(part));
      if (name) return name;
    }
  }
  return "";
}

/** The nearest text before or after an element, unless another field lies between. @param {Element} element @param {"previousSibling" | "nextSibling"} direction */
function textBeside(element, direction) {
  let levels = 0;
  for (const from of lineage(element)) {
    if (levels++ > 3 || from === document.body) break;
    for (let node = from[direction]; node; node = node[direction]) {
      if (node instanceof Element && (node.matches(CONTROLS) || node.querySelector("input,select,textarea"))) return "";
      const own = node instanceof Text && isRoomy(boxOf(node)) ? squash(node.data) : "";
      const text = node instanceof Element && isShown(node) ? seenText(node, 81) : own;
      if (/[\p{L}\p{N}]/u.test(text)) return text.length > 80 ? "" : text.replace(/\s*:$/, "");
    }
  }
  return "";
}

/** @param {Element} element */
function columnHeading(element) {
  const cell = element.closest("td");
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return header?.localName === "th" ? seenText(header, 60) : "";
}

/** @param {Element} element @param {string} role */
function fieldName(element, role) {
  const written = labelText(element) || element.getAttribute("title") || element.getAttribute("placeholder");
  const after = TOGGLE_ROLES.has(role) ? textBeside(element, "nextSibling") : "";
  return squash(written) || after || columnHeading(element) || textBeside(element, "previousSibling");
}

/** @param {Element} element @param {string} role */
function nameOf(element, role) {
  backdrops.delete(element);
  const stated = statedName(element);
  if (GROUP_ROLES.has(role) && element.localName !== "select") return shorten(stated, LONGEST_NAME);
  let name = "";
  if (element instanceof HTMLInputElement && role === "button" && element.type !== "file") {
    name = stated || element.value || element.alt || (element.type === "reset" ? "Reset" : "Submit");
  } else if (FIELD_ROLES.has(role) || element.matches("input,select")) {
    name = stated || fieldName(element, role) || element.getAttribute("data-placeholder") || "";
  } else {
    // What the person reads wins over a label that says something else, unless it is a mere sign or number.
    const seen = seenText(element, LONGEST_NAME);
    const worded = /\p{L}{2}/u.test(seen) && !stated.toLowerCase().includes(seen.toLowerCase());
    name = (worded && !/^[a-z_]+$/.test(seen) ? seen : stated) || seen || labelText(element) || iconName(element);
    if (!name && TOGGLE_ROLES.has(role)) name = fieldName(element, role);
  }
  const address = role === "link" ? fileStem(element.getAttribute("href")) : "";
  const firstClass = role === "clickable" || role === "button" ? element.classList[0] : "";
  const fallback = element.getAttribute("name") || element.getAttribute("id") || address || firstClass || "";
  return shorten(squash(name) || shorten(squash(fallback), 30), LONGEST_NAME);
}

/** A few words for an element in a message, such as the one that covers a target. @param {Element} element */
function describe(element) {
  const control = nearest(element, controlRole);
  const role = control ? controlRole(control) : groupRole(element);
  const name = control ? nameOf(control, role) : statedName(element) || seenText(element, 60);
  const id = element.getAttribute("id");
  const kind = role || (name ? "" : `<${element.localName}${id ? ` id=${shorten(id, 30)}` : ""}>`);
  return `${kind} ${name && JSON.stringify(shorten(name, 60))}`.trim();
}
