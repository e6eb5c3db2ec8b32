import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { Chat } from "../chat/Chat";
import { RoutinesPage } from "../routines/RoutinesPage";
import { useShownView } from "../state/side";
import { selectOpenThread, useMirror, useRemembered, useSession } from "../state/stores";
import { Sidebar } from "../threads/Sidebar";
import { SidePanel } from "./SidePanel";
import { useShortcuts } from "./shortcuts";
import "./Workspace.css";

/** The three panels. They are nested so that the threads stay put when the right one comes and goes. */
export function Workspace() {
  const thread = useMirror(selectOpenThread);
  const view = useShownView(thread);
  const threadsShown = useRemembered((remembered) => remembered.threadsShown);
  const routinesShown = useSession((session) => session.routinesShown);
  const outer = useDefaultLayout({ id: "outer", panelIds: threadsShown ? ["threads", "main"] : ["main"] });
  const inner = useDefaultLayout({ id: "inner", panelIds: view ? ["chat", "side"] : ["chat"] });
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
            {routinesShown ? <RoutinesPage /> : <Chat thread={thread} />}
          </Panel>
          {view && (
            <>
              <Separator className="separator" aria-label="Resize the right panel" />
              <Panel id="side" defaultSize="60%" minSize={300}>
                <SidePanel key={thread} thread={thread} view={view} />
              </Panel>
            </>
          )}
        </Group>
      </Panel>
    </Group>
  );
}
