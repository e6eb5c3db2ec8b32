// The page as it is drawn: one tree across shadow roots and slots, its geometry, and the line to the hook.

/** @type {WeakMap<Element, ShadowRoot>} Handed over through CDP, since no script can ask for them. */
const closedRoots = new WeakMap();
/** @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();
/** @type {Box} */
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const SHADOWABLE = "matches closest contains children childNodes parentNode localName getAttribute attributes".split(
  " ",
);
const NOT_CONTENT = new Set(["script", "style", "template", "noscript", "head", "link", "meta", "defs", "title"]);

/** @param {Element} element */
function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/** @param {Element} element @returns {Iterable<Node>} */
function flatChildren(element) {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  return (shadowOf(element) ?? element).childNodes;
}

/**
 * A form's fields shadow its properties, so one named "matches" or "children" breaks any code that touches the form.
 * Such a form is passed through as if its contents stood in its place.
 * @param {unknown} node @returns {boolean}
 */
function isShadowedForm(node) {
  return node instanceof HTMLFormElement && SHADOWABLE.some((name) => Object.hasOwn(node, name));
}

/** @param {Iterable<Node>} nodes @returns {Generator<Node>} */
function* unshadowed(nodes) {
  for (const node of nodes) {
    if (isShadowedForm(node)) yield* unshadowed(Reflect.get(Node.prototype, "childNodes", node));
    else yield node;
  }
}

/** @param {Element} element @returns {IteratorObject<Node>} */
function childrenOf(element) {
  // Most elements hold one piece of text, for which the generator would be most of the work.
  if (!element.firstElementChild && !shadowOf(element) && element.localName !== "slot")
    return element.childNodes.values();
  return unshadowed(flatChildren(element));
}

/** @param {Element | null} element @returns {Element | null} */
function outsideShadowedForm(element) {
  return element && isShadowedForm(element) ? parentOf(element) : element;
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = node instanceof HTMLFormElement ? Reflect.get(Node.prototype, "parentNode", node) : node.parentNode;
  if (parent && isShadowedForm(parent)) return parentOf(parent);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  const slotted = /** @type {Element} */ (node).assignedSlot;
  return slotted ?? [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element itself first. @param {Element | null} element */
function* lineage(element) {
  for (let at = element; at; at = parentOf(at)) yield at;
}

/** @param {Element | null} element @param {(element: Element) => unknown} test */
function nearest(element, test) {
  for (const at of lineage(element)) if (test(at)) return at;
  return null;
}

/** @param {Element} outer @param {Element | null} inner */
function encloses(outer, inner) {
  return outer.contains(inner) || !!nearest(inner, (at) => at === outer);
}

/** Every element below `root`, across shadow roots. @param {ParentNode} root @returns {Generator<Element>} */
function* descendants(root) {
  for (const element of root.querySelectorAll("*")) {
    if (isShadowedForm(element)) continue;
    yield element;
    const shadow = shadowOf(element);
    if (shadow) yield* descendants(shadow);
  }
}

/** @param {Point} point */
function elementAt(point) {
  let found = outsideShadowedForm(document.elementFromPoint(point.x, point.y));
  for (;;) {
    const inner = found && shadowOf(found)?.elementFromPoint(point.x, point.y);
    if (!inner || inner === found || !found || !encloses(found, inner)) return found;
    found = inner;
  }
}

function focusedElement() {
  let focused = document.activeElement;
  for (;;) {
    const inner = focused && shadowOf(focused)?.activeElement;
    if (!inner) return focused;
    focused = inner;
  }
}

/** One for all, since the page has to keep every range up to date until it is collected. */
const measure = new Range();

/** @param {Node} node @returns {Box} */
function boxOf(node) {
  if (node instanceof Element) {
    const box = plainBox(node.getBoundingClientRect());
    if (box.right > box.left || box.bottom > box.top || getComputedStyle(node).display !== "contents") return box;
  }
  measure.selectNodeContents(node);
  return plainBox(measure.getBoundingClientRect());
}

/** @param {Box} a @param {Box} b @returns {Box} */
function overlap(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Box} box */
const widthOf = (box) => Math.max(0, box.right - box.left);
/** @param {Box} box */
const heightOf = (box) => Math.max(0, box.bottom - box.top);
/** @param {Box} box */
const areaOf = (box) => widthOf(box) * heightOf(box);
/** One pixel is how pages hide text that is meant for screen readers. @param {Box} box */
const isRoomy = (box) => widthOf(box) > 1.5 && heightOf(box) > 1.5;
/** @param {Box} box @returns {Point} */
const centreOf = (box) => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });
/** A DOMRect is slow to read, and does not survive being returned by value. @param {Box} box @returns {Box} */
const plainBox = ({ left, top, right, bottom }) => ({ left, top, right, bottom });
/** @param {Box} box @param {Point} point */
const holds = (box, { x, y }) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** @returns {Box} */
function viewportBox() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/** @param {string | null | undefined} text */
function squash(text) {
  return hideSecrets(text ?? "")
    .toWellFormed()
    .replace(/[\u200b\u2060\ufeff\u00ad\u{e0000}-\u{e007f}]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** @param {string} text @param {number} limit */
function shorten(text, limit) {
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

const hook = { channel: "" };

/** Asks the page's own world, which answers before this returns. @param {EventTarget} target @param {string} detail */
function askHook(target, detail) {
  let reply = "";
  /** @param {Event} event */
  const listen = (event) => {
    reply = String(/** @type {CustomEvent} */ (event).detail);
  };
  addEventListener(`${hook.channel}-reply`, listen);
  target.dispatchEvent(new CustomEvent(hook.channel, { detail, composed: true }));
  removeEventListener(`${hook.channel}-reply`, listen);
  return reply;
}

/** @type {Map<Element, string> | null} What each element of the document listens for, during one walk. */
let surveyed = null;

/** "press", "drop" or nothing. @param {Element} element */
function listensFor(element) {
  return surveyed && element.getRootNode() === document ? (surveyed.get(element) ?? "") : askHook(element, "listens");
}

/** Runs a walk with the hook asked once about the whole document, unless that is large. @template T @param {() => T} walk */
function withListeners(walk) {
  const all = document.getElementsByTagName("*");
  if (all.length > SCANNED_ELEMENTS) return walk();
  const pairs = askHook(window, "survey").matchAll(/(\d+)(\D+)/g);
  surveyed = new Map(pairs.map(([, index, kind]) => [all[Number(index)], kind]));
  try {
    return walk();
  } finally {
    surveyed = null;
  }
}

/** @param {number} milliseconds @returns {Promise<void>} */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A frame that is off screen is never drawn, so this does not wait long for it. @returns {Promise<void>} */
function nextFrame() {
  return Promise.race([new Promise((resolve) => requestAnimationFrame(() => resolve(undefined))), pause(50)]);
}

/** @returns {Promise<void>} */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve();
    port2.postMessage(null);
  });
}
