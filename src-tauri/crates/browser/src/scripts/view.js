// One frame's share of a view: what is on screen with any modal first, and a map of the rest.

/** @type {WeakMap<Node, number>} Lets two views be compared line by line. */
const lineKeys = new WeakMap();
let lastKey = 0;
/** @type {Line[]} */
let lastLines = [];

/** @param {Node} node */
function keyOf(node) {
  if (!lineKeys.has(node)) lineKeys.set(node, ++lastKey);
  return lineKeys.get(node) ?? 0;
}

/** Notes on each line the floating element that takes the clicks meant for it. @param {Line[]} lines @param {Element[]} floating */
function markCovers(lines, floating) {
  const window = viewportBox();
  const modal = document.querySelector(":modal");
  const boxes = floating.map((element) => ({ element, box: element === modal ? window : boxOf(element) }));
  for (const line of lines) {
    const visible = overlap(line.box, window);
    if (!isRoomy(visible) || GROUP_ROLES.has(line.role) || line.role === "scroll area") continue;
    const point = centreOf(visible);
    const over = boxes.filter(({ element, box }) => holds(box, point) && !encloses(element, line.element));
    const hit = over.length ? elementAt(point) : null;
    if (!hit || isPartOf(line.element, hit) || encloses(hit, line.element)) continue;
    line.cover = over.findLast(({ element }) => encloses(element, hit))?.element;
  }
}

/** @param {Element} element */
function fillsWindow(element) {
  return element.matches(":modal") || areaOf(overlap(boxOf(element), viewportBox())) > innerWidth * innerHeight * 0.85;
}

/** Whether what covers a line of text also keeps it from being read. @param {Line} line */
function isPaintedOver({ cover, box }) {
  if (!cover || areaOf(overlap(box, boxOf(cover))) < areaOf(box) * 0.9) return false;
  const style = getComputedStyle(cover);
  return parseColour(style.backgroundColor)[3] * Number(style.opacity) > 0.95;
}

/** Puts what a person can use now before what a modal blocks. @param {Line[]} lines */
function splitAtModal(lines) {
  const readable = lines.filter((line) => line.wantsRef || line.role === "frame" || !isPaintedOver(line));
  const veil = lines.map((line) => line.cover).find((cover) => cover && fillsWindow(cover));
  const stated = lines.find(({ element }) => element.matches(":modal,[aria-modal=true]"))?.element;
  if (!veil && !stated) return { free: readable, blocked: [] };
  const window = viewportBox();
  /** @param {Line} line */
  const isFree = (line) => {
    if ([veil, stated].some((modal) => modal && encloses(modal, line.element))) return true;
    const visible = overlap(line.box, window);
    const hit = isRoomy(visible) && !line.cover ? elementAt(centreOf(visible)) : null;
    const raised = nearest(line.element, (at) => /fixed|absolute/.test(getComputedStyle(at).position));
    return !!hit && !!raised && encloses(raised, hit) && !(veil && encloses(raised, veil));
  };
  const { free = [], blocked = [] } = Object.groupBy(readable, (line) => (isFree(line) ? "free" : "blocked"));
  for (const line of blocked) line.cover = undefined;
  return { free, blocked };
}

/** The text that is selected, if any is. @returns {Line[]} */
function selectionLine() {
  const focused = focusedElement();
  const field = isTextInput(focused) ? focused : null;
  const selected = field
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0)
    : String(getSelection());
  const element = field ?? getSelection()?.anchorNode?.parentElement;
  const name = shorten(squash(selected), 80);
  if (!name || !element || isSecret(element) || !isShown(element)) return [];
  // A selection can hold text that nobody could see.
  const around = field ? squash(field.value) : seenText(commonAncestorOfSelection() ?? element, 20_000);
  if (!around.includes(name.replace(/…$/, ""))) return [];
  return [{ node: document, element, role: "selected text", name, box: boxOf(element), depth: 0 }];
}

function commonAncestorOfSelection() {
  const node = getSelection()?.getRangeAt(0).commonAncestorContainer;
  return node instanceof Element ? node : node?.parentElement;
}

/** Makes lines into what Rust receives. @param {Line[]} lines @param {Map<Line, number>} refs */
function publish(lines, refs) {
  return lines.map((line) => {
    const { element, box } = line;
    const frame = line.role === "frame" || (line.role === "element" && element.localName === "iframe");
    return {
      key: keyOf(line.node),
      depth: line.depth,
      role: frame ? "frame" : line.role,
      name: line.name,
      detail: [line.detail, line.cover && line.wantsRef && "covered"].filter(Boolean).join(" "),
      local: refs.get(line),
      placed: line.placed,
      bounds: plainBox(box),
      ticking: !!line.ticking || isTicking(element),
      frame: line.role === "frame" ? frameOf(element) : undefined,
    };
  });
}

/** @param {Element} owner */
function frameOf(owner) {
  return { id: frameIds.get(owner), content: contentBox(owner), backdrop: backdropOf(owner) };
}

/** Where a frame's document is drawn: inside its owner's border and padding. @param {Element} owner @returns {Box} */
function contentBox(owner) {
  const box = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const scale = owner instanceof HTMLElement ? box.width / (owner.offsetWidth || 1) : 1;
  /** @param {string} side */
  const inset = (side) =>
    scale *
    (Number.parseFloat(style.getPropertyValue(`border-${side}-width`)) +
      Number.parseFloat(style.getPropertyValue(`padding-${side}`)));
  return {
    left: box.left + inset("left"),
    top: box.top + inset("top"),
    right: box.right - inset("right"),
    bottom: box.bottom - inset("bottom"),
  };
}

/** @param {Colour | null} backdrop */
function beginLook(backdrop) {
  backdrops.clear();
  unprobed.length = 0;
  if (backdrop) frameBackdrop.splice(0, 4, ...backdrop);
}

/**
 * @param {{ band: [number, number] | null, backdrop: Colour | null, within: number | null }} request `band` is the
 * share of a frame's height that its parent shows. `within` is a ref whose whole content is wanted instead.
 */
function look({ band, backdrop, within }) {
  beginLook(backdrop);
  watchChanges();
  changes.acting = false;
  const scroller = pageScroller();
  const page = {
    url: location.href.replace(/#$/, ""),
    title: squash(document.title),
    kind: document.contentType,
    width: innerWidth,
  };
  if (!scroller) return page;
  const root = within === null ? document.documentElement : lookUp(within);
  if (!(root instanceof Element)) return { ...page, obstacle: root };

  const [from, to] = band ?? [0, 1];
  const region = { left: 0, right: innerWidth, top: from * innerHeight, bottom: to * innerHeight };
  const remaining = scroller.scrollHeight - scrollY - innerHeight;
  // A short tail is shown now, which saves a step.
  if (to >= 1 && remaining < innerHeight / 2) region.bottom += Math.max(0, remaining);
  const floating = floatingElements();
  const walk = new Walk(within === null ? region : EVERYWHERE, new Set(floating.flatMap((at) => [...lineage(at)])));
  const lines = withListeners(() => walk.through(root, within === null ? rootScope() : scopeAround(root)));
  markCovers(lines, floating);
  const { free, blocked } = splitAtModal(lines);
  free.push(...selectionLine());

  const mapped = within === null && !blocked.length && scroller.scrollHeight > innerHeight + 2;
  const none = { lines: [], more: false };
  const above = mapped && scrollY > 0 ? landmarks(region, "above", 3) : none;
  const below = mapped ? landmarks(region, "below", band ? 3 : 10) : none;
  const counts = mapped ? countControls(region) : { above: 0, below: 0, exact: true };
  const refs = bindLines([...free, ...blocked, ...above.lines, ...below.lines]);
  /** @param {typeof above} marks @param {number} pixels @param {number} controls */
  const side = (marks, pixels, controls) =>
    mapped && pixels > 2
      ? {
          screens: Math.ceil(pixels / innerHeight),
          controls,
          exact: counts.exact,
          lines: publish(marks.lines, refs),
          more: marks.more,
        }
      : undefined;

  const shown = new Set(lines.map((line) => line.node));
  const onScreen = overlap(region, viewportBox());
  const displaced = lastLines.filter(
    ({ node, element }) =>
      !shown.has(node) && node.isConnected && isShown(element) && isOutOfSight(node, element, onScreen),
  );
  const messages = within === null ? takeMessages(lines) : [];
  if (within === null) lastLines = lines;
  return {
    ...page,
    position: scrollPosition(scroller, scroller.scrollHeight > innerHeight + 4, scroller.scrollWidth > innerWidth + 4),
    lines: publish(free, refs),
    blocked: publish(blocked, refs),
    above: side(above, scrollY, counts.above),
    below: side(below, scroller.scrollHeight - scrollY - region.bottom, counts.below),
    cutShort: walk.cutShort,
    displaced: displaced.map((line) => keyOf(line.node)),
    messages,
    unprobed: unprobed.length > 0,
  };
}

/** Whether a node has been scrolled or pushed out of the window or of a scroll area. @param {Node} node @param {Element} element @param {Box} onScreen */
function isOutOfSight(node, element, onScreen) {
  const area = nearest(parentOf(element), (at) => Object.values(scrollAxes(at, getComputedStyle(at))).some(Boolean));
  return !isRoomy(overlap(boxOf(node), area ? overlap(boxOf(area), onScreen) : onScreen));
}
