import { Circle, CircleCheck, CircleDot } from "lucide-react";
import type { Todo, TodoStatus } from "../generated/protocol";
import { placeInGroup } from "./draft";
import "./plan.css";

const STATUSES = {
  pending: { Icon: Circle, name: "Pending" },
  in_progress: { Icon: CircleDot, name: "In progress" },
  completed: { Icon: CircleCheck, name: "Completed" },
};

export function Checklist({ plan }: { plan: Todo[] }) {
  return (
    <ol className="checklist">
      {plan.map(({ content, status }, index) => {
        const place = placeInGroup(plan, index);
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: an item is known only by its place.
          <li key={index} data-status={status} data-group={place}>
            <StatusIcon status={status} />
            <bdi>{content}</bdi>
            {place === "first" && <span className="side-by-side">Side by side</span>}
          </li>
        );
      })}
    </ol>
  );
}

export function StatusIcon({ status }: { status: TodoStatus }) {
  const { Icon, name } = STATUSES[status];
  return <Icon className="todo-status" data-status={status} role="img" aria-label={name} />;
}
