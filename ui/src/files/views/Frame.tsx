// Markup from outside, shown where it can reach neither the app nor the network.
//
// The frame's sandbox and the policy that it is served under stop scripts, forms and loads. They do not stop a
// preconnect, or a link that the shell would hand to the person's browser, so those are taken out of the markup.

import DOMPurify from "dompurify";
import { type CSSProperties, useCallback } from "react";
import { holdPage, releasePage } from "../../host/files";
import { useLoaded, whenUnwanted } from "./useLoaded";

const LINKS = ["href", "xlink:href"];

DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  for (const name of LINKS) {
    const address = element.getAttribute(name);
    const isPicture = element.localName === "image" && address?.startsWith("data:");
    if (address === null || address.startsWith("#") || isPicture) continue;
    // It still looks like a link and tells its address, but leads nowhere.
    element.setAttribute(name, "#-");
    element.setAttribute("title", address);
  }
});

function disarmed(html: string): string {
  const forbidden = { FORBID_TAGS: ["link", "meta", "base", "template"], FORBID_ATTR: ["action", "target", "ping"] };
  return `<!doctype html>${DOMPurify.sanitize(html, { WHOLE_DOCUMENT: true, ...forbidden })}`;
}

interface FrameProps {
  html: string;
  title: string;
  /** It lies on white, as a page in a browser does. */
  paper?: boolean;
  style?: CSSProperties;
  tabIndex?: number;
}

export function Frame({ html, title, paper, ...rest }: FrameProps) {
  const hold = useCallback(
    async (unwanted: AbortSignal) => {
      const address = await holdPage(disarmed(html));
      whenUnwanted(unwanted, () => releasePage(address));
      return address;
    },
    [html],
  );
  const address = useLoaded(hold);
  return address && <iframe className="frame" sandbox="" src={address} title={title} data-paper={paper} {...rest} />;
}
