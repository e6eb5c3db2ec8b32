// Watches the page between views, for messages that come and go and for parts that change by themselves.

const MOST_MESSAGES = 4;
const POPUPS = "[role=listbox],[role=menu],[role=option]";
const ANNOUNCERS = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output";

const changes = {
  /** How many batches of changes there have been since the action began. */
  count: 0,
  /** When the page last changed, gained an element, and scrolled. */
  latest: -Infinity,
  grew: -Infinity,
  scrolled: -Infinity,
  /** From the start of an action until the look that ends it. */
  acting: false,
  /** @type {Map<string, Element>} Short texts that have appeared since the last view. */
  appeared: new Map(),
  /** @type {string[]} What the browser itself said, outside the page. */
  complaints: [],
  /** @type {Set<Element>} */
  unread: new Set(),
  /** @type {WeakMap<Element, { times: number, latest: number }>} */
  unprompted: new WeakMap(),
  /** @type {WeakSet<Node>} */
  watched: new WeakSet(),
};

const observer = new MutationObserver((records) => {
  const now = performance.now();
  changes.latest = now;
  for (const record of records.slice(0, 60)) {
    const target = record.target instanceof Element ? outsideShadowedForm(record.target) : parentOf(record.target);
    if (!target) continue;
    const earlier = changes.unprompted.get(target);
    if (!changes.acting && earlier?.latest !== now)
      changes.unprompted.set(target, { times: (earlier?.times ?? 0) + 1, latest: now });
    if (isTicking(target) && !(record.addedNodes[0] instanceof Element)) continue;
    changes.count += 1;
    if (record.addedNodes[0] instanceof Element) changes.grew = now;
    const added = [...record.addedNodes]
      .slice(0, 5)
      .map((node) => (node instanceof Element && !isShadowedForm(node) ? node : target));
    for (const element of record.type === "childList" ? added : [target]) noteCandidate(element, record.type);
  }
});

/** @param {Element} element @param {string} change */
function noteCandidate(element, change) {
  // A host can gain its closed root long after it was first checked.
  if (change === "childList") probed.delete(element);
  if (changes.unread.size >= 20 || element.childElementCount > 8) return;
  /** @param {Element} at */
  const floats = (at) => at.matches(ANNOUNCERS) || /fixed|absolute/.test(getComputedStyle(at).position);
  if (change === "attributes" && !lineage(element).take(3).some(floats)) return;
  if (isTicking(element) || element.closest(`${POPUPS},[aria-hidden=true]`) || element.querySelector(POPUPS)) return;
  if (!changes.unread.size) {
    // A message that fades in cannot be read at once.
    setTimeout(readCandidates, 30);
    setTimeout(() => {
      readCandidates();
      changes.unread.clear();
    }, 250);
  }
  changes.unread.add(element);
}

function readCandidates() {
  backdrops.clear();
  for (const element of changes.unread) {
    if (changes.appeared.size >= 40 || (element.textContent?.length ?? 0) > 600 || !isShown(element)) continue;
    const text = seenText(element, 300);
    if (text.length > 2) changes.appeared.set(text, element);
  }
}

/** @param {Element} element */
function isTicking(element) {
  const seen = changes.unprompted.get(element);
  return !!seen && seen.times >= 2 && performance.now() - seen.latest < 2500;
}

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  if (changes.watched.has(root)) return;
  changes.watched.add(root);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  root.addEventListener("invalid", noteComplaint, true);
  root.addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

function noteScroll() {
  changes.scrolled = performance.now();
}

function watchChanges() {
  watchRoot(document);
  for (const { element } of lastLines) {
    const root = element.getRootNode();
    if (root instanceof ShadowRoot) watchRoot(root);
  }
}

/** @param {Event} event */
function noteComplaint(event) {
  const field = /** @type {HTMLInputElement} */ (event.target);
  // Scripts also check validity silently, but a bubble takes the focus to its field.
  setTimeout(() => {
    if (focusedElement() !== field || !field.validationMessage) return;
    changes.complaints.push(`The form was not sent. ${describe(field)}: ${squash(field.validationMessage)}`);
  });
}

/** What appeared since the last view but is in neither that one nor this. @param {Line[]} lines */
function takeMessages(lines) {
  readCandidates();
  const shown = [...lastLines, ...lines]
    .map((line) => `${line.name} ${line.detail ?? ""}`)
    .join(" ")
    .replace(/[\s|]/g, "");
  const onScreen = viewportBox();
  const missed = [...changes.appeared].flatMap(([text, element]) => {
    if (shown.includes(text.replace(/[\s|]/g, "")) || isTicking(element)) return [];
    const now = isShown(element) ? seenText(element, 300) : "";
    const stays = now === text;
    if (!stays && now.replace(/\d/g, "") === text.replace(/\d/g, "")) return [];
    if (stays && !isOutOfSight(element, element, onScreen)) return [];
    const announced = !!element.closest(ANNOUNCERS);
    // A page that is still being put together adds much that is no message.
    if (!announced && (!lastLines.length || !/\p{L}{2}/u.test(text))) return [];
    return [{ announced, text: `${stays ? "Appeared off screen" : "Shown briefly"}: ${text}` }];
  });
  // Many at once are a list being redrawn, not messages.
  const chosen = missed.length > MOST_MESSAGES ? missed.filter(({ announced }) => announced) : missed;
  const messages = [...new Set(changes.complaints), ...chosen.slice(-MOST_MESSAGES).map(({ text }) => text)];
  changes.appeared.clear();
  changes.unread.clear();
  changes.complaints = [];
  return messages;
}
