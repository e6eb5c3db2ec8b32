// Ties each ref to one node with one role and name and, where names repeat, to the record that it stands in.
// A tie is never moved: when any of those changes, the node gets a new ref and the old one fails.

/** @type {Map<number, Binding>} */
const bindings = new Map();
/** @type {WeakMap<Element, Map<string, number>>} An element's current ref for each role that it is shown in. */
const refsOf = new WeakMap();
let lastRef = 0;

/** A part of the page, as opposed to something in it that acts on a record. @param {string} role */
function isPlace(role) {
  return /^(element|scroll area|canvas|drawing|video|drop zone)$/.test(role) || GROUP_ROLES.has(role);
}

/** @param {Element} element @param {string} role */
function identityOf(element, role) {
  if (role === "" || role === "heading") return shorten(squash(element.textContent), 200);
  return isPlace(role) && !GROUP_ROLES.has(role) ? "" : nameOf(element, role);
}

/** The separate pieces of text around a control in its record. @param {Element} container @param {Element} element */
function piecesOf(container, element) {
  /** @type {string[]} */
  const pieces = [];
  const walker = document.createTreeWalker(shadowOf(container) ?? container, NodeFilter.SHOW_TEXT);
  while (pieces.length < 40 && walker.nextNode()) {
    const piece = element.contains(walker.currentNode) ? "" : squash(walker.currentNode.textContent);
    if (piece) pieces.push(piece);
  }
  return pieces.length ? pieces : [textBeside(container, "previousSibling")].filter(Boolean);
}

/**
 * Quantities and prices change while a record stays the same. Its first piece, its words and its long numbers say
 * which record it is.
 * @param {string} piece @param {number} index
 */
const identifies = (piece, index) => !index || !/\d/.test(piece) || /(?<![\d.,])\d{3,}(?![\d.,])/.test(piece);

/** Finds, for each of several controls of one name, the largest part of the page that holds it alone. @param {Element[]} namesakes */
function recordsOf(namesakes) {
  /** @type {Map<Element, number>} */
  const held = new Map();
  for (const element of namesakes) for (const at of lineage(element)) held.set(at, (held.get(at) ?? 0) + 1);
  const records = namesakes.map((element) => {
    const alone = [...lineage(element)].filter((at) => held.get(at) === 1);
    const container = alone.find((at) => at.matches("tr,[role=row]")) ?? alone.at(-1) ?? element;
    // Half a page is a place, not a record.
    const pieces = heightOf(boxOf(container)) > innerHeight ? [] : piecesOf(container, element);
    return { container, pieces, keys: pieces.filter(identifies) };
  });
  const spelled = records.map(({ keys }) => keys.join("\n"));
  return records.map(({ container, pieces, keys }, index) => {
    const unique = spelled.indexOf(spelled[index]) === spelled.lastIndexOf(spelled[index]);
    return { container: new WeakRef(container), keys: unique ? keys : pieces };
  });
}

/** @param {Binding} binding @param {Element} element */
function isInItsRecord({ record }, element) {
  if (!record) return true;
  const container = record.container.deref();
  if (!container || !encloses(container, element)) return false;
  const pieces = piecesOf(container, element);
  return record.keys.every((key) => pieces.includes(key));
}

/** @param {Element} element @param {string} role @param {string} identity */
function refFor(element, role, identity) {
  const refs = refsOf.get(element) ?? new Map();
  const current = refs.get(role) ?? 0;
  const binding = bindings.get(current);
  if (binding && binding.identity === identity && isInItsRecord(binding, element)) return current;
  bindings.set(++lastRef, { element: new WeakRef(element), role, identity });
  refsOf.set(element, refs.set(role, lastRef));
  return lastRef;
}

/** Controls in other rows that go by the same name, though they are not among the lines. @param {Line} line */
function unlistedNamesakes({ element, role, name }) {
  const row = element.closest("tr,[role=row],li");
  const rows = [row?.previousElementSibling, row?.nextElementSibling];
  const others = rows.flatMap((other) => [...(other?.querySelectorAll(element.localName) ?? [])].slice(0, 8));
  return others.filter((other) => other.textContent === element.textContent && nameOf(other, role) === name);
}

/** Gives a ref to each line that wants one. @param {Line[]} lines */
function bindLines(lines) {
  /** @type {Map<Line, number>} */
  const refs = new Map();
  const wanting = lines.filter((line) => line.wantsRef);
  for (const line of wanting) {
    const { element, role, name } = line;
    const named = CONTROL_ROLES.has(role) || role === "clickable";
    refs.set(line, refFor(element, role, named ? name : identityOf(element, role)));
  }
  for (const group of Map.groupBy(
    wanting.filter(({ role }) => !isPlace(role)),
    ({ role, name }) => `${role} ${name}`,
  ).values()) {
    const fresh = group.map((line) => bindings.get(refs.get(line) ?? 0));
    if (fresh.every((binding) => binding?.record)) continue;
    const others = group.length === 1 && group[0].role !== "link" ? unlistedNamesakes(group[0]) : [];
    if (group.length + others.length === 1) continue;
    const records = recordsOf([...group.map((line) => line.element), ...others]);
    fresh.forEach((binding, index) => {
      if (binding) binding.record ??= records[index];
    });
  }
  return refs;
}

/**
 * The element of a ref, or why the ref is stale.
 * @param {number} ref @param {boolean} [hovered] The pointer has just arrived, which may show or hide part of a name.
 * @returns {Element | Obstacle}
 */
function lookUp(ref, hovered) {
  const binding = bindings.get(ref);
  const element = binding?.element.deref();
  if (!binding || !element?.isConnected) return { kind: "stale", detail: "its element has left the page" };
  backdrops.clear();
  // A hidden element has no text to be named by, which is not a change of name.
  const identity = element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
    ? identityOf(element, binding.role)
    : binding.identity;
  const role = CONTROL_ROLES.has(binding.role) ? controlRole(element) : binding.role;
  const [short, long] = [identity, binding.identity].map(essence).sort((a, b) => a.length - b.length);
  if ((hovered ? !long.includes(short) : identity !== binding.identity) || role !== binding.role) {
    return { kind: "stale", detail: `its element is now ${describe(element)}` };
  }
  if (!isInItsRecord(binding, element)) return { kind: "stale", detail: "the row or card around it has changed" };
  return element;
}

/** A ref's element as the view named it. @param {number} ref @param {Element} element */
function labelOf(ref, element) {
  const { role = "", identity = "" } = bindings.get(ref) ?? {};
  if (role === "element" || (role === "" && controlRole(element))) return describe(element);
  const name = role === "" || role === "heading" ? seenText(element, 60) : shorten(identity, 60);
  return `${role} ${name && JSON.stringify(name)}`.trim();
}

/** The refs of what a CSS selector matches, preferring what is in sight, or null for a bad selector. @param {string} selector */
function refsMatching(selector) {
  // Some pages mirror a field's value in an attribute, which a selector could guess a letter at a time.
  if (secrets.size && /[\^$*~|]=/.test(selector)) return null;
  let found;
  try {
    found = [...document.querySelectorAll(selector)];
    if (!found.length) found = [...descendants(document)].filter((element) => element.matches(selector));
  } catch {
    return null;
  }
  const shown = found.length > 1 ? found.slice(0, 200).filter(isShown) : found;
  return (shown.length ? shown : found.slice(0, 200)).map((element) => refFor(element, "element", ""));
}
