// Lists what would shut someone out of the screen as it stands. It needs axe-core in the page.

const CONTROLS = "button, a[href], input, select, textarea, summary, [role=tab], [role=menuitem]";

/** @param {Element} element */
const named = (element) => element.outerHTML.slice(0, 160);

/** @returns {Promise<string[]>} */
async function violations() {
  // A preview's frame holds the person's own document.
  const { violations } = await axe.run(document, { iframes: false, preload: false, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}, ${nodes.length} times: ${nodes[0].html.slice(0, 160)} ${nodes[0].failureSummary}`);
}

/**
 * Whether a part of it lies where no scrolling by a person would bring it into view.
 * @param {Element} control
 * @param {["overflowX", "left", "right"] | ["overflowY", "top", "bottom"]} axis
 */
function isCutOff(control, [overflow, start, end]) {
  let box = control.getBoundingClientRect();
  const leaves = (frame) => box[start] < frame[start] - 2 || box[end] > frame[end] + 2;
  for (let inner = control; inner.parentElement; inner = inner.parentElement) {
    if (getComputedStyle(inner).position === "fixed") break;
    const frame = inner.parentElement.getBoundingClientRect();
    const kind = getComputedStyle(inner.parentElement)[overflow];
    if (kind === "auto" || kind === "scroll") box = frame;
    else if (kind !== "visible" && leaves(frame)) return true;
  }
  return leaves(new DOMRect(0, 0, innerWidth, innerHeight));
}

/** @param {Element} element */
function isForPointerOnly(element) {
  const invites = (part) => getComputedStyle(part).cursor === "pointer";
  const takesKeys = `${CONTROLS}, label, [role=option], [aria-activedescendant]`;
  return invites(element) && !invites(element.parentElement) && !element.closest(takesKeys);
}

/** @returns {Promise<string[]>} */
window.audit = async () => {
  // A colour that is still fading would be judged half way.
  for (const animation of document.getAnimations()) {
    if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish();
  }
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const shown = [...scope.querySelectorAll(":not(svg *)")].filter((part) => part.getBoundingClientRect().width > 1);
  const cutOff = shown
    .filter((part) => part.matches(CONTROLS))
    .filter((part) => isCutOff(part, ["overflowX", "left", "right"]) || isCutOff(part, ["overflowY", "top", "bottom"]));
  return [
    ...cutOff.map((control) => `cut off: ${named(control)}`),
    ...shown.filter(isForPointerOnly).map((part) => `out of the keyboard's reach: ${named(part)}`),
    ...(await violations()),
  ];
};
