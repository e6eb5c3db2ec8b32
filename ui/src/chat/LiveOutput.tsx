import { useLayoutEffect, useRef } from "react";
import { Verbatim } from "../controls/Verbatim";
import type { ThreadId } from "../generated/protocol";
import { useMirror } from "../state/stores";
import { asOnATerminal } from "./terminal";

/** How near the end, in pixels, still counts as being there. */
const SLACK = 8;

/** What the command under way prints. It follows the end until the person scrolls back. */
export function LiveOutput({ thread }: { thread: ThreadId }) {
  const output = useMirror((mirror) => mirror.outputs[thread]);
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);

  useLayoutEffect(() => {
    if (output && following.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [output]);

  if (!output) return null;
  return (
    <div className="work-body step-detail" aria-live="off">
      <Verbatim
        ref={box}
        className="live-output"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          following.current = scrollHeight - scrollTop - clientHeight <= SLACK;
        }}
      >
        {asOnATerminal(output)}
      </Verbatim>
    </div>
  );
}
