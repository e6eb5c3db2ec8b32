import { useEffect, useMemo, useReducer, useState } from "react";
import type { SheetPreview } from "../../generated/protocol";
import { execute } from "../../host/commands";
import type { ThreadFile } from "../../host/files";

/** As many as a preview brings with it. */
const PAGE = 100;
/** Pages further than this from the screen are forgotten. */
const KEPT_PAGES = 20;

export interface SheetSource {
  file: ThreadFile;
  index: number;
  sheet: SheetPreview;
}

/** Gives the rows from `first` to `last` as they arrive, and fetches those around them ahead of need. */
export function useRows({ file: { thread, path }, index, sheet }: SheetSource, first: number, last: number) {
  const store = useMemo(() => ({ pages: new Map([[0, sheet.first_rows]]), busy: false }), [sheet]);
  const [, redraw] = useReducer((count) => count + 1, 0);
  const [failure, setFailure] = useState<{ thrown: unknown }>();
  if (failure) throw failure.thrown;

  // One request at a time, for where the screen is by then, so dragging the scroll bar builds up no queue.
  useEffect(() => {
    const [top, bottom] = [Math.floor(first / PAGE), Math.floor(last / PAGE)];
    const isMissing = (page: number) => page >= 0 && page * PAGE < sheet.row_count && !store.pages.has(page);
    const page = [top, bottom, bottom + 1, top - 1].find(isMissing);
    if (page === undefined || store.busy) return;
    store.busy = true;
    execute({ type: "read_rows", thread, path, sheet: index, from: page * PAGE, count: PAGE }).then(
      (rows) => {
        for (const kept of store.pages.keys()) if (Math.abs(kept - page) > KEPT_PAGES) store.pages.delete(kept);
        store.pages.set(page, rows);
        store.busy = false;
        redraw();
      },
      (thrown) => setFailure({ thrown }),
    );
  });

  return (row: number) => store.pages.get(Math.floor(row / PAGE))?.[row % PAGE];
}
