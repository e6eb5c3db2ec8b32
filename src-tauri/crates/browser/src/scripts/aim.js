// Finds a point at which real input will reach an element, and guards the input against reaching anything else.

const GUARDED_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const SHARES = [0.5, 0.25, 0.75, 0.08, 0.92];
const INTERACTIVE_LEVELS = 3;

/** Whether input that lands on `hit` works `element`: a part of it, its label, or the drawing laid over it. @param {Element} element @param {Element} hit */
function isPartOf(element, hit) {
  if (encloses(element, hit)) return true;
  if (!element.matches("input,select,textarea")) return false;
  const label = nearest(hit, (at) => at instanceof HTMLLabelElement);
  if (label instanceof HTMLLabelElement) return label.control === element;
  const surface = surfaceOf(element);
  if (surface !== element) return encloses(surface, hit);
  const wrapper = [...lineage(parentOf(element))].slice(0, INTERACTIVE_LEVELS).find((at) => encloses(at, hit));
  const snug = wrapper && areaOf(boxOf(wrapper)) < areaOf(boxOf(element)) * 3;
  return !!snug && !isNativeToggle(element) && !nearest(hit, controlRole);
}

/** The same, allowing for what is hit as its ancestor: text in a slot, and text that lets the pointer through. @param {Element} element @param {Element} surface @param {Element} hit */
function reaches(element, surface, hit) {
  if (isPartOf(element, hit)) return true;
  if (!encloses(hit, surface)) return false;
  const passesUp = getComputedStyle(surface).pointerEvents === "none" && !controlRole(element);
  return passesUp || (!!shadowOf(hit) && !!surface.querySelector("slot"));
}

/** Whether `hit` is in another control inside `surface`, such as a link in a label. @param {Element} element @param {Element} surface @param {Element} hit */
function isOtherControl(element, surface, hit) {
  const control = nearest(
    hit,
    (at) => at === surface || at === element || controlRole(at) || at === sublistOf(surface),
  );
  return !!control && control !== element && control !== surface && encloses(surface, control);
}

/** @param {Element} element @param {Element} surface @returns {{ point?: Point, cover?: Element }} */
function hitTest(element, surface) {
  const window = viewportBox();
  const rects = [...surface.getClientRects()];
  const boxes = (rects.length ? rects : [boxOf(surface)]).map((box) => overlap(box, window)).filter(isRoomy);
  /** @type {Point | undefined} */
  let onInnerControl;
  /** @type {Element | undefined} */
  let cover;
  for (const box of boxes.slice(0, 4)) {
    for (const down of SHARES) {
      for (const across of SHARES) {
        const point = { x: box.left + widthOf(box) * across, y: box.top + heightOf(box) * down };
        const hit = elementAt(point);
        if (!hit) continue;
        if (!reaches(element, surface, hit)) cover ??= hit;
        else if (!isOtherControl(element, surface, hit)) return { point };
        else if (surface === element) onInnerControl ??= point;
      }
    }
  }
  return { point: onInnerControl, cover };
}

/** Whether it stays put: no animation carries it, and it is where it was a moment ago. @param {Element} surface */
async function isStill(surface) {
  const carried = document.getAnimations().some((animation) => {
    const { target } = /** @type {KeyframeEffect} */ (animation.effect ?? {});
    return target && encloses(target, surface) && isPassing(animation);
  });
  if (carried) return false;
  const before = boxOf(surface);
  /** @param {Box} box */
  const same = (box) => Math.abs(box.left - before.left) < 1 && Math.abs(box.top - before.top) < 1;
  const seen = lastLines.find((line) => line.element === surface)?.box;
  if (seen && same(seen) && performance.now() - changes.scrolled > 40) return true;
  await nextFrame();
  await nextFrame();
  // Something that drifts for ever can still be hit if it is slow for its size.
  const after = boxOf(surface);
  const slow =
    Math.abs(after.left - before.left) < widthOf(before) / 20 &&
    Math.abs(after.top - before.top) < heightOf(before) / 20;
  return same(after) || slow;
}

/** @param {Element} cover @returns {Obstacle} */
function coveredBy(cover) {
  const layer = nearest(cover, (at) => /fixed|absolute|sticky/.test(getComputedStyle(at).position)) ?? cover;
  const dialog = [...document.querySelectorAll(":modal,[role=dialog],[role=alertdialog]")].find(isShown);
  const what = seenText(layer, 10) || !dialog ? layer : dialog;
  const words = describe(what);
  return { kind: "covered", detail: words.startsWith('"') ? `a layer that reads ${words}` : words };
}

/**
 * Scrolls an element to where it can be hit. `attempt` picks the alignment, since bars may cover any one of them.
 * @param {number} ref @param {{ enabled: boolean, attempt: number }} needs
 * @returns {Promise<Spot | { obstacle: Obstacle }>}
 */
async function aim(ref, { enabled, attempt }) {
  const element = lookUp(ref);
  if (!(element instanceof Element)) return { obstacle: element };
  if (enabled && isDisabled(element)) return { obstacle: { kind: "disabled" } };
  const surface = surfaceOf(element);
  if (!surface.checkVisibility({ visibilityProperty: true }) && getComputedStyle(surface).display !== "contents") {
    return { obstacle: { kind: "hidden" } };
  }
  /** @type {ScrollLogicalPosition[]} */
  const alignments = ["center", "end", "start"];
  /** @param {ScrollLogicalPosition} block */
  const scroll = (block) => surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  // The frame cannot tell whether it is itself in sight, so a retry scrolls whatever the hit test says.
  if (attempt > 0 && window !== top) scroll(alignments[(attempt - 1) % 3]);
  const box = boxOf(surface);
  const whole = areaOf(overlap(box, viewportBox())) >= Math.min(areaOf(box), innerWidth * innerHeight) * 0.5;
  let found = whole ? hitTest(element, surface) : {};
  const origin = { left: scrollX, top: scrollY };
  for (const alignment of alignments) {
    if (found.point) break;
    scroll(alignment);
    found = hitTest(element, surface);
  }
  // With bars at both ends and the middle covered too, the gap is somewhere between.
  for (const share of found.point ? [] : [0.2, 0.35, 0.65, 0.8]) {
    scrollBy({ top: centreOf(boxOf(surface)).y - innerHeight * share, behavior: "instant" });
    found = hitTest(element, surface);
    if (found.point) break;
  }
  if (!found.point) {
    scrollTo({ ...origin, behavior: "instant" });
    return { obstacle: found.cover ? coveredBy(found.cover) : { kind: "hidden" } };
  }
  if (!(await isStill(surface))) return { obstacle: { kind: "moving" } };
  const { point } = hitTest(element, surface);
  aimedAt = point;
  return point ? { point, bounds: plainBox(boxOf(surface)), width: innerWidth } : { obstacle: { kind: "moving" } };
}

/** Where an element is, whether or not it can be hit. @param {Element} element @returns {Spot} */
function locate(element) {
  const bounds = plainBox(boxOf(surfaceOf(element)));
  return { point: centreOf(bounds), bounds, width: innerWidth };
}

/** Carries a spot in a child frame into this one. @param {string} frame @param {Spot} inner @returns {Spot | { obstacle: Obstacle }} */
function carryOut(frame, inner) {
  const owner = frameOwners.get(frame)?.deref();
  if (!owner?.isConnected) return { obstacle: { kind: "stale", detail: "its frame has left the page" } };
  const content = contentBox(owner);
  const scale = widthOf(content) / (inner.width || 1);
  /** @param {number} x @param {number} y */
  const carry = (x, y) => ({ x: content.left + x * scale, y: content.top + y * scale });
  const [from, to] = [carry(inner.bounds.left, inner.bounds.top), carry(inner.bounds.right, inner.bounds.bottom)];
  const bounds = { left: from.x, top: from.y, right: to.x, bottom: to.y };
  return { point: carry(inner.point.x, inner.point.y), bounds, width: innerWidth };
}

/** The same, checking that the spot is in sight here and that nothing covers it. @param {string} frame @param {Spot} inner */
function aimThrough(frame, inner) {
  const spot = carryOut(frame, inner);
  const owner = frameOwners.get(frame)?.deref();
  if (!("point" in spot) || !owner) return spot;
  const hit = elementAt(spot.point);
  if (!hit) return { obstacle: { kind: owner.checkVisibility() ? "moving" : "hidden" } };
  return hit === owner ? spot : { obstacle: coveredBy(hit) };
}

/** @type {Map<string, WeakRef<Element>>} */
const frameOwners = new Map();
/** @type {{ stop: AbortController, verdict: Obstacle | null, pinned: string } | null} */
let guard = null;
/** @type {Point | undefined} */
let aimedAt;

/** What the press that was last aimed at an element would work, which may be a control inside it. @param {Element} element */
function pressedPart(element) {
  const hit = aimedAt && elementAt(aimedAt);
  return hit && isOtherControl(element, surfaceOf(element), hit) ? hit : element;
}

/** @param {Element} element */
function examinePress(element) {
  return examine(pressedPart(element), PRESS);
}

/** Has the guard also swallow the press if what it would work has changed by then. @param {unknown} controls */
function pinGuard(controls) {
  if (guard) guard.pinned = JSON.stringify(controls);
}

/** Until `endGuard`, a press that would land on anything but the element is swallowed whole. @param {number} ref */
function beginGuard(ref) {
  endGuard();
  const element = lookUp(ref);
  const current = { stop: new AbortController(), verdict: /** @type {Obstacle | null} */ (null), pinned: "" };
  guard = current;
  let judged = false;
  /** @param {Event} event */
  const judge = (event) => {
    if (!event.isTrusted) return;
    if (!judged) {
      judged = true;
      const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
      const now = lookUp(ref, true);
      const [first] = event.composedPath();
      // The path stops at the host of a closed root.
      const hit =
        first instanceof Element && !closedRoots.has(first) ? outsideShadowedForm(first) : elementAt({ x, y });
      if (!(now instanceof Element)) current.verdict = now;
      else if (hit && !reaches(now, surfaceOf(now), hit))
        current.verdict = encloses(hit, now) ? { kind: "moving" } : coveredBy(hit);
      else if (current.pinned && JSON.stringify(examinePress(now)) !== current.pinned)
        current.verdict = { kind: "moving" };
    }
    if (!current.verdict) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  if (!(element instanceof Element)) current.verdict = element;
  // If the action is stopped midway, the guard must not outlive it.
  const signal = AbortSignal.any([current.stop.signal, AbortSignal.timeout(5000)]);
  for (const type of GUARDED_EVENTS) addEventListener(type, judge, { capture: true, signal });
}

/** Returns why the press was swallowed, if it was. */
function endGuard() {
  const verdict = guard?.verdict ?? null;
  guard?.stop.abort();
  guard = null;
  return verdict;
}
