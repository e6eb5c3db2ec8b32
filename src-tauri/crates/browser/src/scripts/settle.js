// Waits for what an action set off in this frame, and for nothing that was already going on.

const TIMER_PATIENCE = 1600;
const REPEAT_PATIENCE = 1000;
const REQUEST_PATIENCE = 2500;
const LOAD_PATIENCE = 1200;
const STILLNESS = 70;
const COSMETIC =
  /color|shadow|outline|background|border|decoration|filter|fill|stroke|^(offset|computedOffset|easing|composite)$/i;

/** @type {WeakSet<Animation>} */
let earlierAnimations = new WeakSet();
let awaitedLoad = false;
let downloadRequested = false;
let watchingDownloads = false;

function beginAction() {
  watchChanges();
  askHook(window, "begin");
  earlierAnimations = new WeakSet(document.getAnimations());
  changes.acting = true;
  changes.count = 0;
  downloadRequested = false;
  if (watchingDownloads) return;
  watchingDownloads = true;
  /** @type {any} */ (window).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    downloadRequested ||= event.downloadRequest !== null;
  });
}

/** Whether an animation will end, and moves or reveals something on its way. @param {Animation} animation */
function isPassing(animation) {
  const { effect } = animation;
  if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  if (!(Number(effect.getComputedTiming().endTime) <= TIMER_PATIENCE)) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => !COSMETIC.test(property)));
}

/** @returns {Pending} */
function pendingWork() {
  const [requests = 0, timers = 0, repeats = 0] = askHook(window, "pending").split(",").map(Number);
  return { requests, timers, repeats };
}

/** @param {EventTarget} target @param {string} type @param {number} limit */
function eventOrPause(target, type, limit) {
  return Promise.race([new Promise((resolve) => target.addEventListener(type, resolve, { once: true })), pause(limit)]);
}

/**
 * @param {{ spent: number, limit: number, draw: boolean }} request `spent` is how long the action has waited already.
 * `draw` first lets the page draw, which is when it hears of scrolling and resizing.
 */
async function settle({ spent, limit, draw }) {
  let began = performance.now() - spent;
  // A document that never finishes loading is waited for once, and one that a script writes not at all.
  const fresh =
    !awaitedLoad &&
    location.href !== "about:blank" &&
    performance.getEntriesByType("navigation")[0]?.name !== "about:blank";
  awaitedLoad = true;
  if (fresh && document.readyState === "loading") {
    await eventOrPause(document, "DOMContentLoaded", Math.max(0, limit - spent));
    began = performance.now();
  }
  watchChanges();
  changes.acting = true;
  if (fresh && document.readyState === "interactive") {
    await eventOrPause(window, "load", LOAD_PATIENCE - (performance.now() - began));
  }
  if (draw) await nextFrame();
  let waited = false;
  let work = pendingWork();
  // Two idle turns in a row, because frameworks pass work from one task to the next.
  for (let idle = 0; idle < 2; ) {
    await nextTask();
    const now = performance.now();
    const elapsed = now - began;
    work = pendingWork();
    // While nothing has happened, a slow request is the only news there will be.
    const requests =
      work.requests > 0 &&
      elapsed < (changes.count || spent ? REQUEST_PATIENCE : Math.min(limit, 2 * REQUEST_PATIENCE));
    const timers = work.timers > 0 && elapsed < TIMER_PATIENCE;
    const repeats = work.repeats > 0 && elapsed < REPEAT_PATIENCE && now - Math.max(changes.latest, began) < STILLNESS;
    const scrolling = draw && elapsed < REPEAT_PATIENCE && isScrolling();
    const moving =
      elapsed < TIMER_PATIENCE && document.getAnimations().some((one) => !earlierAnimations.has(one) && isPassing(one));
    idle = requests || timers || repeats || moving || scrolling ? 0 : idle + 1;
    if (idle) continue;
    waited = true;
    await (scrolling ? nextFrame() : pause(3));
  }
  // Timers of no length, such as the one that reads a form's complaint, come due after the turns above.
  await pause(0);
  return {
    waited,
    loading:
      (fresh && window === top && document.readyState === "loading") ||
      work.requests > 0 ||
      (work.repeats > 0 && isGrowing() && performance.now() - began > REPEAT_PATIENCE),
    changed: changes.count > 0,
    download: downloadRequested,
  };
}

/** Whether elements are still being added, as when results arrive one by one. A clock only changes its text. */
function isGrowing() {
  return performance.now() - changes.grew < 400;
}

/** Scroll events come once a frame while anything glides. */
function isScrolling() {
  return performance.now() - changes.scrolled < 40;
}
