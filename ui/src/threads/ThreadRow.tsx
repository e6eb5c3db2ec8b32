import { Download, Ellipsis, FileJson, Pencil, Route, Trash2 } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type KeyboardEvent, memo, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Spinner } from "../controls/Spinner";
import { isComposing } from "../controls/TextArea";
import type { ExportFormat, ThreadSummary } from "../generated/protocol";
import { exportThread } from "../host/files";
import { SaveDialog } from "../routines/SaveDialog";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { notify, openRoutines, openThread, perform } from "../state/actions";
import "./ThreadRow.css";

interface ThreadRowProps {
  summary: ThreadSummary;
  open: boolean;
  tabStop: boolean;
}

export const ThreadRow = memo(function ThreadRow({ summary, open, tabStop }: ThreadRowProps) {
  const [mode, setMode] = useState<"plain" | "menu" | "renaming" | "saving" | "deleting">("plain");
  const button = useRef<HTMLButtonElement>(null);
  const tabIndex = tabStop ? 0 : -1;
  const finish = () => setMode("plain");
  const save = (format: ExportFormat) => exportThread(summary.id, format).catch(notify);

  // The dialog gives the focus back to where it was, which may be a menu that has gone.
  function closeDialog() {
    flushSync(finish);
    button.current?.focus();
  }

  function onKeyDown({ key }: KeyboardEvent) {
    if (key === "F2") setMode("renaming");
    if (key === "Delete") setMode("deleting");
  }

  return (
    <li className="thread-row" data-open={open}>
      <button
        ref={button}
        type="button"
        className="thread-open"
        aria-current={open}
        tabIndex={tabIndex}
        title={summary.title}
        onClick={() => openThread(summary.id)}
        onDoubleClick={() => setMode("renaming")}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => {
          event.preventDefault();
          setMode("menu");
        }}
      >
        {summary.routine && <Route className="thread-routine" role="img" aria-label="Routine" />}
        <bdi className="truncate">{summary.title}</bdi>
        {summary.activity === "running" && (
          <span role="img" aria-label="Running" className="thread-running">
            <Spinner />
          </span>
        )}
        {summary.activity === "waiting" && <span className="badge">Needs you</span>}
      </button>
      <DropdownMenu.Root
        modal={false}
        open={mode === "menu"}
        onOpenChange={(opening) => setMode((now) => (opening ? "menu" : now === "menu" ? "plain" : now))}
      >
        <DropdownMenu.Trigger
          className="icon-button thread-menu"
          aria-label={`Options for ${summary.title}`}
          tabIndex={tabIndex}
        >
          <Ellipsis />
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content
            className="menu floating"
            align="start"
            sideOffset={4}
            onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
          >
            <DropdownMenu.Item className="menu-item" onSelect={() => setMode("renaming")}>
              <Pencil /> Rename <kbd>F2</kbd>
            </DropdownMenu.Item>
            {summary.routine && (
              <DropdownMenu.Item className="menu-item" onSelect={() => openRoutines({ routine: summary.routine })}>
                <Route /> Open the routine
              </DropdownMenu.Item>
            )}
            {!summary.routine && summary.activity === "idle" && (
              <DropdownMenu.Item className="menu-item" onSelect={() => setMode("saving")}>
                <Route /> Save as routine
              </DropdownMenu.Item>
            )}
            <DropdownMenu.Item className="menu-item" onSelect={() => save("html")}>
              <Download /> Export as a page
            </DropdownMenu.Item>
            <DropdownMenu.Item className="menu-item" onSelect={() => save("json_lines")}>
              <FileJson /> Export as JSON Lines
            </DropdownMenu.Item>
            <DropdownMenu.Item className="menu-item" onSelect={() => setMode("deleting")}>
              <Trash2 /> Delete <kbd>Del</kbd>
            </DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {mode === "renaming" && <RenameField summary={summary} leave={() => button.current?.focus()} onDone={finish} />}
      {mode === "saving" && <SaveDialog thread={summary.id} onClose={closeDialog} />}
      {mode === "deleting" && <DeleteDialog summary={summary} onDone={closeDialog} />}
    </li>
  );
});

interface EditProps {
  summary: ThreadSummary;
  onDone: () => void;
}

/** Saves when it loses the focus, so Enter and Escape both end by calling `leave`. */
function RenameField({ summary, leave, onDone }: EditProps & { leave: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") event.currentTarget.value = summary.title;
    leave();
  }

  function save(title: string) {
    if (title && title !== summary.title) perform({ type: "rename_thread", thread: summary.id, title });
    onDone();
  }

  return (
    <input
      ref={input}
      className="input thread-rename"
      aria-label="Thread title"
      maxLength={200}
      defaultValue={summary.title}
      onKeyDown={onKeyDown}
      onBlur={(event) => save(event.target.value.trim())}
    />
  );
}

function DeleteDialog({ summary, onDone }: EditProps) {
  function remove() {
    perform({ type: "delete_thread", thread: summary.id });
    onDone();
    focusField(COMPOSER_ID);
  }

  return (
    <Dialog label="Delete this errand?" className="confirm-dialog" onClose={onDone}>
      <h2>Delete this errand?</h2>
      <p>
        “<bdi>{summary.title}</bdi>” will be {summary.activity === "running" && "stopped and "}removed, with its steps
        and files. This cannot be undone.
      </p>
      <div className="button-row">
        <Button onClick={onDone}>Cancel</Button>
        <Button tone="danger" onClick={remove}>
          Delete
        </Button>
      </div>
    </Dialog>
  );
}
