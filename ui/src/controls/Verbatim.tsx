import type { ComponentProps } from "react";

/** Text exactly as it was written. It may scroll, so it is a Tab stop. */
export function Verbatim(props: ComponentProps<"pre">) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit gives the keyboard no other way to scroll it.
  return <pre tabIndex={0} {...props} />;
}
