// The files that wait in each thread's composer.

import type { ClipboardEvent } from "react";
import { create } from "zustand";
import type { Attachment, ErrandError, ThreadId } from "../generated/protocol";
import { chooseFiles, copiedFiles, measureFile } from "../host/files";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { toError } from "../state/errors";
import { nameOf, sizeInWords } from "./names";

/** The engine's limits. They are checked here too, so that a refusal comes as the file is added. */
const LARGEST = 200_000_000;
const MOST = 100;

/** A path on the disk, or what was pasted. */
type Source = string | File;

export interface Attached {
  id: number;
  name: string;
  size: number;
  source: Source;
}

interface Attachments {
  attached: Record<ThreadId, Attached[]>;
  /** Why some of the files last offered were left out. */
  refusal: { thread: ThreadId; error: ErrandError } | null;
}

export const useAttachments = create<Attachments>(() => ({ attached: {}, refusal: null }));

let lastId = 0;

export const attachedTo = (thread: ThreadId) => useAttachments.getState().attached[thread] ?? [];

function setAttached(thread: ThreadId, files: Attached[]) {
  useAttachments.setState(({ attached }) => ({ attached: { ...attached, [thread]: files }, refusal: null }));
}

export function detach(thread: ThreadId, files: Attached[]) {
  const others = attachedTo(thread).filter((file) => !files.includes(file));
  setAttached(thread, others);
}

/** Adds those that can be attached, and says why the first of the others cannot. */
export async function attach(thread: ThreadId, offered: Source[] | Promise<Source[]>) {
  const errors: ErrandError[] = [];
  const note = (thrown: unknown): never[] => {
    errors.push(toError(thrown));
    return [];
  };
  const sources = await Promise.resolve(offered).catch(note);
  const measured = (await Promise.all(sources.map((source) => measure(source).catch(note)))).flat();
  const known = attachedTo(thread);
  const files = [...known, ...measured.filter(({ source }) => !known.some((file) => file.source === source))];
  if (files.length > MOST) note(refusal(`A message can have ${MOST} attachments.`, "Send the rest with another."));
  setAttached(thread, files.slice(0, MOST));

  const [first, ...more] = errors;
  const others = more.length > 0 ? ` ${more.length} more could not be attached either.` : "";
  if (first) useAttachments.setState({ refusal: { thread, error: { ...first, cause: first.cause + others } } });
  focusField(COMPOSER_ID);
}

async function measure(source: Source): Promise<Attached> {
  const [name, size] =
    typeof source === "string" ? [nameOf(source), await measureFile(source)] : [source.name, source.size];
  if (size > LARGEST) {
    const cause = `${name} is ${sizeInWords(size)}, and the limit is ${sizeInWords(LARGEST)}.`;
    throw refusal(cause, "Attach a smaller file, or the part of it that matters.");
  }
  return { id: ++lastId, name, size, source };
}

const refusal = (cause: string, next_step: string): ErrandError => ({ code: "invalid_input", cause, next_step });

export const attachChosen = (thread: ThreadId) => attach(thread, chooseFiles());

export function attachPasted(thread: ThreadId, event: ClipboardEvent) {
  const files = pastedFiles(event.clipboardData);
  if (!files) return;
  event.preventDefault();
  attach(thread, files);
}

/** WebKitGTK gives a paste no files: it reports copied ones as an empty list of addresses, and a picture as nothing. */
function pastedFiles(pasted: DataTransfer): Source[] | Promise<Source[]> | undefined {
  const hasText = pasted.getData("text/plain") !== "";
  // Cells copied from a spreadsheet come with a picture of themselves.
  if (hasText && pasted.types.includes("text/html")) return undefined;
  if (pasted.files.length > 0) return [...pasted.files];
  if (pasted.types.includes("text/uri-list") && !pasted.getData("text/uri-list")) return copiedFiles();
  return hasText ? undefined : copiedPictures();
}

async function copiedPictures(): Promise<File[]> {
  const items = await navigator.clipboard.read().catch(() => []);
  const pictures = items.filter(({ types }) => types.includes("image/png"));
  return Promise.all(pictures.map(async (item) => new File([await item.getType("image/png")], "Pasted image.png")));
}

export async function toAttachment({ name, source }: Attached): Promise<Attachment> {
  if (typeof source === "string") return { type: "path", path: source };
  const address = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(refusal(`${name} can no longer be read.`, "Remove it and attach it again."));
    reader.readAsDataURL(source);
  });
  return { type: "bytes", name, base64: /,(.*)/s.exec(address)?.[1] ?? "" };
}
