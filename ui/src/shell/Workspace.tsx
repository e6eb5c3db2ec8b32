import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { LiveView } from "../browser/LiveView";
import { Chat } from "../chat/Chat";
import { isOpen } from "../state/mirror";
import { selectOpenThread, useMirror, useSession } from "../state/stores";
import { Sidebar } from "../threads/Sidebar";
import { useShortcuts } from "./shortcuts";
import "./Workspace.css";

/** The three panels. They are nested so that the threads stay put when the live view comes and goes. */
export function Workspace() {
  const thread = useMirror(selectOpenThread);
  const browser = useMirror((mirror) => mirror.browsers[thread]);
  const hidden = useSession((session) => session.liveViewHidden[thread]);
  const threadsShown = useSession((session) => session.threadsShown);
  const live = isOpen(browser) && !hidden ? browser : undefined;
  const outer = useDefaultLayout({ id: "outer", panelIds: threadsShown ? ["threads", "main"] : ["main"] });
  const inner = useDefaultLayout({ id: "inner", panelIds: live ? ["chat", "side"] : ["chat"] });
  useShortcuts();

  return (
    <Group defaultLayout={outer.defaultLayout} onLayoutChanged={outer.onLayoutChanged}>
      {threadsShown && (
        <>
          <Panel id="threads" defaultSize="17%" minSize={196} maxSize={380} groupResizeBehavior="preserve-pixel-size">
            <Sidebar />
          </Panel>
          <Separator className="separator" aria-label="Resize the threads" />
        </>
      )}
      <Panel id="main" minSize={660}>
        <Group defaultLayout={inner.defaultLayout} onLayoutChanged={inner.onLayoutChanged}>
          <Panel id="chat" minSize={350}>
            <Chat thread={thread} />
          </Panel>
          {live && (
            <>
              <Separator className="separator" aria-label="Resize the live browser" />
              <Panel id="side" defaultSize="60%" minSize={300}>
                <LiveView key={thread} thread={thread} browser={live} />
              </Panel>
            </>
          )}
        </Group>
      </Panel>
    </Group>
  );
}
