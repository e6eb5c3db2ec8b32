// Searches the whole of a frame. Text is matched without touching the layout, and only the matches are measured.

const INLINE_TAGS = setOf(
  "a abbr b bdi cite code em font i kbd mark q s samp slot small span strong sub sup time u var wbr tspan",
);
const NAMING_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "data-icon", "data-tooltip"];
const FIND_MILLISECONDS = 2500;

/** The blocks and controls whose words match, with how well. @param {RegExp} pattern */
function matchingElements(pattern) {
  /** @type {Map<Element, number>} */
  const found = new Map();
  const deadline = performance.now() + FIND_MILLISECONDS;
  let visited = 0;
  let whole = true;
  /** @param {Element} element @param {string | null | undefined} text @param {number} penalty */
  const test = (element, text, penalty) => {
    const words = text && hideSecrets(text).replace(/\s+/g, " ").trim();
    const match = words && pattern.exec(words);
    if (match && !found.has(element)) found.set(element, penalty + (match[0].length === words.length ? 0 : 1));
  };
  /** Returns the text that the element adds to its parent's line. @param {Element} element @returns {string} */
  const visit = (element) => {
    const tag = element.localName;
    if (++visited % 2000 === 0 && performance.now() > deadline) whole = false;
    if (!whole || NOT_CONTENT.has(tag)) return "";
    if (tag.includes("-") || !element.firstChild) suspectOfClosedRoot(element);
    if (tag === "iframe" || tag === "frame") found.set(element, 3);
    let text = "";
    for (const child of childrenOf(element)) {
      if (child instanceof Text) text += child.data;
      else if (child instanceof Element) text += visit(child);
    }
    if (element.hasAttributes()) {
      for (const name of NAMING_ATTRIBUTES) test(element, element.getAttribute(name), 0);
      if (element instanceof HTMLInputElement && !isSecret(element)) test(element, element.value, 0);
      if (!text.trim())
        test(element, element.getAttribute("class") ?? element.getAttribute("href") ?? element.getAttribute("src"), 1);
    }
    if (INLINE_TAGS.has(tag)) return text;
    test(element, text, 0);
    return " ";
  };
  if (document.documentElement) visit(document.documentElement);
  return { ranked: [...found].sort((a, b) => a[1] - b[1]).map(([element]) => element), whole };
}

/** The smallest element that holds the match, so that its ref points at the words. @param {Element} element @param {RegExp} pattern @returns {Element} */
function narrowTo(element, pattern) {
  const inner = childrenOf(element)
    .filter((child) => child instanceof Element)
    .find((child) => pattern.test(squash(child.textContent)) && isShown(child));
  return inner ? narrowTo(inner, pattern) : element;
}

/** @param {string} text @param {RegExp} pattern */
function excerpt(text, pattern) {
  const start = text.length <= 280 ? 0 : Math.max(0, (pattern.exec(text)?.index ?? 0) - 100);
  return (start ? "…" : "") + shorten(text.slice(start), 280);
}

/** The start of what a heading or a defined term introduces. @param {Element} element */
function wordsAfter(element) {
  const next = element.closest("dt,h1,h2,h3,h4,h5,h6")?.nextElementSibling;
  const words = next && isShown(next) ? seenText(next, 240) : "";
  return words && `→ ${words}`;
}

/** The part of the page that gives a match its meaning: its row, its control, or its label's field. @param {Element} element */
function surroundings(element) {
  const row = nearest(element, (at) => at.matches("tr,[role=row]"));
  if (row && isRow(row)) return row;
  const control = nearest(element, (at) => controlRole(at) || at.localName === "label") ?? element;
  const parent = parentOf(control);
  const compact = parent && parent.querySelectorAll("*").length < 12 && (parent.textContent?.length ?? 0) < 300;
  return compact ? parent : control;
}

/** @param {{ source: string, flags: string, most: number, backdrop: Colour | null }} request */
function search({ source, flags, most, backdrop }) {
  beginLook(backdrop);
  const pattern = new RegExp(source, flags);
  const { ranked, whole } = matchingElements(pattern);
  /** @type {Line[]} */
  const lines = [];
  /** @type {Set<Node>} */
  const listed = new Set();
  let matches = 0;
  let unseen = 0;
  let folded = 0;
  for (const [index, element] of ranked.entries()) {
    const frame = element.matches("iframe,frame");
    if (!frame && (matches >= most || index > most * 30)) {
      unseen += 1;
      continue;
    }
    const vast = !frame && element.childElementCount > 50;
    const root = frame ? element : surroundings(vast ? narrowTo(element, pattern) : element);
    const field = element instanceof HTMLLabelElement ? element.control : null;
    const roots = field && !encloses(root, field) ? [root, field] : [root];
    const around = roots.flatMap((at) => new Walk(EVERYWHERE, new Set()).through(at, scopeAround(at)));
    /** @param {Line} line */
    const matching = (line) => pattern.test(line.name) || pattern.test(line.detail ?? "");
    const fresh = around.filter((line) => !listed.has(line.node) && (line.role === "frame") === frame);
    if (!frame && !element.checkVisibility()) folded += 1;
    if (!frame && !fresh.some(matching)) continue;
    // Words are given with the controls that they belong to, and a control with its words.
    const worded = fresh.some((line) => !line.wantsRef && matching(line));
    /** @param {Line} line */
    const explains = (line) => isRow(root) || (around.length <= 8 && worded === !!line.wantsRef);
    for (const line of fresh.filter((line) => frame || explains(line) || matching(line))) {
      if (matching(line) && !frame) {
        matches += 1;
        const linked = around.some((other) => other.wantsRef && other !== line && matching(other));
        if (!line.role) line.name = excerpt(line.name, pattern);
        if (matches <= 3) line.detail ||= wordsAfter(line.element);
        if (!line.role && !line.wantsRef)
          line.element = narrowTo(
            nearest(line.element, (at) => pattern.test(squash(at.textContent))) ?? line.element,
            pattern,
          );
        line.wantsRef ||= !(linked && !line.role);
      } else if (!line.role) {
        line.name = shorten(line.name, 160);
      }
      listed.add(line.node);
      lines.push(line);
    }
  }
  return {
    width: innerWidth,
    lines: publish(lines, bindLines(lines)),
    matches,
    unseen,
    folded,
    cutShort: !whole,
    unprobed: unprobed.length > 0,
  };
}
