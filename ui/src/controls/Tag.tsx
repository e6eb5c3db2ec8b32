import type { ReactNode } from "react";
import "./Tag.css";

/** A word or two that mark the thing beside them. */
export function Tag({ tone, children }: { tone?: "accent" | "danger"; children: ReactNode }) {
  return (
    <span className="mark" data-tone={tone}>
      {children}
    </span>
  );
}
