import { type KeyboardEvent, type MouseEvent, useEffect, useId, useRef, useState } from "react";
import type { Dropdown } from "../generated/protocol";
import { focusField, PAGE_ID } from "../shell/focus";
import { afterKey, afterTyping } from "./listKeys";

/** Letters typed within this time of each other make one word. */
const TYPING_MS = 800;

interface DropdownListProps {
  dropdown: Dropdown;
  onChoose: (index: number) => void;
  onClose: () => void;
}

/** The list of a page's `select`, which the browser leaves out of the picture. */
export function DropdownList({ dropdown: { options, x, y, width }, onChoose, onClose }: DropdownListProps) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const typing = useRef({ text: "", at: 0 });
  const [active, setActive] = useState(() => options.findIndex((option) => option.selected));

  useEffect(() => list.current?.focus(), []);
  useEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: "nearest" });
  }, [active]);

  function close() {
    onClose();
    focusField(PAGE_ID);
  }

  function choose(index: number) {
    if (options[index]?.disabled !== false) return;
    onChoose(index);
    close();
  }

  function onMouseDown(event: MouseEvent) {
    // The list keeps the focus, as losing it closes the list.
    event.preventDefault();
    if (!list.current?.contains(event.target as Node)) close();
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, timeStamp } = event;
    event.preventDefault();
    event.stopPropagation();
    const typed = timeStamp - typing.current.at < TYPING_MS ? typing.current.text : "";
    if (key === "Escape" || event.code === "Tab") close();
    else if (key === "Enter" || (key === " " && !typed)) choose(active);
    else if (key.length > 1) setActive(afterKey(options, active, key) ?? active);
    else {
      typing.current = { text: typed + key, at: timeStamp };
      setActive(afterTyping(options, active, typed + key));
    }
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a press beside the list does what Escape does.
    <div className="page-dropdown" onMouseDown={onMouseDown}>
      <div style={{ flexBasis: `${y * 100}%` }} />
      <div className="page-dropdown-row">
        <div style={{ flexBasis: `${x * 100}%` }} />
        <div
          ref={list}
          role="listbox"
          aria-label="Options"
          aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
          tabIndex={0}
          style={{ minWidth: `${Math.min(width, 1) * 100}%` }}
          onKeyDown={onKeyDown}
          onBlur={onClose}
        >
          {options.map(({ label, selected, disabled }, index) => (
            <button
              // biome-ignore lint/suspicious/noArrayIndexKey: an option is known only by its place.
              key={index}
              id={`${id}-${index}`}
              type="button"
              role="option"
              className="truncate"
              tabIndex={-1}
              aria-selected={selected}
              aria-disabled={disabled}
              data-active={index === active}
              onMouseMove={() => disabled || setActive(index)}
              onClick={() => choose(index)}
            >
              {label}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}
