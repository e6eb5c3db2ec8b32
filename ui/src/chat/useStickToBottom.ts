import { useCallback, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

/** How near the end, in pixels, still counts as being there. */
const SLACK = 24;

/**
 * Follows growing content for as long as the person stays at its end. WebKitGTK has no scroll anchoring.
 * A new `turn` means that they have just written something, which brings them back to the end.
 */
export function useStickToBottom(turn: number | undefined) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [stuck, setStuck] = useState(true);

  const follow = useCallback((value: boolean) => {
    following.current = value;
    setStuck(value);
  }, []);

  const stick = useCallback(() => {
    follow(true);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [follow]);

  useLayoutEffect(() => {
    if (turn !== undefined) stick();
  }, [turn, stick]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !content.current) return;
    const size = () => `${element.clientWidth} ${element.clientHeight}`;
    let [lastTop, lastSize] = [element.scrollTop, size()];

    // Only moving up lets go: content that grows, or a window that is resized, also leaves the end.
    const track = () => {
      if (element.scrollHeight - element.scrollTop - element.clientHeight <= SLACK) follow(true);
      else if (element.scrollTop < lastTop && size() === lastSize) follow(false);
      [lastTop, lastSize] = [element.scrollTop, size()];
    };
    const observer = new ResizeObserver(() => {
      track();
      if (following.current) element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    });
    // What the person opens must stay under their eyes. A popover adds nothing to scroll.
    const letGoOnOpening = ({ target }: MouseEvent) => {
      if ((target as Element).closest("[aria-expanded=false]:not([aria-haspopup])")) follow(false);
    };

    observer.observe(element);
    observer.observe(content.current);
    element.addEventListener("scroll", track);
    element.addEventListener("click", letGoOnOpening);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", track);
      element.removeEventListener("click", letGoOnOpening);
    };
  }, [follow]);

  /** Runs a change that adds content above, without moving what is on the screen. */
  function keepPlace(change: () => void) {
    const element = scroller.current;
    if (!element) return;
    const fromEnd = element.scrollHeight - element.scrollTop;
    flushSync(change);
    element.scrollTop = element.scrollHeight - fromEnd;
  }

  return { scroller, content, stuck, stick, keepPlace };
}
