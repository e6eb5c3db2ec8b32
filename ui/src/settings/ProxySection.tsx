import { LinesField } from "../controls/fields";
import { GuardedField } from "./GuardedField";
import { overriddenBy } from "./overrides";
import type { SectionProps } from "./section";

const EXAMPLE = "http://name:password@proxy.example:3128";
const KEPT = "Its password is in your system keyring.";

export function ProxySection({ view, draft: { browser, model }, change }: SectionProps) {
  return (
    <>
      <h3>Proxy</h3>
      <p className="hint">An empty one is the system’s. Addresses on this computer are always reached directly.</p>
      <GuardedField
        label="Proxy for the browser"
        hint="HTTP, HTTPS or, with no password, SOCKS5. It does not apply to a remote browser."
        placeholder={EXAMPLE}
        lockedBy={overriddenBy(view, "ERRAND_BROWSER_PROXY")}
        whenKept={KEPT}
        value={browser.proxy}
        onChange={(proxy) => change({ browser: { ...browser, proxy } })}
      />
      <LinesField
        label="Sites that the browser reaches directly"
        hint="One a line. Each covers its subdomains."
        placeholder="intranet.example"
        rows={3}
        lines={browser.proxy_bypass}
        onChange={(proxy_bypass) => change({ browser: { ...browser, proxy_bypass } })}
      />
      <GuardedField
        label="Proxy for the model"
        hint="HTTP or HTTPS. Save it before you test the model’s connection."
        placeholder={EXAMPLE}
        lockedBy={overriddenBy(view, "ERRAND_MODEL_PROXY")}
        whenKept={KEPT}
        value={model.proxy}
        onChange={(proxy) => change({ model: { ...model, proxy } })}
      />
    </>
  );
}
