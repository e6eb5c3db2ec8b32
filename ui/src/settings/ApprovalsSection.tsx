import { Plus } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "../controls/Button";
import { Choices, SwitchField } from "../controls/fields";
import type { AskRule } from "../generated/protocol";
import { Group } from "./Group";
import { Permissions } from "./Permissions";
import type { SectionProps } from "./section";

export function ApprovalsSection({ draft, change }: SectionProps) {
  const { safety } = draft;
  return (
    <>
      <h3>Approvals</h3>
      <Choices
        label="Approvals"
        value={draft.approve}
        onChange={(approve) => change({ approve })}
        options={[
          {
            value: "ask",
            label: "Ask when it matters",
            hint: "Before paying, sending, deleting and the like. Recommended.",
          },
          { value: "every", label: "Ask every time", hint: "Before each action that is more than a look." },
          {
            value: "all",
            label: "Approve everything",
            hint: "Asks only to use a login at a new address. What is forbidden stays so.",
          },
          { value: "none", label: "Deny everything", hint: "Says no wherever it would ask, and carries on." },
        ]}
      />
      <Permissions />
      <AskRules rules={safety.always_ask} onChange={(always_ask) => change({ safety: { ...safety, always_ask } })} />
      <div>
        <SwitchField
          label="Model judge"
          hint="Has the model check actions that would go ahead. It can add a question, never remove one, and costs extra calls."
          checked={safety.model_judge}
          onChange={(model_judge) => change({ safety: { ...safety, model_judge } })}
        />
      </div>
    </>
  );
}

function AskRules({ rules, onChange }: { rules: AskRule[]; onChange: (rules: AskRule[]) => void }) {
  const newest = useRef<HTMLInputElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);

  function add() {
    flushSync(() => onChange([...rules, { site: "", words: "" }]));
    newest.current?.focus();
  }

  function remove(index: number) {
    onChange(rules.toSpliced(index, 1));
    addButton.current?.focus();
  }

  return (
    <Group heading="Always ask" hint="Your own rules. Errand asks when both the site and the control’s name fit.">
      {rules.map((rule, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a rule is known only by its place.
        <div key={index} className="input-row">
          <input
            ref={index === rules.length - 1 ? newest : undefined}
            className="input"
            aria-label={`Site of rule ${index + 1}`}
            placeholder="Any site"
            spellCheck={false}
            value={rule.site}
            onChange={({ target }) => onChange(rules.with(index, { ...rule, site: target.value }))}
          />
          <input
            className="input"
            aria-label={`Words of rule ${index + 1}`}
            placeholder="Any words in the control’s name"
            value={rule.words}
            onChange={({ target }) => onChange(rules.with(index, { ...rule, words: target.value }))}
          />
          <Button tone="quiet" aria-label={`Remove rule ${index + 1}`} onClick={() => remove(index)}>
            Remove
          </Button>
        </div>
      ))}
      <div className="button-row">
        <Button ref={addButton} icon={Plus} onClick={add}>
          Add rule
        </Button>
      </div>
    </Group>
  );
}
