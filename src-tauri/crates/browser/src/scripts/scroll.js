// Scrolls the page, or one area of it.

/** @param {Element} element */
function isScrollArea(element) {
  return Object.values(scrollAxes(element, getComputedStyle(element))).some(Boolean);
}

/** What scrolls when no area is named: the page or, where the page stays still, its largest scroll area. @param {"down" | "across"} axis */
function mainScroller(axis) {
  const areas = lastLines.filter(
    ({ element }) => element.isConnected && scrollAxes(element, getComputedStyle(element))[axis],
  );
  const inModal = areas.filter(({ element }) => element.closest(":modal,[aria-modal=true]"));
  const page = pageScroller();
  const scrolls = axis === "down" ? page.scrollHeight > innerHeight + 4 : page.scrollWidth > innerWidth + 4;
  const largest = (inModal.length ? inModal : areas).sort((a, b) => areaOf(b.box) - areaOf(a.box))[0]?.element;
  return (scrolls && !inModal.length) || !largest ? page : largest;
}

/**
 * Scrolls an area by a number of its own screens, or brings an element to the top when both are zero.
 * @param {number | null} ref @param {Point} screens
 */
function scrollArea(ref, screens) {
  const element = ref === null ? null : lookUp(ref);
  if (element && !(element instanceof Element)) return { obstacle: element };
  if (element && !screens.x && !screens.y) {
    element.scrollIntoView({ block: "start", inline: "nearest", behavior: "instant" });
    const { left, top } = boxOf(element);
    const hit = elementAt({ x: left + 4, y: top + 4 });
    if (hit && !encloses(element, hit) && !encloses(hit, element))
      element.scrollIntoView({ block: "center", behavior: "instant" });
    return { moved: true };
  }
  const axis = screens.y ? "down" : "across";
  /** @param {Element} at */
  const scrolls = (at) => scrollAxes(at, getComputedStyle(at))[axis];
  const inner = element && !scrolls(element) ? descendants(element).take(200).find(scrolls) : null;
  const area = element ? (inner ?? nearest(element, scrolls) ?? pageScroller()) : mainScroller(axis);
  const [width, height] = area === pageScroller() ? [innerWidth, innerHeight] : [area.clientWidth, area.clientHeight];
  const before = area.scrollTop + area.scrollLeft;
  // A little overlap keeps a line on the edge from being missed.
  area.scrollBy({ left: screens.x * width * 0.9, top: screens.y * height * 0.9, behavior: "instant" });
  return { moved: area.scrollTop + area.scrollLeft !== before };
}
