// The main content as plain HTML, holding only what a person could read. Rust turns it into Markdown.

const KEPT_TAGS = setOf("h1 h2 h3 h4 h5 h6 p ul ol li table thead tbody tr td th blockquote code strong b em i br hr");
const FURNITURE =
  "nav,[role=navigation],[role=banner],[role=contentinfo],[role=search],[role=menubar],[role=complementary]";
const FURNITURE_NAMES =
  /(^|[\s_-])(cookie|consent|gdpr|sidebar|breadcrumbs?|navbar|menu|advert|ads?|newsletter|share|footer)($|[\s_-])/i;
const LONGEST_READING = 4_000_000;
const READ_MILLISECONDS = 4000;

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function mainContent() {
  const body = document.body ?? document.documentElement;
  /** @param {Element} element */
  const size = (element) => element.textContent?.length ?? 0;
  const mains = [...document.querySelectorAll("main,[role=main]")].filter(isShown);
  if (mains.length === 1 && size(mains[0]) > 0) return mains[0];
  const articles = [...document.querySelectorAll("article")].filter(isShown);
  return articles.length === 1 && size(articles[0]) > seenText(body, 50_000).length / 2 ? articles[0] : body;
}

/** Menus, banners and the like. A name alone never removes the bulk of a page. @param {Element} element @param {CSSStyleDeclaration} style @param {Element} main */
function isFurniture(element, style, main) {
  if (element === main) return false;
  if (element.matches(FURNITURE)) return true;
  const outer =
    element.matches("header,footer,aside") && !parentOf(element)?.closest("main,[role=main],article,section");
  const named =
    element.localName === "div" && FURNITURE_NAMES.test(`${element.id} ${element.className}`) && main === document.body;
  if (!outer && !named && style.position !== "fixed") return false;
  return (element.textContent?.length ?? 0) < (main.textContent?.length ?? 0) / 2 && !element.querySelector("h1");
}

/** @param {{ within: number | null, whole: boolean, backdrop: Colour | null }} request With `whole`, menus and banners stay. */
function readContent({ within, whole, backdrop }) {
  beginLook(backdrop);
  const asked = within === null ? (whole ? document.documentElement : mainContent()) : lookUp(within);
  if (!(asked instanceof Element)) return { obstacle: asked };
  // A word or a heading is asked for as a place to read around.
  const brief =
    /^(heading)?$/.test(bindings.get(within ?? 0)?.role ?? "none") && (asked.textContent?.length ?? 0) < 150;
  const main =
    (brief && nearest(asked, (at) => !at.matches("dt,span,em,a") && (at.textContent?.length ?? 0) >= 150)) || asked;
  const deadline = performance.now() + READ_MILLISECONDS;
  /** @type {ReturnType<typeof frameOf>[]} */
  const frames = [];
  let length = 0;
  let cutShort = false;

  /** @param {Element} element @param {Scope} scope @returns {string} */
  const convert = (element, scope) => {
    cutShort ||= length > LONGEST_READING || performance.now() > deadline;
    const style = getComputedStyle(element);
    if (cutShort || !isLaidOut(element, style) || (!whole && isFurniture(element, style, main))) return "";
    const tag = element.localName;
    const box = boxOf(element);
    const inside = scopeInside(element, style, box, scope, true);
    if (inside.opacity < FAINTEST_OPACITY) return "";
    if (tag.includes("-") || !element.firstChild) suspectOfClosedRoot(element);
    const shown = style.visibility === "visible" && isRoomy(overlap(box, clipFor(style, scope)));
    if (tag === "iframe" || tag === "frame")
      return shown && areaOf(box) > 10_000 ? `<p>\ufffc${frames.push(frameOf(element)) - 1}\ufffc</p>` : "";
    if (tag === "img")
      return shown && element.getAttribute("alt") ? `(image: ${escapeHtml(element.getAttribute("alt") ?? "")})` : "";
    if (element.matches("input,select,textarea"))
      return shown ? ` ${escapeHtml(valueIn(element, controlRole(element), 2000))} ` : "";
    if (tag === "pre") {
      let code = "";
      eachSeenText(element, scope, (piece) => {
        code += piece;
        return code.length > LONGEST_READING;
      });
      length += code.length;
      return code.trim() ? `<pre><code>${escapeHtml(code.slice(1, -1))}</code></pre>` : "";
    }
    let html = "";
    /** @type {boolean | undefined} */
    let legible;
    for (const child of drawnChildren(element)) {
      if (child instanceof Element) html += convert(child, inside);
      if (!(child instanceof Text)) continue;
      legible ??= isLegible(element, style);
      if (child.data.trim() && !(legible && isRoomy(overlap(boxOf(child), inside.clip)))) continue;
      length += child.length;
      html += escapeHtml(hideSecrets(child.data).replaceAll("\ufffc", ""));
    }
    return wrapHtml(element, style, html);
  };
  const html = convert(main, scopeAround(main));
  return {
    url: location.href,
    title: squash(document.title),
    kind: document.contentType,
    html,
    frames,
    cutShort,
    unprobed: unprobed.length > 0,
  };
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {string} html */
function wrapHtml(element, style, html) {
  const tag = element.localName;
  if (tag === "br" || tag === "hr") return `<${tag}>`;
  if (!html.trim() && tag !== "td" && tag !== "th") return html;
  if (element instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(element.href)) {
    // Addresses on the same site are given from its root, and those on the same page not at all.
    const local = element.origin === location.origin;
    if (local && element.pathname === location.pathname && element.search === location.search) return html;
    return `<a href="${escapeHtml(local ? element.href.slice(location.origin.length) : element.href)}">${html}</a>`;
  }
  const table = element.closest("table");
  if (table && /^(table|thead|tbody|tr|td|th)$/.test(tag)) {
    if (!isDataTable(table)) return `<div>${html}</div>`;
    // Markdown needs a header row, so the first row is always one.
    if (tag === "td" || tag === "th") {
      const cell = element.parentElement === table.rows[0] ? "th" : "td";
      const spanned = Math.min(/** @type {HTMLTableCellElement} */ (element).colSpan, 50) - 1;
      return `<${cell}>${html}</${cell}>${`<${cell}></${cell}>`.repeat(spanned)}`;
    }
  }
  // Run together, 2<sup>52</sup> would read as 252.
  if (tag === "sup" && /^[-−+]?\d+$/.test(html.trim())) return `^${html}`;
  if (statedRole(element) === "heading") return `<h2>${html}</h2>`;
  if (KEPT_TAGS.has(tag)) return `<${tag}>${html}</${tag}>`;
  if (style.display === "inline" || style.display === "contents") return html;
  return flowOf(style) === "box" ? ` ${html} ` : `<div>${html}</div>`;
}

/** @type {WeakMap<Element, boolean>} */
const dataTables = new WeakMap();

/** @param {HTMLTableElement} table */
function isDataTable(table) {
  if (!dataTables.has(table))
    dataTables.set(table, table.rows.length > 1 && !table.querySelector("table,pre,h1,h2,h3,ul ul"));
  return dataTables.get(table);
}
