import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight, Folder, FolderOpen } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import { counted } from "../controls/formats";
import type { FileInfo, ThreadId } from "../generated/protocol";
import { showPreview } from "../state/side";
import { FileIcon } from "./FileIcon";
import { sizeInWords } from "./names";
import { Failed, Loading, Placeholder } from "./Placeholder";
import { type TreeRow, treeRows } from "./tree";
import { useFileList } from "./useFileList";
import "./Explorer.css";

const ROW_HEIGHT = 32;

interface ExplorerProps {
  thread: ThreadId;
  /** The file last previewed. */
  current?: string;
}

export function Explorer({ thread, current }: ExplorerProps) {
  const { files, error } = useFileList(thread);
  if (error) return <Failed error={error} />;
  if (!files) return <Loading>Looking for files</Loading>;
  if (files.length > 0) return <Tree thread={thread} current={current} files={files} />;
  return (
    <Placeholder icon={Folder} heading="No files yet">
      <p>What you attach, and what Errand downloads or makes, is kept here. Drop a file on the window to begin.</p>
    </Placeholder>
  );
}

function Tree({ thread, current, files }: ExplorerProps & { files: FileInfo[] }) {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState(current);
  const rows = useMemo(() => treeRows(files, closed), [files, closed]);
  const found = rows.findIndex(({ path }) => path === cursor);
  const at = Math.max(0, found);
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: Math.max(0, at - 8) * ROW_HEIGHT,
    overscan: 10,
  });

  // The person asked for the files, so the keys go to them, unless they are still choosing among the tabs.
  useEffect(() => {
    if (!document.activeElement?.matches("[role=tab]")) scroller.current?.focus();
  }, []);

  function activate({ path, folder }: TreeRow) {
    setCursor(path);
    if (!folder) showPreview(thread, path);
    else setClosed(new Set(folder.open ? [...closed, path] : [...closed].filter((other) => other !== path)));
  }

  function moveTo(index: number) {
    if (!rows[index]) return;
    setCursor(rows[index].path);
    list.scrollToIndex(index);
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    if (!row) return;
    const parent = () => rows.findLastIndex(({ depth }, index) => index < at && depth < row.depth);
    const moves: Record<string, () => void> = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowRight: () => row.folder && (row.folder.open ? moveTo(at + 1) : activate(row)),
      ArrowLeft: () => (row.folder?.open ? activate(row) : moveTo(parent())),
      Enter: () => activate(row),
      " ": () => activate(row),
    };
    if (moves[event.key]) event.preventDefault();
    moves[event.key]?.();
  }

  return (
    <>
      <div
        ref={scroller}
        className="explorer"
        role="tree"
        aria-label="The thread's files"
        aria-activedescendant={id + at}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index] as TreeRow;
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree takes the keys.
              <div
                key={row.path}
                id={id + index}
                role="treeitem"
                aria-level={row.depth + 1}
                aria-expanded={row.folder?.open}
                aria-selected={index === found}
                data-cursor={index === at}
                title={row.path}
                style={{ top: start, height: ROW_HEIGHT, paddingLeft: 6 + 20 * row.depth }}
                onClick={() => activate(row)}
              >
                <ChevronRight className="explorer-chevron" />
                {row.folder ? row.folder.open ? <FolderOpen /> : <Folder /> : <FileIcon path={row.path} />}
                <bdi className="truncate">{row.name}</bdi>
                <span className="hint">
                  {row.folder && `${counted(row.folder.files, "file")} · `}
                  {sizeInWords(row.size)}
                </span>
              </div>
            );
          })}
        </div>
      </div>
      <p className="side-footer">
        {counted(files.length, "file")} · {sizeInWords(files.reduce((sum, { size }) => sum + size, 0))}
      </p>
    </>
  );
}
