import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import type { RoutineInfo } from "../generated/protocol";
import { chooseFolder, showRoutineFolder } from "../host/files";
import { useSession } from "../state/stores";
import { useAttempt } from "../state/useAttempt";
import { Part } from "./parts";
import { askRoutines } from "./requests";

/** Where a routine's files go. */
export function Folder({ routine: { name, folder } }: { routine: RoutineInfo }) {
  const shown = useSession((session) => folder ?? session.view?.settings.output_folder);
  const { run, error } = useAttempt();
  const set = (folder: string | null) => run(askRoutines({ type: "set_folder", name, folder }));

  return (
    <Part heading="Files">
      <p>
        {shown ? (
          <>
            They go to <bdi>{shown}</bdi>
          </>
        ) : (
          "They stay with each run’s thread."
        )}
      </p>
      {error && <ErrorNote error={error} />}
      <div className="button-row">
        <Button
          aria-label={folder ? "Change the folder" : undefined}
          onClick={() => run(chooseFolder(), (chosen) => chosen && set(chosen))}
        >
          {folder ? "Change" : "Choose a folder"}
        </Button>
        {folder && (
          <>
            <Button tone="quiet" aria-label="Show the folder" onClick={() => run(showRoutineFolder(name))}>
              Show
            </Button>
            <Button tone="quiet" aria-label="Clear the folder" onClick={() => set(null)}>
              Clear
            </Button>
          </>
        )}
      </div>
    </Part>
  );
}
