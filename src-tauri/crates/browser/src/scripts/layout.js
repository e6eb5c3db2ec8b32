// Reads the page's layout, so that a walk can pass over most of a large page without missing what floats.

const SCANNED_ELEMENTS = 3000;
const COUNTED_CONTROLS = 600;

/** A table row of data, as opposed to one that lays out a page. @param {Element} element */
function isRow(element) {
  if (element.localName !== "tr" && statedRole(element) !== "row") return false;
  return heightOf(boxOf(element)) < 260 && !element.querySelector("table,iframe,h1,h2,p+p");
}

/** Whether the children are items of one kind, which one listener may serve. @param {Element} element */
function isList(element) {
  const [first, second, third] = element.children;
  if (!second || first instanceof HTMLFormElement || first.localName !== second.localName || first.matches(CONTROLS))
    return false;
  if (first.matches("li,tr")) return true;
  const alike = first.classList[0] === second.classList[0] && (!third || third.localName === first.localName);
  return alike && (!!third || !!first.classList[0] || first.localName === "div") && !!squash(first.textContent);
}

/** Whether an element listens on behalf of things inside it, as a calendar does for its days. @param {Element} element */
function servesItsParts(element) {
  /** @param {Element} part */
  const stands = (part) =>
    part.checkVisibility() &&
    !controlRole(part) &&
    (getComputedStyle(part).cursor === "pointer" ||
      listensFor(part) === "press" ||
      (part.childElementCount > 3 && isList(part)));
  return descendants(element).take(80).some(stands);
}

/** A small box with words of its own beside its buttons. @param {Element} element @param {Box} box */
function isCard(element, box) {
  if (heightOf(box) > 160 || element.querySelector("input:not([type=checkbox]),select,textarea,ul,table")) return false;
  const controlled = [...element.querySelectorAll(CONTROLS)].map((control) => squash(control.textContent)).join("");
  return squash(element.textContent).replaceAll(" ", "").length > controlled.replaceAll(" ", "").length + 3;
}

/** @param {Element} element */
function wrapsOneControl(element) {
  const control = element.querySelector(CONTROLS);
  return !!control && seenText(control, 200) === ownText(element, 200);
}

/**
 * The children that may lie in `clip`. A long list that runs down the page is searched by halves.
 * @param {Element} element @param {Box} clip @param {Set<Element>} carriers @returns {Iterable<Node>}
 */
function childrenNear(element, clip, carriers) {
  const items = element.children;
  if (items.length < MANY_CHILDREN || clip.bottom === Infinity || shadowOf(element)) return drawnChildren(element);
  /** The box of the item at or soon after `index`, passing over those that have none. @param {number} index */
  const boxFrom = (index) => {
    for (let at = index; at < Math.min(index + 30, items.length); at++) {
      const box = Element.prototype.getBoundingClientRect.call(items[at]);
      if (box.height && !carriers.has(items[at])) return box;
    }
    return null;
  };
  const samples = Array.from(
    { length: 16 },
    (_, step) => boxFrom(Math.floor((items.length * step) / 16))?.top ?? Number.NaN,
  );
  if (!samples.every((top, step) => !step || top >= samples[step - 1])) return drawnChildren(element);
  /** @param {(box: Box) => boolean} isPast */
  const firstWhere = (isPast) => {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const box = boxFrom(middle);
      if (!box || isPast(box)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const before = items[firstWhere((box) => box.bottom >= clip.top) - 12];
  const after = items[firstWhere((box) => box.top >= clip.bottom) + 40];
  /** @type {Set<Node>} */
  const near = new Set();
  for (let node = before ?? element.firstChild; node && node !== after; node = /** @type {any} */ (node.nextSibling)) {
    near.add(node);
  }
  for (const carrier of carriers) if (carrier.parentNode === element) near.add(carrier);
  return unshadowed(near);
}

/** The part of a text node that lies in `clip`, for a node as long as a whole file. @param {Text} node @param {Box} box @param {Box} clip */
function textWithin(node, box, clip) {
  if (node.length < 600 || (box.top >= clip.top - 40 && box.bottom <= clip.bottom + 40))
    return node.data.slice(0, 50_000);
  const range = new Range();
  /** @param {number} y */
  const offsetAt = (y) => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setStart(node, middle);
      range.setEnd(node, Math.min(middle + 2, node.length));
      if (range.getBoundingClientRect().bottom > y) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return node.data.slice(offsetAt(clip.top), offsetAt(clip.bottom + 20));
}

/**
 * The positioned elements that lie in the window. A large page is scanned at both ends, where banners and
 * portals are put, and sampled in between.
 */
function floatingElements() {
  const all = document.getElementsByTagName("*");
  const window = viewportBox();
  /** @type {Set<Element>} */
  const candidates = new Set(document.querySelectorAll("dialog[open],[popover],[role=dialog],[role=alertdialog]"));
  const { length } = all;
  const ends = length > SCANNED_ELEMENTS ? SCANNED_ELEMENTS / 6 : length;
  for (let index = 0; index < ends; index++) candidates.add(all[index]);
  if (ends < length) {
    for (let index = length - 1; index >= length - ends; index--) candidates.add(all[index]);
    for (const [x, y] of [
      [0.5, 0.02],
      [0.5, 0.5],
      [0.5, 0.98],
      [0.05, 0.5],
      [0.95, 0.5],
      [0.96, 0.94],
    ]) {
      for (const at of lineage(elementAt({ x: x * innerWidth, y: y * innerHeight }))) candidates.add(at);
    }
  }
  /** @type {Element[]} */
  const floating = [];
  for (const element of candidates) {
    if (isShadowedForm(element)) continue;
    const root = shadowOf(element);
    if (root && candidates.size < SCANNED_ELEMENTS * 2)
      for (const inner of root.querySelectorAll("*")) candidates.add(inner);
    const { position } = getComputedStyle(element);
    if (position !== "static" && position !== "relative" && isRoomy(overlap(boxOf(element), window)))
      floating.push(element);
  }
  return floating;
}

/** @param {number} offset @param {number} shown @param {number} total */
function screenOf(offset, shown, total) {
  const screens = Math.ceil((total - 2) / Math.max(shown, 1));
  const atEnd = offset + shown >= total - 2;
  return `screen ${atEnd ? screens : Math.min(Math.round(offset / shown) + 1, screens - 1)} of ${screens}`;
}

/** @param {Element} element @param {boolean} down @param {boolean} across */
function scrollPosition(element, down, across) {
  const { scrollTop, clientHeight, scrollHeight, scrollLeft, clientWidth, scrollWidth } = element;
  return [
    down && screenOf(Math.abs(scrollTop), clientHeight, scrollHeight),
    across && `${screenOf(Math.abs(scrollLeft), clientWidth, scrollWidth)} across`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** How many controls lie above and below a region. A large page is sampled. @param {Box} region */
function countControls(region) {
  const controls = document.querySelectorAll(NATIVE_CONTROLS);
  const stride = Math.ceil(controls.length / COUNTED_CONTROLS);
  const counts = { above: 0, below: 0, exact: stride <= 1 };
  for (let index = 0; index < controls.length; index += stride) {
    const box = controls[index].getBoundingClientRect();
    if (box.height && box.bottom <= region.top) counts.above += stride;
    else if (box.height && box.top >= region.bottom) counts.below += stride;
  }
  return counts;
}

/** The nearest headings and frames on one side of a region, as landmarks to scroll to. @param {Box} region @param {"above" | "below"} side @param {number} most */
function landmarks(region, side, most) {
  /** @type {Line[]} */
  const lines = [];
  const finest = [...document.querySelectorAll("h1,h2,h3,iframe")];
  // A long page is mapped by its chapters.
  const chapters = finest.filter((element) => element.localName !== "h3");
  const coarse = side === "below" && finest.length > most * 2 && chapters.length > 3;
  const all = (coarse ? chapters : finest).slice(0, 2000);
  for (const element of side === "above" ? all.reverse() : all) {
    const box = element.getBoundingClientRect();
    if (box.height < 8 || (side === "above" ? box.bottom > region.top : box.top < region.bottom)) continue;
    if (lines.length === most) return { lines, more: true };
    const frame = element.localName === "iframe";
    const name = frame ? squash(element.getAttribute("title")) : seenText(element, 70);
    if ((!name && !frame) || !isShown(element)) continue;
    const line = { node: element, element, role: frame ? "element" : "heading", name, box, depth: 1, wantsRef: true };
    if (side === "above") lines.unshift(line);
    else lines.push(line);
  }
  return { lines, more: coarse };
}

/** The number that a list draws before an item. @param {HTMLLIElement} item */
function ordinalOf(item) {
  const list = item.parentElement;
  const start = list instanceof HTMLOListElement ? list.start : 1;
  return item.value || start + Array.prototype.indexOf.call(list?.children ?? [], item);
}
