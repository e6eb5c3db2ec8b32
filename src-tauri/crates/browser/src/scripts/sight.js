// Decides what a person could see. Text that fails here never reaches the model.

const FAINTEST_OPACITY = 0.08;
const SMALLEST_FONT = 4;
const FAINTEST_CONTRAST = 20;

/** @type {Colour} What shows through a transparent frame, as told by the frame around it. */
const frameBackdrop = [255, 255, 255, 1];
/** @type {Map<string, Colour>} */
const colours = new Map();

/** @param {string} css @returns {Colour} */
function parseColour(css) {
  let colour = colours.get(css);
  if (colour) return colour;
  if (css.startsWith("rgb")) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.]+/g) ?? []).map(Number);
    colour = [red, green, blue, alpha];
  } else {
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
    canvas.fillStyle = css;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
    colour = [red, green, blue, alpha / 255];
  }
  colours.set(css, colour);
  return colour;
}

/** @param {Colour} over @param {Colour} under @returns {Colour} */
function blend(over, under) {
  /** @param {number} channel */
  const mix = (channel) => over[channel] * over[3] + under[channel] * (1 - over[3]);
  return [mix(0), mix(1), mix(2), 1];
}

/** @type {Map<Element, Colour | null>} Valid for one look at the page. */
const backdrops = new Map();

/** The colour behind an element's content, or null where it is a picture. @param {Element | null} element @returns {Colour | null} */
function backdropOf(element) {
  if (!element) {
    const scheme = getComputedStyle(document.documentElement).colorScheme;
    return scheme.includes("dark") && !scheme.includes("light") ? [18, 18, 18, 1] : frameBackdrop;
  }
  let colour = backdrops.get(element);
  if (colour !== undefined) return colour;
  const style = getComputedStyle(element);
  const own = parseColour(style.backgroundColor);
  const under = own[3] === 1 ? own : backdropOf(parentOf(element));
  colour = style.backgroundImage === "none" && under ? blend(own, under) : null;
  backdrops.set(element, colour);
  return colour;
}

/** @param {Colour} ink @param {Colour} paper */
function standsOut(ink, paper) {
  const seen = blend(ink, paper);
  return [0, 1, 2].some((channel) => Math.abs(seen[channel] - paper[channel]) >= FAINTEST_CONTRAST);
}

/** Whether something other than an ancestor's colour may lie behind the text, such as a photograph. @param {Element} element @param {Colour} ink */
function hasOtherBacking(element, ink) {
  /** @param {CSSStyleDeclaration} style */
  const backs = (style) =>
    style.backgroundImage !== "none" || standsOut(parseColour(style.backgroundColor), [ink[0], ink[1], ink[2], 1]);
  const centre = centreOf(boxOf(element));
  let levels = 0;
  for (const holder of lineage(element)) {
    if (levels++ > 6) break;
    for (const pseudo of ["::before", "::after"]) {
      const style = getComputedStyle(holder, pseudo);
      if (style.content !== "none" && style.position === "absolute" && backs(style)) return true;
    }
    const parent = parentOf(holder);
    if (!parent || parseColour(getComputedStyle(holder).backgroundColor)[3] === 1) break;
    for (const other of childrenOf(parent).take(60)) {
      if (!(other instanceof Element) || other === holder || !holds(boxOf(other), centre)) continue;
      const media = "img,video,canvas,svg,picture,iframe";
      if (other.matches(media) || other.querySelector(media) || backs(getComputedStyle(other))) return true;
    }
  }
  return false;
}

/** Whether text directly inside the element can be read. @param {Element} element @param {CSSStyleDeclaration} style */
function isLegible(element, style) {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) < SMALLEST_FONT) return false;
  if (isInSplitSecret(element)) return false;
  if (element instanceof SVGElement) return true;
  const paper = backdropOf(element);
  const ink = parseColour(style.webkitTextFillColor);
  if (paper ? standsOut(ink, paper) : ink[3] > FAINTEST_OPACITY) return true;
  if (style.textShadow !== "none" || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  if (nearest(element, (at) => getComputedStyle(at).backgroundClip === "text")) return true;
  return ink[3] > FAINTEST_OPACITY && hasOtherBacking(element, ink);
}

/** The words in an element's `::before` or `::after`, if a person could read them. @param {Element} element @param {string} side */
function generatedText(element, side) {
  const style = getComputedStyle(element, side);
  const { content } = style;
  const text = content !== "none" && /^"([^"]*[\p{L}\p{N}]{2}[^"]*)"/u.exec(content)?.[1];
  if (!text || style.display === "none" || presenceOf(style) < FAINTEST_OPACITY || !isShown(element)) return "";
  const backed =
    standsOut(parseColour(style.color), parseColour(style.backgroundColor)) &&
    parseColour(style.backgroundColor)[3] === 1;
  return (backed && style.visibility === "visible") || isLegible(element, style) ? squash(text) : "";
}

/** How much of the element's opacity is left, or 0 if it is clipped to nothing. @param {CSSStyleDeclaration} style */
function presenceOf(style) {
  if (style.contentVisibility === "hidden") return 0;
  if (/absolute|fixed/.test(style.position)) {
    const [top, right, bottom, left] = (style.getPropertyValue("clip").match(/-?[\d.]+/g) ?? []).map(Number);
    if (right - left <= 1 || bottom - top <= 1) return 0;
  }
  if (/^(inset\((50|100)%|circle\(0)/.test(style.clipPath) || style.filter.includes("opacity(0)")) return 0;
  return Number(style.opacity);
}

/** Whether the element's own overflow setting applies to it, and not to the window. @param {Element} element */
function ownsOverflow(element) {
  if (element === document.documentElement) return false;
  return element !== document.body || getComputedStyle(document.documentElement).overflow !== "visible";
}

/** @param {CSSStyleDeclaration} style */
function clips(style) {
  return style.overflowX !== "visible" || style.overflowY !== "visible";
}

/** Whether a person could scroll it, down and across. @param {Element} element @param {CSSStyleDeclaration} style */
function scrollAxes(element, style) {
  const owns = clips(style) && ownsOverflow(element);
  return {
    down: owns && /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 4,
    across: owns && /auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 4,
  };
}

/** All that scrolling the window could bring into view. @returns {Box} */
function reachableBox() {
  const scroller = pageScroller();
  const rightToLeft = getComputedStyle(document.body ?? scroller).direction === "rtl";
  const left = -scrollX - (rightToLeft ? Math.max(0, scroller.scrollWidth - innerWidth) : 0);
  return { left, top: -scrollY, right: left + Math.max(scroller.scrollWidth, innerWidth), bottom: Infinity };
}

/** @param {Box} clip @returns {Scope} */
function rootScope(clip = reachableBox()) {
  return {
    clip,
    absoluteClip: clip,
    opacity: 1,
    pointer: false,
    depth: 0,
    delegated: false,
    muted: false,
    inRow: false,
  };
}

/** What the ancestors' clipping leaves of an element. @param {CSSStyleDeclaration} style @param {Scope} scope */
function clipFor(style, scope) {
  const { position } = style;
  if (position === "fixed") return viewportBox();
  return position === "absolute" ? scope.absoluteClip : scope.clip;
}

/**
 * The scope of an element's children. With `throughScrolling`, what a scroll area holds counts as in sight.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Box} box @param {Scope} scope @param {boolean} throughScrolling
 * @returns {Scope}
 */
function scopeInside(element, style, box, scope, throughScrolling) {
  let clip = clipFor(style, scope);
  if (clips(style) && ownsOverflow(element) && !/^(inline|contents|table-row)/.test(flowOf(style))) {
    const { down, across } = scrollAxes(element, style);
    const cut = overlap(clip, box);
    const open = throughScrolling && isRoomy(cut);
    /** @param {string} overflow @param {boolean} scrolls */
    const source = (overflow, scrolls) => (overflow === "visible" ? clip : open && scrolls ? EVERYWHERE : cut);
    const [x, y] = [source(style.overflowX, across), source(style.overflowY, down)];
    clip = { left: x.left, right: x.right, top: y.top, bottom: y.bottom };
  }
  const anchors = clip !== scope.absoluteClip && (style.position !== "static" || style.transform !== "none");
  return {
    ...scope,
    clip,
    absoluteClip: anchors ? clip : scope.absoluteClip,
    opacity: scope.opacity * presenceOf(style),
    pointer: style.cursor === "pointer",
    delegated: false,
  };
}

/** `display`, with every box that merely sits in a line called "box". @param {CSSStyleDeclaration} style */
function flowOf(style) {
  const { display } = style;
  return display.startsWith("inline-") ? "box" : display;
}

/** The scope that an element stands in, found from the top down. @param {Element} element */
function scopeAround(element) {
  let scope = rootScope();
  for (const ancestor of [...lineage(parentOf(element))].reverse()) {
    scope = scopeInside(ancestor, getComputedStyle(ancestor), boxOf(ancestor), scope, true);
  }
  return scope;
}

/** Whether the element takes part in the layout at all. @param {Element} element @param {CSSStyleDeclaration} style */
function isLaidOut(element, style) {
  if (NOT_CONTENT.has(element.localName)) return false;
  return element.checkVisibility() || style.display === "contents";
}

/** The children that are drawn: a closed `details` keeps its text laid out but unseen. @param {Element} element */
function drawnChildren(element) {
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
  return childrenOf(element);
}

/** Whether a person could see the element, after scrolling if need be. @param {Element} element */
function isShown(element) {
  const style = getComputedStyle(element);
  if (!element.isConnected || !isLaidOut(element, style) || style.visibility !== "visible") return false;
  const scope = scopeAround(element);
  if (scope.opacity * presenceOf(style) < FAINTEST_OPACITY) return false;
  return isRoomy(overlap(boxOf(element), clipFor(style, scope)));
}

/**
 * Calls `visit` with each piece of text in the element that a person could read, and with a space between boxes.
 * Stops once `visit` returns true.
 * @param {Element} element @param {Scope} scope @param {(text: string) => unknown} visit @returns {boolean}
 */
function eachSeenText(element, scope, visit) {
  const style = getComputedStyle(element);
  if (!isLaidOut(element, style) || element.matches("select,textarea")) return false;
  const inside = scopeInside(element, style, boxOf(element), scope, true);
  if (inside.opacity < FAINTEST_OPACITY) return false;
  const apart = !/^(inline|contents)$/.test(style.display) || element.localName === "br";
  if (apart) visit(" ");
  for (const child of drawnChildren(element)) {
    if (child instanceof Element) {
      if (eachSeenText(child, inside, visit)) return true;
    } else if (child instanceof Text) {
      const seen = !child.data.trim() || (isRoomy(overlap(boxOf(child), inside.clip)) && isLegible(element, style));
      if (seen && visit(child.data)) return true;
    }
  }
  if (apart) visit(" ");
  return false;
}

/**
 * The text that a person could read in an element that is itself in sight. Its ancestors play no part, so the
 * answer does not depend on scrolling.
 * @param {Element} element @param {number} limit
 */
function seenText(element, limit) {
  const box = boxOf(element);
  const clip = { left: box.left - 2000, top: box.top - 2000, right: box.right + 2000, bottom: box.bottom + 2000 };
  const scope = rootScope(clip);
  let text = "";
  eachSeenText(element, scope, (piece) => {
    if (piece.trim() || !text.endsWith(" ")) text += piece.replace(/\s+/g, " ");
    return text.length > limit * 2;
  });
  return shorten(squash(text), limit);
}
