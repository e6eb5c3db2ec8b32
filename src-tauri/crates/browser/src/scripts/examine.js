// Reads what a press or a key would work: the control, the form that it submits, and the values and amounts in play.

const CURRENCIES = "USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR|BRL|MXN|PLN|SEK|NOK|DKK|TRY|TL|zł|kr|руб|円|元|원";
const MONEY = new RegExp(`(\\p{Sc}|${CURRENCIES})\\s?\\d|\\d\\s?(\\p{Sc}|${CURRENCIES})|\\d[.,]\\d\\d(?![\\d.,])`, "u");
const CARD_FIELD = /^cc-(number|csc)|card.?(num|no\b)|\bcc.?num|\bcv[vc]2?\b|\biban\b|kartennummer/i;
/** Hidden values that a page renews by itself, and that say nothing to a person. */
const TOKEN_FIELD = /token|csrf|xsrf|nonce|sectok|captcha|state|signature|hash|check|stamp|session|^_/i;
const DIALOGS = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
const LARGEST_SCOPE = 1500;
const PRESS = { key: null, alt: false, text: null };
const RECENT = 250;

/** @type {{ element: Element, at: number, controls: ReturnType<typeof examine> } | null} */
let lastPress = null;

/**
 * An action examines its press twice within moments. While the page stands still the first reading serves for both,
 * since a weighty control is read afresh anyway.
 * @param {Element} element
 */
function recentPress(element) {
  const now = performance.now();
  if (lastPress?.element !== element || lastPress.at < Math.max(changes.latest, now - RECENT)) {
    lastPress = { element, at: now, controls: examine(element, PRESS) };
  }
  return lastPress.controls;
}

/** A form's own property, which a field of the same name would hide. @param {HTMLFormElement} form @param {"action" | "method" | "elements"} name @returns {any} */
function formProperty(form, name) {
  return Reflect.get(HTMLFormElement.prototype, name, form);
}

/** @param {Element | null} element @returns {HTMLFormElement | null} */
function formOf(element) {
  const { form } = /** @type {{ form?: unknown }} */ (element ?? {});
  return form instanceof HTMLFormElement ? form : null;
}

/** @param {Element} element @returns {element is HTMLButtonElement | HTMLInputElement} */
function isSubmitter(element) {
  const native = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return native && /^(submit|image)$/.test(element.type) && !!element.form;
}

/** The button that Enter presses. @param {HTMLFormElement} form */
function defaultButton(form) {
  const buttons = [...formProperty(form, "elements")].filter(isSubmitter);
  const images = Element.prototype.querySelectorAll.call(form, "input[type=image]");
  return /** @type {Element | undefined} */ (buttons[0] ?? images[0]);
}

/** @param {HTMLFormElement} form @param {Element | undefined} button */
function destinationOf(form, button) {
  const submitter = button && isSubmitter(button) ? button : null;
  const action = submitter?.hasAttribute("formaction") ? submitter.formAction : formProperty(form, "action");
  return { action: String(action), posts: (submitter?.formMethod || formProperty(form, "method")) === "post" };
}

/** The element's ancestors, from the nearest, for as long as they are small and inside its dialog. @param {Element} element */
function* smallAncestors(element) {
  for (const at of lineage(parentOf(element))) {
    if (at.getElementsByTagName("*").length > LARGEST_SCOPE) return;
    yield at;
    if (at.matches(DIALOGS)) return;
  }
}

/** Where a page has no form, the button that its script ties to Enter is usually the last one after the field. @param {Element} field */
function buttonAfter(field) {
  for (const around of smallAncestors(field).take(4)) {
    const buttons = [...descendants(around)].filter(
      (at) => controlRole(at) === "button" && at.checkVisibility() && isAfter(at, field),
    );
    if (buttons.length) return buttons.length > 6 ? undefined : buttons.at(-1);
  }
  return undefined;
}

/** @param {Element} element @param {Element} other */
function isAfter(element, other) {
  return !!(other.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** @param {HTMLInputElement} field */
function isCardField(field) {
  const clues = [field.autocomplete, field.name, field.id, field.placeholder, field.labels?.[0]?.textContent ?? ""];
  if (clues.some((clue) => CARD_FIELD.test(clue.replaceAll("_", " ")))) return true;
  // Whatever it is called, a card's number has its issuer's prefix and a check digit.
  const digits = [...field.value.replace(/[ -]/g, "")].reverse().map(Number);
  const sum = digits.reduce((total, digit, at) => total + (at % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit), 0);
  return /^(3[47]\d{13}|[2456]\d{15})$/.test(field.value.replace(/[ -]/g, "")) && sum % 10 === 0;
}

/** @param {Element} field */
function purposeOf(field) {
  const searches =
    controlRole(field) === "searchbox" || /^(q|query|search\w*)$/i.test(field.getAttribute("name") ?? "");
  if (searches || field.closest("search,[role=search]")) return "search";
  if (!(field instanceof HTMLInputElement)) return takesText(field) ? "text" : "line";
  if (field.type === "hidden" || field.type === "file") return field.type;
  if (isCardField(field)) return "card";
  if (field.autocomplete === "new-password") return "new_password";
  return isSecret(field) ? "password" : "line";
}

/** @param {Element} field @param {string | null} typed What is about to be typed into it. */
function filledField(field, typed) {
  const role = controlRole(field);
  const kind = purposeOf(field);
  if (role === "button" && kind !== "file") return null;
  const key = field.getAttribute("name") ?? "";
  const own = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : null;
  let value = typed ?? (kind === "file" || own === null ? valueIn(field, role, 100_000) : own);
  if (TOGGLE_ROLES.has(role)) value = isChecked(field) ? "chosen" : "";
  if (!value.trim() || field.matches(":disabled")) return null;
  if (kind === "hidden" && (TOKEN_FIELD.test(key) || /\S{33}/.test(value))) return null;
  if (kind === "card") value = `•••• ${value.length > 8 ? value.slice(-4) : ""}`.trim();
  else if (isSecret(field)) value = SECRET_MASK;
  return { label: kind === "hidden" ? key : nameOf(field, role), value: value.toWellFormed(), kind };
}

/** @param {Element} control @param {HTMLFormElement | null} form @param {Typed} typed */
function fieldsFor(control, form, typed) {
  /** @param {Element} at */
  const isField = (at) =>
    /^(input|select|textarea)$/.test(at.localName) || (at.hasAttribute("contenteditable") && isEditorRoot(at));
  /** @param {Iterable<Element>} candidates */
  const filled = (candidates) =>
    [...candidates]
      .filter(isField)
      .slice(0, 300)
      .flatMap((at) => filledField(at, at === typed?.field ? typed.text : null) ?? []);
  if (form) {
    const editors = Element.prototype.querySelectorAll.call(form, "[contenteditable]");
    return filled([...formProperty(form, "elements"), ...editors]);
  }
  for (const around of smallAncestors(control).take(6)) {
    const fields = filled(descendants(around).filter((at) => isField(at) && at.checkVisibility()));
    if (fields.length) return fields;
  }
  return [];
}

/** The line that a piece of text is in, if it names an amount of money. @param {Node} text @param {Element} control */
function amountLine(text, control) {
  const parent = /\d/.test(text.textContent ?? "") ? parentOf(text) : null;
  if (!parent || NOT_CONTENT.has(parent.localName) || control.contains(parent)) return null;
  const around = parentOf(parent);
  const worded = /\p{L}{3}/u.test(parent.textContent ?? "") || !around || around.contains(control);
  const line = worded || (around.textContent?.length ?? 0) > 200 ? parent : around;
  return MONEY.test(line.textContent ?? "") && line.checkVisibility() ? line : null;
}

/** The lines with money in them that are nearest to the control, on both sides. @param {Element} control */
function amountsNear(control) {
  const around = [...smallAncestors(control)].findLast((at) => at.contains(control));
  if (!around) return [];
  /** @param {"previousNode" | "nextNode"} direction @param {number} most */
  const nearestLines = (direction, most) => {
    const walker = document.createTreeWalker(around, NodeFilter.SHOW_TEXT);
    walker.currentNode = control;
    /** @type {Set<Element>} */
    const lines = new Set();
    while (lines.size < most && walker[direction]()) {
      const line = amountLine(walker.currentNode, control);
      if (line) lines.add(line);
    }
    return [...lines];
  };
  const lines = new Set([...nearestLines("previousNode", 5).reverse(), ...nearestLines("nextNode", 2)]);
  return [...lines].map((line) => seenText(line, 160)).filter(Boolean);
}

/** @param {Element} control */
function headingAbove(control) {
  for (const around of lineage(parentOf(control))) {
    const headings = [...around.querySelectorAll("h1,h2,h3,legend")].slice(0, 200);
    const heading = headings.findLast((at) => isAfter(control, at) && at.checkVisibility());
    if (heading) return shorten(squash(heading.textContent), 100);
  }
  return "";
}

/** What takes a press on an element: the nearest thing that says it is a control, or that listens. @param {Element} element */
function pressedBy(element) {
  const stated = nearest(element, controlRole) ?? element.closest("label")?.control;
  if (stated && controlRole(stated) === "button") return stated;
  const listening = lineage(element)
    .take(5)
    .find((at) => at === stated || (at !== document.body && listensFor(at) === "press"));
  const small = listening && (listening === element || (listening.textContent?.length ?? 0) < 100);
  return small ? listening : (stated ?? element);
}

/** Where a link leads, unless it is only a handle for a script. @param {Element} control */
function destinationOfLink(control) {
  const anchor = nearest(control, (at) => at.matches("a[href],area[href]"));
  const address = anchor && URL.parse(anchor.getAttribute("href") ?? "", document.baseURI);
  if (!address || !/^https?:$/.test(address.protocol) || anchor.matches("[data-method],[data-turbo-method]"))
    return null;
  const leaves = address.href.split("#")[0] !== location.href.split("#")[0];
  return leaves || document.getElementById(address.hash.slice(1)) ? address.href : null;
}

/** @param {Element} control @param {{ form: HTMLFormElement | null, works: boolean, typed: Typed }} use */
function controlRecord(control, { form, works, typed }) {
  const sorts = !!control.closest("tr:not(:has(td)) > th,[role=columnheader]");
  const role = sorts ? "columnheader" : controlRole(control) || "clickable";
  const link = works ? destinationOfLink(control) : null;
  const toggles = TOGGLE_ROLES.has(role) && !form;
  const weighed = works && !(link && role === "link");
  const dialog = weighed ? nearest(control, (at) => at.matches(DIALOGS)) : null;
  const row = works ? nearest(parentOf(control), (at) => at.matches("tr,[role=row],li,article")) : null;
  const saved = toggles && formOf(control) && defaultButton(/** @type {HTMLFormElement} */ (formOf(control)));
  return {
    page: /^https?:/.test(location.href) || origin === "null" ? location.href : origin,
    role,
    name: works || takesText(control) ? nameOf(control, role) : "",
    link,
    // A count in a title changes by itself.
    heading: weighed ? `${headingAbove(control)} ${squash(document.title).replace(/\d/g, "")}` : "",
    dialog: dialog ? squash(seenText(dialog, 200).replace(nameOf(control, role), "")) : "",
    form: form ? destinationOf(form, control) : saved ? { action: "", posts: false } : null,
    fields: weighed && !toggles ? fieldsFor(control, form, typed) : [],
    amounts: weighed && !toggles ? amountsNear(control) : [],
    record: row && (row.textContent?.length ?? 0) < 2000 ? seenText(row, 200) : "",
  };
}

/**
 * The controls that an input would work. With no key it is a press, as typing begins with one too.
 * @param {Element} element @param {{ key: string | null, alt: boolean, text: string | null }} input
 */
function examine(element, { key, alt, text }) {
  const field = text === null ? element : fieldFor(element);
  const typed = text === null ? null : { field, text };
  const idle = { form: null, works: false, typed };
  /** @param {Element} control */
  const pressed = (control) => {
    const works = !takesText(control) && !control.matches("select");
    return controlRecord(control, { form: isSubmitter(control) ? control.form : null, works, typed });
  };
  if (key === null) return [pressed(takesText(field) ? field : pressedBy(field))];
  const accessed = alt && key.length === 1 && document.querySelector(`[accesskey~="${CSS.escape(key)}" i]`);
  if (accessed) return [pressed(accessed)];
  if (key === "Enter" && (takesText(field) || (field.matches("input,select") && controlRole(field) !== "button"))) {
    const form = formOf(field);
    const guessed = purposeOf(field) === "search" || controlRole(field) === "combobox" ? undefined : buttonAfter(field);
    const button = (form && defaultButton(form)) ?? guessed;
    const own = controlRecord(field, { form: button && isSubmitter(button) ? null : form, works: true, typed });
    return button ? [own, pressed(button)] : [own];
  }
  if (takesText(field)) return [controlRecord(field, idle)];
  if (key === "Enter" || key === " ") return [pressed(pressedBy(field))];
  const named = key === "Delete" ? { role: "button", name: key, record: seenText(field, 200) } : {};
  return [{ ...controlRecord(field, idle), ...named }];
}

/** The element under a point or, if that is a frame, the same point in that frame's width. @param {Point} point */
function refAt(point) {
  const hit = elementAt(point);
  const frame = hit && frameIds.get(hit);
  if (!hit || !frame) return { local: hit && refFor(hit, "element", "") };
  const content = contentBox(hit);
  const scale = widthOf(content) || 1;
  return { frame, share: { x: (point.x - content.left) / scale, y: (point.y - content.top) / scale } };
}
