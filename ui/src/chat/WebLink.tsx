import type { ReactNode } from "react";

export const isWebAddress = (address: string) => /^https?:\/\//i.test(address);

/** The shell hands the address to the person's own browser. */
export function WebLink({ href, children }: { href?: string; children: ReactNode }) {
  if (!href || !isWebAddress(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
