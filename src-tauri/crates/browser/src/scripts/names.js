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
  const root = /** @type {ParentNode} */ (element.getRootNode());
  const custom = element.localName.includes("-") && element.id;
  const field = /** @type {HTMLInputElement} */ (element);
  const labels = custom ? root.querySelectorAll(`label[for="${CSS.escape(element.id)}"]`) : (field.labels ?? []);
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
  return stem.length > 30 ? "" : stem.replace(/^(icons?|ic)[-_]|[-_](hover|over)$/g, "");
}

/** @param {Element} element */
function iconName(element) {
  const parts = [element, ...descendants(element).take(12)];
  /** @type {((part: Element) => string | null | undefined)[]} */
  const clues = [
    (part) => part.getAttribute("aria-label") || part.getAttribute("alt") || part.getAttribute("title"),
    (part) => (part.localName === "title" ? part.textContent : ""),
    (part) => (part === element ? shorten(squash(part.textContent), 40) : ""),
    (part) =>
      [...part.attributes].find(({ name }) => /^(data-)?(.*-)?(icon|title|tooltip|tip|tippy-content|label)$/.test(name))
        ?.value,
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
      if (node instanceof HTMLFormElement) return "";
      if (node instanceof Element && (node.matches(CONTROLS) || node.querySelector("input,select,textarea"))) return "";
      const own = node instanceof Text && isRoomy(boxOf(node)) ? squash(node.data) : "";
      const text = node instanceof Element && isShown(node) ? seenText(node, 81) : own;
      if (/[\p{L}\p{N}]/u.test(text)) return text.length > 80 ? "" : text.replace(/\s*:$/, "");
    }
  }
  return "";
}

/** The words drawn just before a field on its line or, failing that, just above it. @param {Element} field */
function captionOf(field) {
  const box = boxOf(field);
  const before = getComputedStyle(field).direction === "rtl" ? -1 : 1;
  /** @param {Box} other */
  const gapBefore = (other) => (before > 0 ? box.left - other.right : other.left - box.right);
  /** @param {Box} other */
  const isBefore = (other) =>
    holds({ ...plainBox(box), left: -Infinity, right: Infinity }, centreOf(other)) && gapBefore(other) > -2;
  /** @param {Box} other */
  const isAbove = (other) =>
    other.bottom <= box.top + 2 && box.top - other.bottom < 36 && other.right > box.left && other.left < box.right;
  for (const around of lineage(parentOf(field)).take(5)) {
    if (around.querySelectorAll("*").length > 150) break;
    /** @type {{ node: Node, box: Box }[]} */
    const near = [];
    const walker = document.createTreeWalker(around, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const counts =
        node instanceof Text
          ? /\p{L}/u.test(node.data)
          : !(node instanceof HTMLFormElement) && /** @type {Element} */ (node).matches("input,select,textarea");
      if (counts && !field.contains(node) && isRoomy(boxOf(node))) near.push({ node, box: boxOf(node) });
    }
    const [beside] = near.filter((other) => isBefore(other.box)).sort((a, b) => gapBefore(a.box) - gapBefore(b.box));
    const [above] = near.filter((other) => isAbove(other.box)).sort((a, b) => b.box.bottom - a.box.bottom);
    const words = [beside, above].map((other) => other?.node).find((node) => node instanceof Text);
    const holder = words && parentOf(words);
    if (!holder || holder.closest("a,button") || !isShown(holder) || !isLegible(holder, getComputedStyle(holder)))
      continue;
    const text = holder.querySelector(CONTROLS) || holder.contains(field) ? squash(words.data) : seenText(holder, 81);
    return text.length > 80 ? "" : text.replace(/\s*:$/, "");
  }
  return "";
}

/** @param {Element} element */
function columnHeading(element) {
  const cell = element.closest("td");
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return header?.localName === "th" ? seenText(header, 60) : "";
}

/** The list that opens below an item of a menu or a tree. @param {Element | null} item */
function sublistOf(item) {
  return item?.matches("li,[role=treeitem]")
    ? item.querySelector(":scope > :is(ul,ol,[role=group],[role=menu])")
    : null;
}

/** An item's own words, without those of the items below it. @param {Element} element @param {number} limit */
function ownText(element, limit) {
  const sublist = sublistOf(element);
  if (!sublist) return seenText(element, limit);
  const parts = [...element.childNodes].filter((child) => child !== sublist && !(child instanceof Comment));
  return shorten(
    squash(parts.map((part) => (part instanceof Element ? seenText(part, limit) : part.textContent)).join(" ")),
    limit,
  );
}

/** @param {Element} element @param {string} role */
function fieldName(element, role) {
  const [title, placeholder] = [element.getAttribute("title") ?? "", element.getAttribute("placeholder")];
  // A tooltip with no word in it, such as an access key, names nothing.
  const written = labelText(element) || (/\p{L}{2}/u.test(title) ? title : placeholder || title);
  const after = TOGGLE_ROLES.has(role) ? textBeside(element, "nextSibling") : "";
  return (
    squash(written) || after || columnHeading(element) || captionOf(element) || textBeside(element, "previousSibling")
  );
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
    // Some dropdowns are labelled by their own value.
    const echoes = !element.matches("input,select,textarea") && stated === seenText(element, LONGEST_NAME);
    const framed = element === document.body ? frameElement?.getAttribute("title") : "";
    name = (!echoes && stated) || framed || fieldName(element, role) || element.getAttribute("data-placeholder") || "";
  } else {
    // What the person reads wins over a label that says something else, unless it is a mere sign or number.
    const seen = ownText(element, LONGEST_NAME);
    const worded = /\p{L}{2}/u.test(seen) && !stated.toLowerCase().includes(seen.toLowerCase());
    name = (worded && !/^[a-z_]+$/.test(seen) ? seen : stated) || seen || labelText(element) || iconName(element);
    if (!name && TOGGLE_ROLES.has(role)) name = fieldName(element, role);
  }
  if (!name && element instanceof SVGGeometryElement)
    name = `${element.getAttribute("fill") ?? ""} ${element.localName}`;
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
