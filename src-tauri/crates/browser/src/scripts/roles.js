// What kind of control an element is, and what state it is in.

/** @param {string} words */
const setOf = (words) => new Set(words.split(" "));
const FIELD_ROLES = setOf("textbox searchbox combobox spinbutton slider");
const TOGGLE_ROLES = setOf("checkbox radio switch menuitemcheckbox menuitemradio");
const CONTROL_ROLES = new Set([...FIELD_ROLES, ...TOGGLE_ROLES, ...setOf("button link option menuitem tab treeitem")]);
const GROUP_ROLES = setOf("region group radiogroup dialog alertdialog listbox menu tree grid treegrid application");
const NATIVE_CONTROLS = "a[href],button,input:not([type=hidden]),select,textarea,summary";
const CONTROLS = `${NATIVE_CONTROLS},[contenteditable=""],[contenteditable=true],[role=${[...CONTROL_ROLES].join("],[role=")}]`;
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
};
/** @type {Record<string, string>} Inputs that take their value whole, and how it is spelled. */
const INPUT_FORMATS = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};
const LISTED_OPTIONS = 12;

/** @param {Element} element */
function statedRole(element) {
  return element.getAttribute("role")?.trim().split(" ")[0].toLowerCase() ?? "";
}

/** @param {Element} element */
function isEditorRoot(element) {
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  return element === document.body || (!!element.parentElement && !element.parentElement.isContentEditable);
}

/** The role of a control that says what it is, by its tag or by ARIA. Empty for anything else. @param {Element} element */
function controlRole(element) {
  const stated = statedRole(element);
  // The part of a dropdown that shows its value is not a second control.
  if (/textbox|combobox/.test(stated) && !takesText(element) && parentOf(element)?.closest("[role=combobox]"))
    return "";
  if (CONTROL_ROLES.has(stated)) return stated;
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (element.localName === "a") return element.hasAttribute("href") ? "link" : "";
  if (element.localName === "button" || element.localName === "summary") return "button";
  if (element.localName === "textarea") return "textbox";
  const editable =
    element.hasAttribute("contenteditable") || (element === document.body && document.designMode === "on");
  return editable && isEditorRoot(element) ? "textbox" : "";
}

/** The role of a container that deserves a line of its own. @param {Element} element */
function groupRole(element) {
  const role = statedRole(element) || { dialog: "dialog", section: "region" }[element.localName] || "";
  if (!GROUP_ROLES.has(role)) return "";
  const named = element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
  return named || !/region|group/.test(role) ? role : "";
}

/** @param {Element} element */
function isHeading(element) {
  return /^h[1-6]$/.test(element.localName) || statedRole(element) === "heading";
}

/** Some get their cursor only under the pointer, and are known by being an empty sliver. @param {Element} element @param {string} cursor */
function isResizeHandle(element, cursor) {
  if (cursor.endsWith("resize")) return !element.textContent?.trim();
  if (element.firstChild || !(element instanceof HTMLElement)) return false;
  return element.offsetWidth <= 8 && element.offsetHeight > element.offsetWidth * 3;
}

/** How an element that claims no role still invites a person to use it, if it does. @param {Element} element @param {CSSStyleDeclaration} style @param {Scope} scope */
function unstatedRole(element, style, scope) {
  if (element === document.body || element === document.documentElement) return "";
  if (element instanceof HTMLLabelElement && element.control) return "";
  const { cursor } = style;
  if (scope.delegated || (cursor === "pointer" && !scope.pointer)) return "clickable";
  if (
    scope.served &&
    isList(element) &&
    !descendants(element)
      .take(20)
      .some((part) => getComputedStyle(part).cursor === "pointer")
  )
    return "clickable";
  // A grid's cells and column handles all listen, and listing each would bury its rows.
  if (isResizeHandle(element, cursor)) return "";
  if (statedRole(element) === "gridcell" && scope.inRow) return "";
  if (element.getAttribute("draggable") === "true") return "draggable";
  if (/grab|move/.test(cursor) && getComputedStyle(parentOf(element) ?? element).cursor !== cursor) {
    return "draggable";
  }
  const listens = listensFor(element);
  if (listens) return listens === "drop" ? "drop zone" : "clickable";
  return element.getAttribute("tabindex") === "0" && !element.childElementCount ? "clickable" : "";
}

/** @param {Element} element */
function isDisabled(element) {
  if (element.matches(":disabled,[aria-disabled=true],[aria-disabled=true] *")) return true;
  const crossesRoots = element.getRootNode() !== document || element.closest("[slot]") || element.assignedSlot;
  return !!crossesRoots && !!nearest(element, (at) => at.getAttribute("aria-disabled") === "true");
}

/** @param {Element} element @returns {element is HTMLInputElement} */
function isNativeToggle(element) {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

/** @param {Element} element */
function isChecked(element) {
  return isNativeToggle(element) ? element.checked : element.getAttribute("aria-checked") === "true";
}

/**
 * What a person clicks to use a field that is itself hidden: the label of a styled checkbox, or the code editor
 * around the speck of a textarea that takes its keys.
 * @param {Element} element
 */
function surfaceOf(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return element;
  const box = boxOf(element);
  const visible = isShown(element) && widthOf(box) > 4 && heightOf(box) > 4;
  if (visible) return element;
  if (isNativeToggle(element) || element.type === "file") {
    const reachable = widthOf(box) > 4 && elementAt(centreOf(box)) === element;
    return (reachable ? null : [...(element.labels ?? [])].find(isShown)) ?? element;
  }
  if (!element.checkVisibility() || (element.localName === "input" && !element.matches("[role],[aria-autocomplete]"))) {
    return element;
  }
  const frame = nearest(parentOf(element), (at) => widthOf(boxOf(at)) > 40 && heightOf(boxOf(at)) > 12);
  if (!frame || frame === document.body || !isShown(frame)) return element;
  const around = boxOf(frame);
  const corner = { x: box.left + 1, y: box.top + 1 };
  return holds({ ...plainBox(around), top: around.top - 20, bottom: Infinity }, corner) ? frame : element;
}

/** @param {Element} element @param {string} role @param {number} limit */
function valueIn(element, role, limit) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((o) => squash(o.label)).join(", ");
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  }
  if (!FIELD_ROLES.has(role)) return "";
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (element.localName === "textarea" && surfaceOf(element) !== element) return "";
    return isSecret(element) ? (element.value ? SECRET_MASK : "") : shorten(element.value, limit);
  }
  const stated = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  const chosen = element.getAttribute("aria-expanded") === "true" && element.querySelector("[aria-selected=true]");
  return stated ?? seenText(chosen || element, limit);
}

/** @param {Element} element */
function optionsOf(element) {
  const list = element instanceof HTMLInputElement ? element.list : element;
  if (!(list instanceof HTMLSelectElement || list instanceof HTMLDataListElement)) return "";
  const labels = [...list.options]
    .filter((o) => !o.matches(":disabled") && !o.hidden)
    .map((o) => squash(o.label || o.value));
  const listed = labels.filter(Boolean).slice(0, LISTED_OPTIONS);
  const more = labels.length > LISTED_OPTIONS ? `, +${labels.length - LISTED_OPTIONS} more` : "";
  return listed.length ? `options: ${listed.map((label) => shorten(label, 40)).join(", ")}${more}` : "";
}

/** The value and states that follow a control's ref. @param {Element} element @param {string} role @param {string} name */
function detailOf(element, role, name) {
  /** @param {string} state */
  const aria = (state) => element.getAttribute(`aria-${state}`);
  const input = element instanceof HTMLInputElement ? element : null;
  const value = valueIn(element, role, 400);
  const hint = squash(element.getAttribute("placeholder"));
  const details = element.localName === "summary" ? element.parentElement : null;
  const expanded = details instanceof HTMLDetailsElement ? String(details.open) : aria("expanded");
  const sublist = sublistOf(element) ?? sublistOf(parentOf(element));
  const opensMenu = (aria("haspopup") ?? "false") !== "false" && role !== "combobox" && expanded === null;
  const highlighted = /(^|[\s_-])(selected|active|checked|current)($|\s)/.test(element.getAttribute("class") ?? "");
  const low = input ? input.min || "0" : aria("valuemin");
  const high = input ? input.max || "100" : aria("valuemax");
  const mixed = input?.indeterminate || aria("checked") === "mixed";
  return [
    value && value !== name && `= ${JSON.stringify(value)}`,
    !value && hint && hint !== name && `hint ${JSON.stringify(shorten(hint, 60))}`,
    input && INPUT_FORMATS[input.type] && `format ${INPUT_FORMATS[input.type]}`,
    input?.type === "file" && "chooses files",
    input?.type === "password" && "password",
    role === "slider" && high && `from ${low} to ${high}`,
    TOGGLE_ROLES.has(role) && (mixed ? "mixed" : isChecked(element) && "checked"),
    aria("pressed") === "true" && "pressed",
    (aria("selected") === "true" || (highlighted && !FIELD_ROLES.has(role) && !TOGGLE_ROLES.has(role))) && "selected",
    aria("current") && aria("current") !== "false" && "current",
    expanded === "true" ? "expanded" : expanded === "false" && role !== "combobox" && "collapsed",
    expanded === null &&
      (sublist ? !sublist.checkVisibility({ visibilityProperty: true }) : opensMenu) &&
      "opens more (hover or click)",
    aria("sort") && aria("sort") !== "none" && `sorted ${aria("sort")}`,
    !value && (element.hasAttribute("required") || aria("required") === "true") && "required",
    (aria("invalid") === "true" || element.matches(":user-invalid")) && "invalid",
    FIELD_ROLES.has(role) && element.hasAttribute("readonly") && "read-only",
    isDisabled(element) && "disabled",
    optionsOf(element),
  ]
    .filter(Boolean)
    .join(" ");
}
