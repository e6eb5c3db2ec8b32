import type { ReactNode } from "react";
import "./Group.css";

/** A headed part of a settings section. */
export function Group({ heading, hint, children }: { heading: string; hint: string; children: ReactNode }) {
  return (
    <section className="settings-group" aria-label={heading}>
      <div>
        <h4>{heading}</h4>
        <p className="hint">{hint}</p>
      </div>
      {children}
    </section>
  );
}

/** A row of an `items` list. The children are its buttons. */
export function Item({ name, detail, children }: { name: string; detail?: string; children: ReactNode }) {
  return (
    <li className="item">
      <div>
        <bdi>{name}</bdi>
        {detail && <p className="hint">{detail}</p>}
      </div>
      {children}
    </li>
  );
}
