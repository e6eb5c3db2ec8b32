// Moving through a dropdown's options from the keyboard. Disabled options are passed over.

import type { DropdownOption } from "../generated/protocol";

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 8,
  PageUp: -8,
  End: Infinity,
  Home: -Infinity,
};

/** Where `key` leads from the option `from`, or nothing if it is not a key that moves. */
export function afterKey(options: DropdownOption[], from: number, key: string): number | undefined {
  const step = STEPS[key];
  if (!step) return undefined;
  const usable = options.flatMap(({ disabled }, index) => (disabled ? [] : [index]));
  const ahead = step > 0 ? usable.filter((index) => index > from) : usable.filter((index) => index < from).reverse();
  return ahead[Math.min(Math.abs(step), ahead.length) - 1] ?? from;
}

/** The next option that starts with what was typed. One letter, repeated, goes round those that start with it. */
export function afterTyping(options: DropdownOption[], from: number, typed: string): number {
  const letters = [...typed.toLowerCase()];
  const cycling = new Set(letters).size === 1;
  const prefix = letters.slice(0, cycling ? 1 : undefined).join("");
  const matches = options.flatMap(({ label, disabled }, index) =>
    !disabled && label.trim().toLowerCase().startsWith(prefix) ? [index] : [],
  );
  return matches.find((index) => (cycling ? index > from : index >= from)) ?? matches[0] ?? from;
}
