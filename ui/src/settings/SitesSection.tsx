import { LinesField } from "../controls/fields";
import type { SectionProps } from "./section";

export function SitesSection({ draft: { safety }, change }: SectionProps) {
  return (
    <>
      <h3>Sites</h3>
      <p className="hint">One site a line, with or without a port. A site covers its subdomains.</p>
      <LinesField
        label="Allowed sites"
        hint="If you list any, no request goes anywhere else. Include those that serve their scripts and images."
        placeholder="Empty: every site that is not blocked"
        rows={7}
        lines={safety.allowed_sites}
        onChange={(allowed_sites) => change({ safety: { ...safety, allowed_sites } })}
      />
      <LinesField
        label="Blocked sites"
        hint="No request goes to these, not even from a redirect, a frame or a popup. No approval lifts this."
        placeholder="Empty: no site is blocked"
        rows={7}
        lines={safety.blocked_sites}
        onChange={(blocked_sites) => change({ safety: { ...safety, blocked_sites } })}
      />
    </>
  );
}
