// The page's side of typing and selecting: how a field takes its value, and what it holds afterwards.

/** @type {Element | null} The field that has the keys, which a click may have moved from the one named. */
let typingInto = null;

/** @param {Element | null} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
function isTextInput(element) {
  if (element instanceof HTMLInputElement)
    return !/^(checkbox|radio|button|submit|reset|image|file|hidden)$/.test(element.type);
  return element instanceof HTMLTextAreaElement;
}

/** @param {Element | null} element */
function takesText(element) {
  return (
    isTextInput(element) ||
    (element instanceof HTMLElement && (element.isContentEditable || !!(/** @type {any} */ (element).editContext)))
  );
}

/** The field meant by a ref to its label or its wrapper. @param {Element} element */
function fieldFor(element) {
  if (takesText(element) || element.matches("select,input")) return element;
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  const inner = [...descendants(shadowOf(element) ?? element)].filter(
    (at) => at.matches("select") || isTextInput(at) || isEditorRoot(at),
  );
  return inner.length === 1 ? inner[0] : element;
}

/** How a field takes its value. @param {Element} element */
function fieldKind(element) {
  const field = fieldFor(element);
  const role = controlRole(field);
  if (field instanceof HTMLSelectElement) return "select";
  if (TOGGLE_ROLES.has(role)) return "toggle";
  if (field.matches("input[type=file]")) return "file";
  if (field instanceof HTMLInputElement && (INPUT_FORMATS[field.type] || field.type === "range")) return "whole";
  if (role === "slider") return "slider";
  if (isTextInput(field) && field.readOnly) return "read_only";
  if (field instanceof HTMLInputElement && isTextInput(field)) return field.maxLength === 1 ? "boxes" : "line";
  if (takesText(field)) return "text";
  return /^(button|link)$/.test(role) ? "none" : "unknown";
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a date, time, colour or range, whose pickers are drawn outside the page. @param {Element} element @param {string} text */
function setWhole(element, text) {
  const field = /** @type {HTMLInputElement} */ (fieldFor(element));
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  const wanted = field.type === "datetime-local" ? text.trim().replace(" ", "T") : text.trim();
  trial.value = wanted;
  const taken =
    field.type === "range"
      ? Number(trial.value) === Number(wanted)
      : trial.value === wanted.toLowerCase() || trial.value === wanted;
  const steps = `a number from ${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}`;
  if (!taken)
    return {
      obstacle: {
        kind: "format",
        detail: INPUT_FORMATS[field.type] ? `a real ${field.type} as ${INPUT_FORMATS[field.type]}` : steps,
      },
    };
  field.focus();
  field.value = wanted;
  announceChange(field);
  typingInto = field;
  return {};
}

/** After the click on a field: makes sure that something which takes text has the keys. @param {number | null} ref */
function claimKeys(ref) {
  const element = ref === null ? null : bindings.get(ref)?.element.deref();
  const field = element ? fieldFor(element) : null;
  if (!takesText(focusedElement()) && field instanceof HTMLElement) field.focus();
  const focused = focusedElement();
  // Another field may take over, as a search overlay does, but not one that merely had the keys before.
  if (field instanceof HTMLElement && takesText(field) && focused !== field && focused === focusedBefore) field.focus();
  typingInto = focusedElement();
  if (!typingInto || !takesText(typingInto)) return { obstacle: { kind: "not_editable" } };
  if (element && typingInto === focusedBefore && !encloses(element, typingInto) && typingInto !== field) {
    return { obstacle: { kind: "not_editable" } };
  }
  const empty = isTextInput(typingInto) && surfaceOf(typingInto) === typingInto && !typingInto.value;
  return { kind: fieldKind(typingInto), empty };
}

/** @type {Element | null} What had the keys before the click on a field. */
let focusedBefore = null;

/** @param {Element | null} element */
function rememberFocus(element) {
  focusedBefore = element;
}

/** @param {string} text */
const essence = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Compares what the field holds with what was typed. A secret is compared here and never returned. @param {string} text */
function readBack(text) {
  const field = typingInto?.isConnected ? typingInto : focusedElement();
  // A field that leaves the page once it is filled, such as a code's last box, has taken its text.
  if (!field || !takesText(field)) return { verdict: "same" };
  const surface = surfaceOf(field);
  let value = isTextInput(field) ? field.value : seenText(field, 200_000);
  const focused = focusedElement();
  if (
    field instanceof HTMLInputElement &&
    focused instanceof HTMLInputElement &&
    (field.maxLength === 1 || focused !== field)
  ) {
    const group = nearest(field, (at) => at.querySelectorAll("input").length > 1);
    const boxes = [...(group?.querySelectorAll("input") ?? [])];
    const spread = boxes
      .slice(boxes.indexOf(field))
      .map((box) => box.value)
      .join("");
    if (essence(spread).startsWith(essence(text))) return { verdict: "same" };
  }
  if (surface !== field && essence(value) !== essence(text)) {
    // A code editor draws only some of its lines, with their numbers, and keeps none in its textarea.
    value = seenText(surface, 20_000);
    if (essence(value).includes(essence(text.trim().split("\n").at(-1) ?? ""))) return { verdict: "same" };
  }
  const shown = isSecret(field) ? undefined : shorten(value, 200);
  if (squash(value) === squash(text) || (field.matches("[type=range]") && Number(value) === Number(text)))
    return { verdict: "same" };
  // A mask adds marks, and may add a country code or decimals; an autocomplete adds the rest of a word.
  const kept = essence(text) ? essence(value).includes(essence(text)) : !essence(value);
  const added = essence(value).length - essence(text).length;
  const completed = field.matches("[role=combobox],[aria-autocomplete]") && essence(value).startsWith(essence(text));
  return { verdict: kept && (added <= 3 || completed) ? "reformatted" : "different", shown };
}

/** Picks among labelled choices: the exact words first, then any case, then the only one that holds them. @template T @param {T[]} choices @param {(choice: T) => string[]} wordsOf @param {string} wanted */
function choose(choices, wordsOf, wanted) {
  const exact = choices.find((choice) => wordsOf(choice).includes(squash(wanted)));
  const key = essence(wanted);
  const loose = choices.filter((choice) => wordsOf(choice).some((words) => essence(words) === key));
  const partial = choices.filter((choice) =>
    ` ${wordsOf(choice)[0].toLowerCase()} `.includes(` ${squash(wanted).toLowerCase()} `),
  );
  return exact ?? (key && loose.length === 1 ? loose[0] : partial.length === 1 ? partial[0] : undefined);
}

/** @param {string[]} labels */
function listOf(labels) {
  const listed = labels
    .filter(Boolean)
    .slice(0, 60)
    .map((label) => shorten(label, 50));
  return listed.join(", ") + (labels.length > 60 ? ", …" : "");
}

/** @param {Element} element @param {string[]} values */
function selectNative(element, values) {
  const select = /** @type {HTMLSelectElement} */ (fieldFor(element));
  if (values.length > 1 && !select.multiple) return { obstacle: { kind: "one_option" } };
  const options = [...select.options].filter((option) => !option.matches(":disabled"));
  const chosen = values.map((value) => choose(options, (option) => [squash(option.label), option.value], value));
  if (chosen.includes(undefined)) {
    return { obstacle: { kind: "no_option", detail: listOf(options.map((option) => squash(option.label))) } };
  }
  select.focus();
  for (const option of select.options) option.selected = chosen.includes(option);
  announceChange(select);
  return chosen.map((option) => squash(option?.label));
}

/** @param {number} ref */
function selectedLabels(ref) {
  const element = bindings.get(ref)?.element.deref();
  const select = element?.isConnected ? fieldFor(element) : null;
  return select instanceof HTMLSelectElement ? [...select.selectedOptions].map((option) => squash(option.label)) : null;
}

/**
 * The option to click in a list that the page draws itself. Before the list is opened, only options that
 * belong to the control count.
 * @param {number} ref @param {string} value @param {boolean} opened
 */
function findOption(ref, value, opened) {
  const control = bindings.get(ref)?.element.deref();
  if (!control) return { obstacle: { kind: "stale", detail: "its element has left the page" } };
  beginLook(null);
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  const owned = root.getElementById?.(control.getAttribute("aria-controls") ?? control.getAttribute("aria-owns") ?? "");
  const OPTION =
    "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem],[role=radio]";
  /** @param {Element | Document} scope */
  const optionsIn = (scope) =>
    [...descendants(scope)]
      .filter((at) => at.matches(OPTION) && at.checkVisibility())
      .slice(0, 2000)
      .filter(isShown);
  // A closed dropdown may show its value as an option, which says nothing of the others.
  const closed = !opened && control.getAttribute("aria-expanded") === "false";
  let options = closed ? [] : optionsIn(owned ?? control);
  if (!options.length && opened) options = optionsIn(document);
  if (!options.length && opened) {
    // With no roles to go by, the options are whatever the click brought into sight.
    const before = new Set(lastLines.map((line) => line.node));
    const floating = floatingElements();
    const now = new Walk(viewportBox(), new Set(floating.flatMap((at) => [...lineage(at)]))).through(
      document.documentElement,
      rootScope(),
    );
    options = now.filter((line) => !before.has(line.node) && line.role !== "scroll area").map((line) => line.element);
  }
  const option = choose(
    options,
    (at) => [seenText(at, 200) || statedName(at), at.getAttribute("data-value") ?? ""],
    value,
  );
  if (option) {
    const selected = option.matches("[aria-multiselectable=true] [aria-selected=true]");
    return { option: refFor(option, "element", ""), selected, offered: "", scrolled: false };
  }
  const list = options.length ? nearest(options[0], isScrollArea) : null;
  const top = list?.scrollTop;
  if (opened) list?.scrollBy({ top: list.clientHeight * 0.9, behavior: "instant" });
  return { selected: false, offered: listOf(options.map((at) => seenText(at, 50))), scrolled: list?.scrollTop !== top };
}

/** @param {Element} element */
function inspect(element) {
  const role = controlRole(element) || groupRole(element);
  const secret = isSecret(element);
  const attributes = [...element.attributes].filter(({ name }) => !(secret && name === "value")).slice(0, 40);
  return {
    label: describe(element),
    tag: element.localName,
    visible: isShown(surfaceOf(element)),
    enabled: !isDisabled(element),
    focused: focusedElement() === element,
    checked: TOGGLE_ROLES.has(role) ? isChecked(element) : undefined,
    value: valueIn(element, role, 4000),
    number: Number(element.getAttribute("aria-valuenow") ?? Number.NaN),
    text: isShown(element) ? seenText(element, 4000) : "",
    options:
      element instanceof HTMLSelectElement
        ? [...element.options].slice(0, 400).map((option) => squash(option.label))
        : [],
    attributes: attributes.map(({ name, value }) => [
      name,
      shorten(hideSecrets(name === "href" && "href" in element ? String(element.href) : value), 300),
    ]),
  };
}

/** The options of a native dropdown, whose list is drawn outside the page. @param {Element} element */
function dropdownOf(element) {
  if (!(element instanceof HTMLSelectElement) || controlRole(element) !== "combobox" || element.disabled) return {};
  const describe = (/** @type {HTMLOptionElement} */ option) => ({
    label: squash(option.label),
    selected: option.selected,
    disabled: option.matches(":disabled") || option.hidden,
  });
  return { options: [...element.options].map(describe) };
}

/** @param {Element} element @param {number} index */
function chooseAt(element, index) {
  if (!(element instanceof HTMLSelectElement) || element.options[index]?.matches(":disabled") !== false) return {};
  element.focus();
  element.selectedIndex = index;
  announceChange(element);
  return {};
}
