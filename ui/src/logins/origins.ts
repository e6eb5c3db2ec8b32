import type { Login } from "../generated/protocol";

const LOCAL_HOST =
  /^((.+\.)?localhost|(127|10)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|\[(::1|f[cd][\da-f]{2}:.*)\])$/;

/** Whether what is typed for `origin` would cross the internet unencrypted. */
export function isUnprotected(origin: string): boolean {
  if (!URL.canParse(origin)) return false;
  const { protocol, hostname } = new URL(origin);
  return protocol === "http:" && !LOCAL_HOST.test(hostname);
}

interface SiteLogins {
  site: string;
  logins: Login[];
}

/** The logins that fit every word of `search`, under the host of their own origin, in alphabetical order. */
export function groupBySite(logins: Login[], search: string): SiteLogins[] {
  const words = search.toLowerCase().split(/\s+/);
  const groups = new Map<string, Login[]>();
  for (const login of logins.toSorted((a, b) => a.username.localeCompare(b.username))) {
    const text = [login.username, ...login.origins].join(" ").toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    const site = (login.origins[0] ?? "").replace(/^https?:\/\/(www\.)?/, "");
    groups.set(site, [...(groups.get(site) ?? []), login]);
  }
  return [...groups].map(([site, logins]) => ({ site, logins })).sort((a, b) => a.site.localeCompare(b.site));
}
