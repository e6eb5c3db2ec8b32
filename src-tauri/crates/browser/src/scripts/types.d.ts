// The shapes that the scripts share with each other and with Rust.

/** A rectangle in the frame's CSS pixels. */
interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

interface Point {
  x: number;
  y: number;
}

/** A place to send input to, in a frame that is `width` wide. */
interface Spot {
  point: Point;
  bounds: Box;
  width: number;
}

/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
type Colour = [number, number, number, number];

/** One line of a view. */
interface Line {
  node: Node;
  element: Element;
  depth: number;
  /** Empty for plain text. */
  role: string;
  name: string;
  box: Box;
  /** What follows the ref: the value and the states. */
  detail?: string;
  wantsRef?: boolean;
  /** It is used by coordinates, so the view gives them. */
  placed?: boolean;
  isRow?: boolean;
  ticking?: boolean;
  cover?: Element;
}

/** What an element's ancestors decide about how it shows. */
interface Scope {
  /** What is left of the page after the ancestors' clipping. */
  clip: Box;
  /** The same for absolutely positioned elements, which escape unpositioned ancestors. */
  absoluteClip: Box;
  opacity: number;
  pointer: boolean;
  depth: number;
  /** The parent handles clicks for each of its children. */
  delegated: boolean;
  /** An ancestor handles clicks for the items of any list here. */
  served?: boolean;
  /** Text here is already the name of a control. */
  muted: boolean;
  inRow: boolean;
}

interface Binding {
  element: WeakRef<Element>;
  role: string;
  identity: string;
  record?: { container: WeakRef<Element>; keys: string[] };
}

/** What stands in the way of an action. */
interface Obstacle {
  kind: string;
  detail?: string;
}

/** What the page's own world has pending because of an action. */
interface Pending {
  requests: number;
  timers: number;
  repeats: number;
}

/** Text that is about to be typed into a field. */
type Typed = { field: Element; text: string } | null;

/** What an origin keeps in the browser, besides its cookies. */
interface StoredOrigin {
  local: [string, string][];
  databases: { name: string; version: number; tables: StoredTable[] }[];
}

interface StoredTable {
  name: string;
  keyPath: string | string[] | null;
  autoIncrement: boolean;
  indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
  rows: unknown;
}
