import { Columns2, GripVertical, Plus, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "../controls/Button";
import { focusAtEnd, TextArea } from "../controls/TextArea";
import { StatusIcon } from "./Checklist";
import { blankItem, type Item, LONGEST_ITEM, MOST_ITEMS, moved, placeInGroup } from "./draft";
import "./plan.css";

const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export function PlanEditor({ items, onChange }: { items: Item[]; onChange: (items: Item[]) => void }) {
  const list = useRef<HTMLOListElement>(null);
  const [dragged, setDragged] = useState<number>();
  const begun = items.some(({ status }) => status !== "pending");

  // Moving an item's element ends a pointer capture, so the window is listened to.
  useEffect(() => {
    if (dragged === undefined) return;
    const listening = new AbortController();
    const { signal } = listening;
    const follow = ({ clientY }: PointerEvent) => {
      const others = [...(list.current?.children ?? [])].filter((_, index) => items[index]?.id !== dragged);
      const boxes = others.map((row) => row.getBoundingClientRect());
      onChange(moved(items, dragged, boxes.filter(({ top, height }) => top + height / 2 < clientY).length));
    };
    addEventListener("pointermove", follow, { signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setDragged(undefined), { signal });
    return () => listening.abort();
  }, [dragged, items, onChange]);

  function changeAndFocus(next: Item[], index: number) {
    flushSync(() => onChange(next));
    focusAtEnd(list.current?.children[index]?.querySelector("textarea") ?? null);
  }

  function add(index: number) {
    if (items.length < MOST_ITEMS) changeAndFocus(items.toSpliced(index, 0, blankItem(items)), index);
  }

  function remove(index: number) {
    changeAndFocus(items.length > 1 ? items.toSpliced(index, 1) : [blankItem(items)], Math.max(0, index - 1));
  }

  /** The arrows move an item from its handle, and with Alt from anywhere in it. */
  function onKeyDown(event: KeyboardEvent, { id }: Item, index: number) {
    const by = ARROWS[event.key];
    if (!by || !(event.altKey || (event.target as Element).matches(".plan-handle"))) return;
    event.preventDefault();
    onChange(moved(items, id, index + by));
  }

  return (
    <div className="plan-editor" data-dragging={dragged !== undefined}>
      <ol ref={list}>
        {items.map((item, index) => {
          const name = `item ${index + 1}`;
          const set = (part: Partial<Item>) => onChange(items.with(index, { ...item, ...part }));
          return (
            <li
              key={item.id}
              data-group={placeInGroup(items, index)}
              data-dragged={item.id === dragged}
              onKeyDown={(event) => onKeyDown(event, item, index)}
            >
              <button
                type="button"
                className="icon-button plan-handle"
                aria-label={`Move ${name}`}
                title="Drag, or press ↑ or ↓"
                onPointerDown={({ button }) => button === 0 && setDragged(item.id)}
              >
                <GripVertical />
              </button>
              {begun && <StatusIcon status={item.status} />}
              <TextArea
                aria-label={`Item ${index + 1}`}
                placeholder="What is to be done"
                maxLength={LONGEST_ITEM}
                value={item.content}
                onChange={({ target }) => set({ content: target.value.replace(/\s*\n\s*/g, " ") })}
                onEnter={() => add(index + 1)}
              />
              <IconButton
                label={`Run ${name} side by side with its neighbours`}
                icon={Columns2}
                aria-pressed={item.parallel}
                onClick={() => set({ parallel: !item.parallel })}
              />
              <IconButton label={`Remove ${name}`} icon={X} onClick={() => remove(index)} />
            </li>
          );
        })}
      </ol>
      <div className="plan-editor-foot">
        <Button tone="quiet" icon={Plus} disabled={items.length >= MOST_ITEMS} onClick={() => add(items.length)}>
          Add an item
        </Button>
        {items.some((_, index) => placeInGroup(items, index)) && (
          <p className="hint">Joined items can run side by side.</p>
        )}
      </div>
    </div>
  );
}
