// Everything that Rust may call. The other scripts are private to this isolated world.

/** Runs `work` on a ref's element, or answers with why the ref is stale. @template T @param {number} ref @param {(element: Element) => T} work */
function withElement(ref, work) {
  const element = lookUp(ref);
  return element instanceof Element ? work(element) : { obstacle: element };
}

/** @param {string} channel */
function createApi(channel) {
  hook.channel = channel;
  return {
    look,
    search,
    refsMatching,
    readContent,
    readRecords,
    scrollRecords,
    nextControl,
    beginAction,
    settle,
    aim,
    aimThrough,
    endGuard,
    scrollArea,
    claimKeys,
    readBack,
    findOption,
    selectedLabels,
    interceptClipboard,
    gridCell,
    nextFrame,
    lookUp,
    nextTask,
    carryOut,
    releaseClipboard,
    isEditingCell,
    keepSecrets,
    surveySecrets,
    typedSecrets,
    describeSignIn,
    fillSignIn,
    signInSubmitter,
    surveyControls,
    surveyRows,
    surveyTables,
    surveyPager,
    surveyLines,
    surveyTiles,
    /** @param {number} ref */
    bearings: (ref) => withElement(ref, bearingsOf),
    /** Long enough for a mask to move its caret, or a code's box to pass the focus on. */
    async afterKey() {
      for (let turns = 0; turns < 10 && (turns < 2 || pendingWork().timers); turns++) await nextFrame();
    },
    /** @param {number} width @param {number} height */
    async awaitSize(width, height) {
      for (let frames = 0; frames < 30 && (innerWidth !== width || innerHeight !== height); frames++) await nextFrame();
    },
    /** @param {number} ref */
    locate: (ref) => withElement(ref, locate),
    /** @param {number} ref */
    nameOf: (ref) => withElement(ref, (element) => nameOf(element, controlRole(element))),
    focusedRef() {
      const focused = focusedElement();
      rememberFocus(null);
      return focused && (focused !== document.body || takesText(focused)) ? refFor(focused, "element", "") : null;
    },
    /** @param {number} ref */
    beginGuard(ref) {
      rememberFocus(focusedElement());
      beginGuard(ref);
      const element = lookUp(ref);
      return element instanceof Element ? recentPress(pressedPart(element)) : [];
    },
    /** @param {number} ref */
    pinGuard: (ref) =>
      withElement(ref, (element) => {
        const controls = examinePress(element);
        pinGuard(controls);
        return controls;
      }),
    /** @param {number | null} ref @param {Parameters<typeof examine>[1]} input */
    examine(ref, input) {
      if (ref === null) return examine(document.body ?? document.documentElement, input);
      lastPress = null;
      const presses = input.key === null && input.text === null;
      return withElement(ref, (element) => (presses ? recentPress(element) : examine(element, input)));
    },
    /** @param {Point} point @param {boolean} inWidths The point is in widths of the frame, as `refAt` gives it. */
    refAt: (point, inWidths) => refAt(inWidths ? { x: point.x * innerWidth, y: point.y * innerWidth } : point),
    /** @param {number} ref */
    dropdownOf: (ref) => withElement(ref, dropdownOf),
    /** @param {number} ref @param {number} index */
    chooseAt: (ref, index) => withElement(ref, (element) => chooseAt(element, index)),
    /** @param {number} ref */
    inspect: (ref) => withElement(ref, inspect),
    /** @param {number} ref */
    summarise: (ref) => withElement(ref, (element) => ({ label: labelOf(ref, element), kind: fieldKind(element) })),
    /** @param {number} ref @param {string} text */
    setWhole: (ref, text) => withElement(ref, (element) => setWhole(element, text)),
    /** @param {number} ref @param {string[]} values */
    selectNative: (ref, values) => withElement(ref, (element) => selectNative(element, values)),
    /** @param {number} ref */
    focus: (ref) => withElement(ref, (element) => /** @type {HTMLElement} */ (element).focus() ?? {}),
    /** @param {string} frame */
    frameBounds(frame) {
      const owner = frameOwners.get(frame)?.deref();
      return owner && [plainBox(boxOf(owner)), innerWidth];
    },
    /** The child frame that has the keys, if one does. */
    focusedFrame: () => frameIds.get(focusedElement() ?? document.documentElement) ?? null,
    /** @param {Point} point */
    describeAt(point) {
      const hit = elementAt(point);
      const worded =
        hit &&
        (hit.childElementCount < 4 || controlRole(hit)) &&
        hit !== document.body &&
        hit !== document.documentElement;
      return worded ? describe(hit) : "the background";
    },
    /** @param {string} text */
    shows(text) {
      const pattern = new RegExp(escapePattern(squash(text)), "i");
      backdrops.clear();
      const { ranked } = matchingElements(pattern);
      return ranked.slice(0, 50).some((element) => isShown(element) && pattern.test(seenText(element, 20_000)));
    },
    takeUnprobed() {
      for (const element of unprobed) probed.add(element);
      return unprobed.splice(0);
    },
    /** @param {ShadowRoot} root */
    adoptRoot(root) {
      closedRoots.set(root.host, root);
      watchRoot(root);
    },
    /** @param {Element} owner @param {string} frame */
    adoptFrame(owner, frame) {
      frameIds.set(owner, frame);
      frameOwners.set(frame, new WeakRef(owner));
    },
  };
}
