import { Table } from "lucide-react";
import { Tabs } from "radix-ui";
import { useMemo, useState } from "react";
import { counted } from "../../controls/formats";
import type { SheetPreview } from "../../generated/protocol";
import type { ThreadFile } from "../../host/files";
import { extensionOf } from "../names";
import { Placeholder } from "../Placeholder";
import { Grid, MOST_ROWS } from "./Grid";
import "./TableView.css";

interface TableViewProps {
  file: ThreadFile;
  sheets: SheetPreview[];
  partial: boolean;
}

export function TableView({ file, sheets, partial }: TableViewProps) {
  const firstShown = sheets.findIndex(({ hidden }) => !hidden);
  const [index, setIndex] = useState(Math.max(0, firstShown));
  // Until the whole file is read, asking for more rows would only wait.
  const sheet = useMemo(() => {
    const known = sheets[index];
    return known && partial ? { ...known, row_count: known.first_rows.length } : known;
  }, [sheets, index, partial]);

  return (
    <Tabs.Root className="workbook" value={String(index)} onValueChange={(chosen) => setIndex(Number(chosen))}>
      <Tabs.Content key={index} value={String(index)} className="sheet" tabIndex={-1}>
        {sheet && sheet.title.length > 0 && (
          <hgroup className="sheet-title" dir="auto">
            <h3>{sheet.title[0]}</h3>
            <p>{sheet.title.slice(1).join("\n")}</p>
          </hgroup>
        )}
        {sheet?.columns.length ? (
          <Grid file={file} index={index} sheet={sheet} />
        ) : (
          <Placeholder icon={Table} heading="This sheet is empty">
            <p>{sheets.length > 1 ? "Choose another below." : "It will show here once it has cells."}</p>
          </Placeholder>
        )}
      </Tabs.Content>
      <div className="side-footer">
        {!/^[ct]sv$/.test(extensionOf(file.path)) && (
          <Tabs.List aria-label="Sheets">
            {sheets.map(({ name, hidden }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a sheet is known by its place.
              <Tabs.Trigger key={index} value={String(index)}>
                <bdi>{name}</bdi>
                {hidden && " (hidden)"}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        )}
        <p role="status">{partial ? "Reading the rest…" : sheet && extentOf(sheet)}</p>
      </div>
    </Tabs.Root>
  );
}

function extentOf({ row_count, columns, columns_left_out }: SheetPreview): string {
  const part = (shown: number, all: number, thing: string) =>
    (shown < all ? `First ${shown.toLocaleString("en")} of ` : "") + counted(all, thing);
  return `${part(MOST_ROWS, row_count, "row")} · ${part(columns.length, columns.length + columns_left_out, "column")}`;
}
