// Importing a password manager's CSV export.

import { CircleCheck, FileUp } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { ErrandError, ImportReport } from "../generated/protocol";
import { changeAccounts } from "../state/actions";
import { useAttempt } from "../state/useAttempt";

const MAX_BYTES = 20 * 1024 * 1024;

const TOO_LARGE: ErrandError = {
  code: "limit",
  cause: "This file is larger than the limit of 20 MB.",
  next_step: "Choose the CSV export of Chrome, Firefox, Bitwarden or 1Password, or split the file.",
};

const UNREADABLE: ErrandError = {
  code: "invalid_input",
  cause: "The file could not be read.",
  next_step: "Check that it is still there, and choose it again.",
};

export function useImport() {
  // The file is read afresh for a retry, so its passwords are not held meanwhile.
  const [file, setFile] = useState<File>();
  const [report, setReport] = useState<ImportReport>();
  const { run, busy, error } = useAttempt();

  function start(chosen: File) {
    setFile(chosen);
    setReport(undefined);
    run(importFile(chosen), setReport);
  }

  return { file, report, busy, error, start };
}

type Importing = ReturnType<typeof useImport>;

async function importFile(file: File): Promise<ImportReport> {
  if (file.size > MAX_BYTES) throw TOO_LARGE;
  const dataUrl = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(UNREADABLE);
    reader.readAsDataURL(file);
  });
  return changeAccounts({ type: "import_logins", file: dataUrl.split(",")[1] ?? "" });
}

export function ImportButton({ busy, start }: Importing) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={FileUp} busy={busy} onClick={() => picker.current?.click()}>
        Import CSV
      </Button>
      <input
        ref={picker}
        className="file-picker"
        type="file"
        accept=".csv,.tsv,.txt,text/csv"
        aria-label="CSV file"
        tabIndex={-1}
        onChange={({ target }) => {
          const chosen = target.files?.[0];
          if (chosen) start(chosen);
          // Otherwise choosing the same file again would not count as a change.
          target.value = "";
        }}
      />
    </>
  );
}

export function ImportOutcome({ file, report, error, start }: Importing) {
  if (!file) return null;
  if (error) {
    return (
      <ErrorNote error={error}>
        {error.code === "keyring" && <Button onClick={() => start(file)}>Try again</Button>}
      </ErrorNote>
    );
  }
  if (!report) return null;
  const { added, updated, unchanged, remarks } = report;
  return (
    <div className="import-report" role="status">
      <CircleCheck />
      <div>
        <strong>
          {added} added, {updated} updated, {unchanged} unchanged.
        </strong>
        <p>
          Now delete <bdi>{file.name}</bdi>: it holds your passwords as plain text.
        </p>
        {remarks.length > 0 && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and WebKit gives it no Tab stop of its own.
          <p className="import-remarks" tabIndex={0}>
            {remarks.join("\n")}
          </p>
        )}
      </div>
    </div>
  );
}
