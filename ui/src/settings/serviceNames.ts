import type { Discovered, Preset, SettingsView } from "../generated/protocol";

export const AZURE = "Azure OpenAI";

/** Azure's preset has no address, as each customer has their own. */
export function presetAt(presets: Preset[], address: string): Preset | undefined {
  const isAzure = /\.azure\.(com|us|cn)(\/|$)|\/openai\/deployments\//.test(address);
  return presets.find(({ name, base_url }) => (isAzure ? name === AZURE : base_url !== "" && base_url === address));
}

export interface NamedService {
  name: string;
  base_url: string;
}

/** The service in force, then those with a saved key, then those that were found. */
export function servicesSetUp(view: SettingsView, found: Discovered[]): NamedService[] {
  const addresses = [view.settings.model.base_url, ...view.keyed_addresses, ...found.map(({ base_url }) => base_url)];
  return [...new Set(addresses)].filter(Boolean).map((base_url) => {
    const known = found.find((service) => service.base_url === base_url) ?? presetAt(view.presets, base_url);
    return { base_url, name: known?.name ?? base_url.replace(/^https?:\/\/|\/v1$/g, "") };
  });
}
