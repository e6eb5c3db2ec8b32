import { SwitchField } from "../controls/fields";
import type { SectionProps } from "./section";

const GROUP_NAMES: Record<string, string> = {
  files: "Working with files",
  documents: "Making and changing documents",
  shell: "Running commands",
};

export function ToolsSection({ view: { tools }, draft: { disabled_tools }, change }: SectionProps) {
  const groups = [...new Set(tools.map((tool) => tool.group))];

  function setEnabled(name: string, enabled: boolean) {
    const others = disabled_tools.filter((disabled) => disabled !== name);
    change({ disabled_tools: enabled ? others : [...others, name] });
  }

  return (
    <>
      <h3>Tools</h3>
      <p className="hint">A tool that is off is neither offered to the model nor run.</p>
      {groups.map((group) => (
        <section key={group} className="tool-group">
          <h4>{GROUP_NAMES[group] ?? inWords(group)}</h4>
          {tools
            .filter((tool) => tool.group === group)
            .map(({ name, description }) => (
              <SwitchField
                key={name}
                label={inWords(name)}
                hint={description.replaceAll("`", "")}
                checked={!disabled_tools.includes(name)}
                onChange={(enabled) => setEnabled(name, enabled)}
              />
            ))}
        </section>
      ))}
    </>
  );
}

function inWords(identifier: string): string {
  const words = identifier
    .replace(/^browser_/, "")
    .replaceAll("_", " ")
    .replace("pdf", "PDF");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
