// Turns a part of the page into lines, visiting only what lies in the region that will be shown.

const MOST_LINES = 700;
const MANY_CHILDREN = 200;
const LONGEST_LINE = 4000;
const WALK_MILLISECONDS = 1500;
const SMALL_BLOCK = 200;
const SEPARATORS = /^[|·•»›/ ]*$/;
const SHADOW_HOSTS = /^(div|span|p|section|article|aside|header|footer|main|nav|body|blockquote|h[1-6])$|-/;

/** @type {WeakSet<Element>} Elements that CDP has checked for a closed shadow root. */
const probed = new WeakSet();
/** @type {Element[]} */
const unprobed = [];

/** Queues an element to be checked for a closed shadow root. @param {Element} element */
function suspectOfClosedRoot(element) {
  if (unprobed.length < 2000 && !probed.has(element) && !shadowOf(element) && SHADOW_HOSTS.test(element.localName)) {
    unprobed.push(element);
  }
}

class Walk {
  /** @type {Line[]} */
  lines = [];
  /** @type {{ text: string, first: Node | null, box: Box, depth: number, links: Line[], worded: boolean, ticking: boolean }} */
  run = Walk.emptyRun();
  /** @type {Set<Element>} */
  listed = new Set();
  cutShort = false;
  deadline = performance.now() + WALK_MILLISECONDS;

  /**
   * @param {Box} region What to show. Scroll areas are looked through when it is `EVERYWHERE`.
   * @param {Set<Element>} carriers Elements to enter wherever they lie, for something in them floats into the region.
   */
  constructor(region, carriers) {
    this.region = region;
    this.carriers = carriers;
  }

  static emptyRun() {
    return { text: "", first: null, box: EVERYWHERE, depth: 0, links: [], worded: false, ticking: false };
  }

  /** @param {Element} root @param {Scope} scope */
  through(root, scope) {
    this.element(root, scope);
    this.flush();
    return this.lines;
  }

  /** @param {Box} box @param {Box} clip */
  shows(box, clip) {
    return isRoomy(overlap(overlap(box, clip), this.region));
  }

  /** @param {Element} element @param {Scope} scope */
  element(element, scope) {
    this.cutShort ||= this.lines.length >= MOST_LINES || performance.now() > this.deadline;
    if (this.cutShort) return;
    const style = getComputedStyle(element);
    if (!isLaidOut(element, style)) return;
    if (element.localName === "br") return scope.inRow ? this.space() : this.flush();
    const box = boxOf(element);
    const clip = clipFor(style, scope);
    const shows = this.shows(box, clip);
    if (/^(input|select|textarea)$/.test(element.localName)) {
      const present = scope.opacity * presenceOf(style) >= FAINTEST_OPACITY && style.visibility === "visible";
      return this.field(element, box, scope, shows, present);
    }
    if (!shows && !this.mayReachIn(element, style, box, clip)) return;
    const inside = scopeInside(element, style, box, scope, this.region === EVERYWHERE);
    if (inside.opacity < FAINTEST_OPACITY) return;
    suspectOfClosedRoot(element);

    const flow = flowOf(style);
    const apart = !/^(inline|contents|ruby|box)/.test(flow);
    const spaced = flow !== "inline" && flow !== "contents";
    if (apart && !scope.inRow) this.flush();
    else if (spaced) this.space();
    if (element instanceof HTMLLIElement && style.listStyleType === "decimal" && !scope.muted) {
      this.run.text += `${ordinalOf(element)}. `;
    }
    const { region } = this;
    // A paragraph or card on the edge of the screen is given whole, not with holes in it.
    if (apart && shows && heightOf(box) < SMALL_BLOCK && (box.top < region.top || box.bottom > region.bottom)) {
      this.region = { ...region, top: Math.min(region.top, box.top), bottom: Math.max(region.bottom, box.bottom) };
    }
    const tookIt = shows && style.visibility === "visible" && this.special(element, style, box, scope, inside);
    if (!tookIt) this.contents(element, style, box, inside);
    this.region = region;
    if (apart && !scope.inRow) this.flush();
    else if (spaced) this.space();
  }

  /** Whether an element that is out of the region may still have content in it. @param {Element} element @param {CSSStyleDeclaration} style @param {Box} box @param {Box} clip */
  mayReachIn(element, style, box, clip) {
    if (!isRoomy(box) || this.carriers.has(element) || !ownsOverflow(element)) return true;
    if (clips(style)) return false;
    const right = box.left + element.scrollWidth;
    return this.shows({ left: box.left, top: box.top, right, bottom: box.top + element.scrollHeight }, clip);
  }

  /** @param {Element} element @param {Box} box @param {Scope} scope @param {boolean} shows @param {boolean} present */
  field(element, box, scope, shows, present) {
    // A library that draws its own list keeps the browser's behind it, out of reach.
    if (element.matches("select[tabindex='-1']:is([hidden],[aria-hidden=true])")) return;
    if (shows && present) return this.control(element, controlRole(element), box, scope);
    if (scope.opacity < FAINTEST_OPACITY || (widthOf(box) > 4 && !shows && element.localName !== "textarea")) return;
    const surface = surfaceOf(element);
    // A see-through checkbox or menu laid over its own drawing is still what takes the click.
    const overlay =
      shows && widthOf(box) > 4 && element.matches("select,[type=checkbox],[type=radio],[type=file],[type=range]");
    if (
      surface === element
        ? overlay && element.checkVisibility({ visibilityProperty: true })
        : this.shows(boxOf(surface), EVERYWHERE)
    ) {
      this.control(element, controlRole(element), boxOf(surface), scope);
    }
  }

  /**
   * Lists an element that is more than its text. Returns false for one that is not.
   * @param {Element} element @param {CSSStyleDeclaration} style @param {Box} box @param {Scope} scope @param {Scope} inside
   */
  special(element, style, box, scope, inside) {
    const role = controlRole(element);
    if (role) return this.controlWithContents(element, role, style, box, scope, inside);
    if (/^(iframe|frame|object|embed)$/.test(element.localName)) {
      if (widthOf(box) > 8 && heightOf(box) > 8)
        this.add(element, "frame", squash(element.getAttribute("title")), box, scope);
      return true;
    }
    if (element instanceof HTMLLabelElement && element.control && this.label(element, element.control, scope)) {
      this.children(element, style, { ...inside, muted: true });
      return true;
    }
    if (/^(canvas|video)$/.test(element.localName) || (element.localName === "svg" && areaOf(box) > 6000)) {
      const line = this.add(
        element,
        element.localName === "svg" ? "drawing" : element.localName,
        statedName(element),
        box,
        scope,
      );
      Object.assign(line, { wantsRef: true, placed: true });
      if (element.localName === "svg") this.nested(element, style, inside);
      return true;
    }
    const unstated = scope.muted || groupRole(element) ? "" : unstatedRole(element, style, scope);
    if (unstated && this.unstated(element, unstated, style, box, scope, inside)) return true;
    if (scope.muted) return false;
    if (element.localName === "img" || statedRole(element) === "img") {
      const name = statedName(element) || squash(element.getAttribute("alt"));
      if (name) this.add(element, "image", shorten(name, LONGEST_NAME), box, scope);
      return !!name;
    }
    if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
      this.add(element, "progress", nameOf(element, "slider"), box, scope).detail =
        `${element.value} of ${element.max}`;
      return true;
    }
    if (!isHeading(element) || scope.inRow) return false;
    const title = seenText(element, 300);
    const line = title ? this.add(element, "heading", title, box, scope) : null;
    this.nested(element, style, { ...inside, muted: true });
    // A heading that is one link or button needs one line.
    const last = this.lines.at(-1);
    if (last && this.lines.at(-2) === line && last.name === title) {
      this.lines.splice(-2, 2, { ...last, depth: scope.depth, detail: `heading ${last.detail ?? ""}`.trim() });
    }
    return true;
  }

  /** Whether the label's words are its control's name. Lists a control that only its label shows. @param {HTMLLabelElement} label @param {Element} control @param {Scope} scope */
  label(label, control, scope) {
    if (!controlRole(control)) return false;
    const surface = surfaceOf(control);
    if (surface === label) this.control(control, controlRole(control), boxOf(label), scope);
    if (surface !== label && !isShown(surface)) return false;
    return nameOf(control, controlRole(control)).includes(seenText(label, LONGEST_NAME + 1));
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {Box} box @param {Scope} scope @param {Scope} inside */
  unstated(element, role, style, box, scope, inside) {
    const vast = areaOf(overlap(box, viewportBox())) > innerWidth * innerHeight * 0.5 && window === top;
    const scrolls = Object.values(scrollAxes(element, style)).some(Boolean);
    if (scrolls || (vast && element.childElementCount > 0 && role !== "drop zone" && !isList(element))) return false;
    if (role === "drop zone") {
      this.add(element, role, statedName(element) || seenText(element, 30), box, scope).wantsRef = true;
      this.nested(element, style, inside);
    } else if (
      role === "clickable" &&
      (element.matches("ul,ol") || (!scope.delegated && !isRow(element) && isList(element)))
    ) {
      this.contents(element, style, box, { ...inside, delegated: true, served: false });
    } else if (
      element.querySelector(CONTROLS) &&
      (wrapsOneControl(element) || (style.cursor !== "pointer" && !isCard(element, box))) &&
      role === "clickable"
    ) {
      // A listener above real controls is nearly always there for them.
      return false;
    } else if (
      role === "clickable" &&
      style.cursor !== "pointer" &&
      !isRow(element) &&
      !sublistOf(element) &&
      servesItsParts(element)
    ) {
      this.contents(element, style, box, { ...inside, served: true });
    } else if (isRow(element)) {
      const first = this.lines.length;
      this.contents(element, style, box, inside);
      if (this.lines[first]?.isRow) Object.assign(this.lines[first], { wantsRef: true, detail: role });
    } else {
      this.controlWithContents(element, role, style, box, scope, inside);
    }
    return true;
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style @param {Box} box @param {Scope} scope @param {Scope} inside */
  controlWithContents(element, role, style, box, scope, inside) {
    const line = this.control(element, role, overlap(box, clipFor(style, scope)), scope);
    if (!line) return true;
    const inProse = scope.inRow || (style.display === "inline" && (role === "link" || role === "clickable"));
    if (inProse && !scope.muted && !FIELD_ROLES.has(role) && role !== "button") {
      // The sentence keeps the link's words, and the link follows it.
      this.children(element, style, { ...inside, inRow: true, pointer: true }, false);
      return true;
    }
    const sublist = sublistOf(element);
    if (sublist) {
      this.element(sublist, { ...inside, depth: inside.depth + 1, pointer: false, delegated: role === "clickable" });
      return true;
    }
    const long = line.name.endsWith("…") || (line.detail ?? "").includes('…"');
    if (long || element.childElementCount) {
      const words = long && !scope.muted;
      if (words || element.querySelector(CONTROLS))
        this.nested(element, style, { ...inside, muted: !words, pointer: true });
    }
    return true;
  }

  /** @param {Element} element @param {string} role @param {Box} box @param {Scope} scope */
  control(element, role, box, scope) {
    if (this.listed.has(element)) return undefined;
    this.listed.add(element);
    const name = nameOf(element, role);
    // Words that only name the field next to them need no line of their own.
    const named = FIELD_ROLES.has(role) && !this.run.links.length && !scope.inRow;
    if (named && squash(this.run.text).replace(/\s*:$/, "") === name) this.run = Walk.emptyRun();
    const inline = getComputedStyle(element).display === "inline" && (role === "link" || role === "clickable");
    const line = this.add(element, role, name, box, inline ? { ...scope, inRow: true } : scope);
    const placed = element instanceof SVGElement && !!element.ownerSVGElement;
    return Object.assign(line, { wantsRef: true, placed, detail: detailOf(element, role, name) });
  }

  /** @param {Element} element @param {string} role @param {string} name @param {Box} box @param {Scope} scope @returns {Line} */
  add(element, role, name, box, scope) {
    const line = { node: element, element, role, name, box, depth: scope.depth };
    if (!scope.inRow) this.flush();
    (scope.inRow ? this.run.links : this.lines).push(line);
    return line;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Box} box @param {Scope} inside */
  contents(element, style, box, inside) {
    const { down, across } = scrollAxes(element, style);
    const role = down || across ? "scroll area" : inside.muted ? "" : groupRole(element);
    if (role && this.shows(box, inside.clip)) {
      const line = this.add(element, role, shorten(statedName(element), LONGEST_NAME), box, inside);
      Object.assign(line, { wantsRef: true, detail: scrollPosition(element, down, across) });
      return this.nested(element, style, inside);
    }
    if (inside.inRow || !isRow(element)) return this.children(element, style, inside);
    for (const cell of childrenOf(element)) {
      if (!(cell instanceof Element)) continue;
      if (cell.matches(CELLS) || cell.textContent?.trim()) this.run.text += "\0";
      this.element(cell, { ...inside, inRow: true });
    }
    this.run.text = this.run.text
      .split("\0")
      .map(squash)
      .join(" | ")
      .replace(/^ \| |( \| )+$/g, "");
    this.flush(element);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Scope} inside */
  nested(element, style, inside) {
    this.children(element, style, { ...inside, depth: inside.depth + (inside.inRow ? 0 : 1) });
    if (!inside.inRow) this.flush();
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Scope} inside @param {boolean} [ownWords] False inside a link. */
  children(element, style, inside, ownWords = true) {
    const { worded } = this.run;
    const clip = overlap(inside.clip, this.region);
    /** @type {boolean | undefined} */
    let legible;
    this.generated(element, "::before", inside);
    for (const child of childrenNear(element, clip, this.carriers)) {
      if (child instanceof Element) this.element(child, inside);
      if (!(child instanceof Text) || inside.muted) continue;
      const code = style.whiteSpace.startsWith("pre") && !inside.inRow;
      if (!child.data.trim() && !(code && child.data.includes("\n"))) {
        this.space();
        continue;
      }
      legible ??= isLegible(element, style);
      const box = boxOf(child);
      if (!child.data.trim()) this.flush();
      else if (legible && this.shows(box, inside.clip)) this.words(child, box, inside, code);
    }
    this.generated(element, "::after", inside);
    if (!ownWords) this.run.worded = worded;
  }

  /** Words that a style sheet writes, such as a "Sold out" badge. @param {Element} element @param {string} side @param {Scope} scope */
  generated(element, side, scope) {
    const text = scope.muted ? "" : generatedText(element, side);
    if (!text) return;
    if (!this.run.first) Object.assign(this.run, { first: element, box: boxOf(element), depth: scope.depth });
    this.run.text += ` ${text} `;
    this.run.worded = true;
  }

  /** @param {Text} node @param {Box} box @param {Scope} scope @param {boolean} keepLines */
  words(node, box, scope, keepLines) {
    const text = textWithin(node, box, overlap(scope.clip, this.region));
    (keepLines ? text.split("\n") : [text]).forEach((piece, index) => {
      if (index) this.flush();
      if (!this.run.first) Object.assign(this.run, { first: node, box, depth: scope.depth });
      this.run.text += piece;
      this.run.ticking ||= !!node.parentElement && isTicking(node.parentElement);
      this.run.worded ||= /[\p{L}\p{N}]/u.test(piece);
    });
  }

  space() {
    this.run.text += " ";
  }

  /** Ends the current line of text, and lists the links that were in it. @param {Element} [row] */
  flush(row) {
    const { text, first, box, depth, links, worded, ticking } = this.run;
    if (!first && !links.length) {
      this.run.text = "";
      return;
    }
    this.run = Walk.emptyRun();
    const name = shorten(squash(text), LONGEST_LINE);
    const said = !SEPARATORS.test(name) && (worded || !links.length || links.some((link) => link.name.endsWith("…")));
    const element = row ?? (first instanceof Element ? first : first && parentOf(first));
    if (first && element && said) {
      const last = this.lines.at(-1);
      // Boxes side by side, such as the cells of a grid made of divs, read as one row.
      const beside = last && !last.role && !row && !last.isRow && last.depth === depth && last.node !== first;
      if (beside && Math.abs(last.box.top - box.top) < 4 && box.left >= last.box.right - 1 && heightOf(last.box) < 40) {
        last.name += ` | ${name}`;
        last.ticking ||= ticking;
        last.box = { ...plainBox(last.box), right: box.right };
      } else {
        // Text that is replaced inside its element is still the same line.
        const node =
          row ??
          (element.childNodes.length === 1 && !this.lines.some((line) => line.node === element) ? element : first);
        const detail = name.length < LONGEST_LINE ? "" : "(cut: read the page for the rest)";
        this.lines.push({ node, element, role: "", name, detail, box, depth, isRow: !!row, ticking });
      }
      for (const link of links) link.depth = depth + 1;
    }
    this.lines.push(...links);
  }
}
