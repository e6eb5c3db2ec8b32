// Gives files to an input in a browser that cannot read Errand's disk. Rust uses this whole file as one function
// expression, and calls it on the input: to start, with each piece of a file, and with the list of files.

/**
 * @this {HTMLInputElement & { pieces?: Uint8Array<ArrayBuffer>[][] }}
 * @param {{ start?: true, file?: number, data?: string, files?: { name: string, type: string }[] }} step
 */
function carry(step) {
  const { start, file = 0, data, files } = step;
  if (start || !this.pieces) this.pieces = [];
  const { pieces } = this;
  if (data) pieces[file] = [...(pieces[file] ?? []), Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))];
  if (!files) return;
  const chosen = new DataTransfer();
  for (const [index, { name, type }] of files.entries()) {
    chosen.items.add(new File(pieces[index] ?? [], name, { type }));
  }
  this.pieces = [];
  this.files = chosen.files;
  this.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  this.dispatchEvent(new Event("change", { bubbles: true }));
}
