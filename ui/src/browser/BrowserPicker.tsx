import { GitFork } from "lucide-react";
import { RadioGroup } from "radix-ui";
import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import type { ThreadId } from "../generated/protocol";
import { openBrowsers, subagentTitles } from "../state/browsers";
import { watchBrowser } from "../state/side";
import { useMirror } from "../state/stores";
import "./BrowserPicker.css";

/** Chooses whose browser the live view shows. While no subagent has one, there is nothing to choose. */
export function BrowserPicker({ thread, shown }: { thread: ThreadId; shown: ThreadId }) {
  const open = useMirror(useShallow((mirror) => openBrowsers(mirror.browsers, thread)));
  const entries = useMirror((mirror) => mirror.log?.entries);
  const titles = useMemo(() => subagentTitles(thread, entries ?? []), [thread, entries]);
  if (open.every((id) => id === thread)) return null;

  const choices = [[thread, "Main agent"] as const, ...titles].filter(([id]) => open.includes(id));
  return (
    <RadioGroup.Root className="browser-picker" aria-label="Whose browser" value={shown} onValueChange={watchBrowser}>
      {choices.map(([id, title]) => (
        <RadioGroup.Item key={id} value={id} title={title}>
          {id !== thread && <GitFork />} <bdi className="truncate">{title}</bdi>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
