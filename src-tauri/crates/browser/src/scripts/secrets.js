// The secrets that this document was given or may echo, and keeping them out of all that leaves it.

const SECRET_MASK = "••••••";
/** A shorter secret is known only as a field's whole value. */
const SHORTEST_IN_TEXT = 6;

/** @type {Set<string>} */
const secrets = new Set();
/** @type {WeakSet<Element>} A field stays secret when the page reveals it, and when it is edited. */
const secretFields = new WeakSet();
/** @type {RegExp | null} */
let secretPattern = null;

/** @param {string[]} more */
function keepSecrets(more) {
  if (!secrets.size) for (const type of ["copy", "cut", "dragstart"]) addEventListener(type, stopCopying, true);
  for (const secret of more) secrets.add(secret);
  const sources = [...secrets]
    .filter((secret) => secret.trim().length >= SHORTEST_IN_TEXT)
    .sort((a, b) => b.length - a.length)
    .map((secret) => Array.from(secret.trim().replace(/\s+/g, " "), spellingsOf).join(""));
  secretPattern = sources.length ? new RegExp(sources.join("|"), "gi") : null;
}

/** As it is, or as in an address. @param {string} character */
function spellingsOf(character) {
  if (/[a-z\d]/i.test(character)) return character;
  const escaped = [...new TextEncoder().encode(character)]
    .map((byte) => `%${byte.toString(16).padStart(2, "0")}`)
    .join("");
  return `(?:${character === " " ? "\\s+|\\+" : escapePattern(character)}|${escaped})`;
}

/** @param {string} text */
function escapePattern(text) {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

/** @param {string} text */
function hideSecrets(text) {
  return secretPattern ? text.replace(secretPattern, SECRET_MASK) : text;
}

/** @param {string | null | undefined} text */
function hasSecret(text) {
  return !!text && hideSecrets(text) !== text;
}

/** @param {Element} element */
function isSecret(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  if (secrets.has(element.value) || hasSecret(element.value)) secretFields.add(element);
  if (secretFields.has(element)) return true;
  const masked = getComputedStyle(element).getPropertyValue("-webkit-text-security");
  return element.type === "password" || /password/.test(element.autocomplete) || (!!masked && masked !== "none");
}

/** Whether markup cuts a secret up in the element's line. No piece could be masked, so the line is left out. @param {Element} element */
function isInSplitSecret(element) {
  for (const at of secretPattern ? lineage(element) : []) {
    const pieces = at.childElementCount > 0 && at.childElementCount < 100 ? [...at.childNodes] : [];
    if (hasSecret(pieces.map((piece) => hideSecrets(piece.textContent ?? "")).join(""))) return true;
    if (!/^(inline|contents)/.test(getComputedStyle(at).display)) break;
  }
  return false;
}

/** Whatever is copied could be pasted into another site, a piece at a time. @param {Event} event */
function stopCopying(event) {
  const focused = focusedElement();
  const selected = getSelection()?.isCollapsed === false ? commonAncestorOfSelection() : null;
  if (!(focused && isSecret(focused)) && !hasSecret(selected?.textContent)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The smallest elements whose text holds a secret. @param {ParentNode} root @param {Element} holder @returns {Element[]} */
function secretHolders(root, holder) {
  if (!hasSecret(root.textContent)) return [];
  const inner = [...unshadowed(root.childNodes)].flatMap((child) =>
    child instanceof Element && hasSecret(child.textContent) ? [child] : [],
  );
  const rest = inner.reduce((text, child) => text.replace(child.textContent ?? "", ""), root.textContent ?? "");
  const shown = inner.filter((child) => !NOT_CONTENT.has(child.localName));
  return [...(hasSecret(rest) ? [holder] : []), ...shown.flatMap((child) => secretHolders(child, child))];
}

/** Where secrets are drawn, and all the other words, in which Rust looks for those that this document was not told. */
function surveySecrets() {
  const { body } = document;
  if (!body) return { boxes: [], words: "", width: innerWidth };
  const holders = secretHolders(body, body);
  // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn can be in a picture.
  const words = [body.innerText];
  for (const element of descendants(document)) {
    const shadow = shadowOf(element);
    if (shadow) holders.push(...secretHolders(shadow, element));
    if (shadow) words.push(shadow.textContent ?? "");
    if (!isTextInput(element) || !(element.value || element.placeholder)) continue;
    if (element.value && isSecret(element)) holders.push(element);
    else if (hasSecret(element.placeholder)) holders.push(element);
    else words.push(element.value || element.placeholder);
  }
  const boxes = holders.flatMap((holder) => {
    // Text can spill out of its element.
    const range = new Range();
    range.selectNodeContents(holder);
    return holder.checkVisibility() ? [boxOf(holder), range.getBoundingClientRect()] : [];
  });
  return { boxes: boxes.filter(isRoomy).map(plainBox), words: hideSecrets(words.join("\n")), width: innerWidth };
}

/** The passwords, codes and card numbers that a person has typed, which are secrets from now on. */
function typedSecrets() {
  const codes = findSignIn()?.code ?? [];
  const fields = [...descendants(document)].filter(
    (field) => field instanceof HTMLInputElement && isTextInput(field) && field.value,
  );
  const typed = /** @type {HTMLInputElement[]} */ (fields).filter(
    (field) => isSecret(field) || codes.includes(field) || isCardField(field) || /passw/i.test(field.name),
  );
  for (const field of typed) secretFields.add(field);
  const isPassword = (/** @type {HTMLInputElement} */ field) => !codes.includes(field) && !isCardField(field);
  // A few digits, such as a card's security code, would be found in every price.
  const values = typed.filter((field) => isPassword(field) || field.value.length >= SHORTEST_IN_TEXT);
  return { origin, secrets: values.map((field) => field.value), signsIn: typed.some(isPassword) };
}
