import type { Settings, SettingsView } from "../generated/protocol";
import type { Connection } from "./Connection";

export interface SectionProps {
  view: SettingsView;
  draft: Settings;
  change: (change: Partial<Settings>) => void;
  connection: Connection;
  changeConnection: (change: Partial<Connection>) => void;
}
