// A list of paths as the rows of a tree.

import type { FileInfo } from "../generated/protocol";

export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** For a folder, of all that is in it. */
  size: number;
  folder?: { open: boolean; files: number };
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Folders come before files, and what is in a closed one is left out. */
export function treeRows(files: FileInfo[], closed: ReadonlySet<string>, parent = "", depth = 0): TreeRow[] {
  const folders = new Map<string, FileInfo[]>();
  const leaves: TreeRow[] = [];
  for (const file of files) {
    const [name = "", deeper] = file.path.slice(parent.length).split("/", 2);
    if (deeper === undefined) leaves.push({ path: file.path, name, depth, size: file.size });
    else if (!folders.get(name)?.push(file)) folders.set(name, [file]);
  }
  const branches = [...folders]
    .sort(([a], [b]) => byName(a, b))
    .flatMap(([name, inside]) => {
      const path = parent + name;
      const folder = { open: !closed.has(path), files: inside.length };
      const row = { path, name, depth, size: inside.reduce((sum, { size }) => sum + size, 0), folder };
      return [row, ...(folder.open ? treeRows(inside, closed, `${path}/`, depth + 1) : [])];
    });
  return [...branches, ...leaves.sort((a, b) => byName(a.name, b.name))];
}
