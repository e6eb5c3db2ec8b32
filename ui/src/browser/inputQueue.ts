import type { BrowserInput } from "../generated/protocol";

/** Sends inputs one at a time, in order. Moves and wheel turns that pile up behind a slow page are merged. */
export class InputQueue<Result> {
  private readonly send: (input: BrowserInput) => Promise<Result>;
  /** The newest input, for as long as it has not been sent. */
  private unsent?: { input: BrowserInput; result: Promise<Result> };
  private tail: Promise<unknown> = Promise.resolve();

  constructor(send: (input: BrowserInput) => Promise<Result>) {
    this.send = send;
  }

  /** Inputs that were merged share one result. A failure does not hold up those that follow. */
  push(input: BrowserInput): Promise<Result> {
    const both = this.unsent && merged(this.unsent.input, input);
    if (this.unsent && both) {
      this.unsent.input = both;
      return this.unsent.result;
    }
    const turn = {
      input,
      result: this.tail.then((): Promise<Result> => {
        if (this.unsent === turn) this.unsent = undefined;
        return this.send(turn.input);
      }),
    };
    this.unsent = turn;
    this.tail = turn.result.catch(() => undefined);
    return turn.result;
  }

  /** Resolves once everything pushed so far has been answered. */
  async drained(): Promise<void> {
    await this.tail;
  }
}

function merged(earlier: BrowserInput, later: BrowserInput): BrowserInput | undefined {
  if (earlier.type === "wheel" && later.type === "wheel") {
    return { ...later, delta_x: earlier.delta_x + later.delta_x, delta_y: earlier.delta_y + later.delta_y };
  }
  if (earlier.type !== "mouse" || later.type !== "mouse") return undefined;
  return earlier.action === "move" && later.action === "move" && earlier.buttons === later.buttons ? later : undefined;
}
