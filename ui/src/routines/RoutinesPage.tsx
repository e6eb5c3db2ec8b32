import { useSession } from "../state/stores";
import { BatchPage } from "./batches/BatchPage";
import { RoutineList } from "./RoutineList";
import { RoutinePage } from "./RoutinePage";

export function RoutinesPage() {
  const { routine, batch } = useSession((session) => session.routinesPlace);
  if (routine === undefined) return <RoutineList />;
  if (batch === undefined) return <RoutinePage key={routine} name={routine} />;
  return <BatchPage key={batch} name={routine} id={batch} />;
}
