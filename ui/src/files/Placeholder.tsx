// What the right panel shows in place of files or a preview.

import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Spinner } from "../controls/Spinner";
import type { ErrandError } from "../generated/protocol";
import "./Placeholder.css";

interface PlaceholderProps {
  icon: LucideIcon;
  heading: string;
  role?: "alert";
  children: ReactNode;
}

export function Placeholder({ icon: Icon, heading, role, children }: PlaceholderProps) {
  return (
    <div className="placeholder" role={role}>
      <Icon />
      <h3>{heading}</h3>
      {children}
    </div>
  );
}

export function Failed({ error, children }: { error: ErrandError; children?: ReactNode }) {
  return (
    <Placeholder icon={CircleAlert} heading="This cannot be shown" role="alert">
      <p>
        {error.cause} {error.next_step}
      </p>
      {children}
    </Placeholder>
  );
}

export function Loading({ children }: { children: ReactNode }) {
  return (
    <p className="placeholder-loading" role="status">
      <Spinner /> {children}
    </p>
  );
}
