// Runs in the page's own world before the page does. It tells the isolated world the two things that cannot be
// seen from there: which elements listen for clicks, and which timers and requests an action set off.
// It adds no global, and answers only to an event whose name the page does not know.

/** @param {string} channel */
function installHook(channel) {
  const { apply } = Reflect;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  // Old libraries replace built-ins, so those used later are taken now.
  const { CustomEvent, queueMicrotask } = window;
  const { getElementsByTagName } = Document.prototype;
  const { then } = Promise.prototype;
  const LONGEST_TIMER = 1000;
  const LONGEST_LOADING_TIMER = 300;
  // Past this many links, a chain of timers is a loop rather than a debounce.
  const LONGEST_CHAIN = 4;

  /** @typedef {{ action: number, links: number }} Cause */
  let action = 0;
  /** @type {Cause | null} Set while a callback runs. Work with no known cause counts as the action's. */
  let running = null;
  /** @type {Map<unknown, keyof Pending>} */
  const pending = new Map();
  /** @type {WeakMap<object, Cause>} */
  const causes = new WeakMap();
  /** @type {WeakMap<object, string>} */
  const listeners = new WeakMap();

  /** @returns {Cause} */
  const nextCause = () => (running ? { action: running.action, links: running.links + 1 } : { action, links: 1 });

  /**
   * The cause lasts through the promise jobs that follow, where the rest of an async function runs.
   * @param {Cause} cause
   */
  function enter(cause) {
    running = cause;
    let hops = 12;
    const leave = () => {
      if (running !== cause) return;
      if (hops-- > 0) queueMicrotask(leave);
      else running = null;
    };
    queueMicrotask(leave);
  }

  /** @param {unknown} key @param {Cause} cause @param {keyof Pending} kind */
  function track(key, cause, kind) {
    if (cause.action === action) pending.set(key, cause.links > LONGEST_CHAIN ? "repeats" : kind);
  }

  /** @param {any} owner @param {string} name @param {(native: any, self: any, args: any[]) => any} replacement */
  function wrap(owner, name, replacement) {
    owner[name] = new Proxy(owner[name], { apply: replacement });
  }

  /** @param {string} start @param {string} cancel @param {string} prefix @param {boolean} repeating */
  function followTimers(start, cancel, prefix, repeating) {
    wrap(window, start, (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== "function") return apply(native, self, args);
      const cause = nextCause();
      if (repeating) cause.links += LONGEST_CHAIN;
      /** @this {unknown} @param {unknown[]} values */
      args[0] = function (...values) {
        if (!repeating) pending.delete(key);
        enter(cause);
        return apply(callback, this, values);
      };
      const id = apply(native, self, args);
      const key = prefix + id;
      if (!(args[1] > (action ? LONGEST_TIMER : LONGEST_LOADING_TIMER))) track(key, cause, "timers");
      return id;
    });
    wrap(window, cancel, (native, self, args) => {
      pending.delete(prefix + args[0]);
      return apply(native, self, args);
    });
  }

  /** @param {Promise<any>} promise @param {Cause} cause */
  function followPromise(promise, cause) {
    track(promise, cause, "requests");
    const finish = () => {
      pending.delete(promise);
      enter(cause);
    };
    /** @param {unknown} value */
    const fulfil = (value) => {
      if (value && typeof value === "object") causes.set(value, cause);
      finish();
      return value;
    };
    /** @param {unknown} reason */
    const reject = (reason) => {
      finish();
      throw reason;
    };
    return apply(then, promise, [fulfil, reject]);
  }

  followTimers("setTimeout", "clearTimeout", "timer", false);
  followTimers("setInterval", "clearInterval", "timer", true);
  followTimers("requestAnimationFrame", "cancelAnimationFrame", "frame", false);
  wrap(window, "fetch", (native, self, args) => followPromise(apply(native, self, args), nextCause()));
  for (const reader of ["json", "text", "blob", "arrayBuffer"]) {
    wrap(Response.prototype, reader, (native, self, args) =>
      followPromise(apply(native, self, args), causes.get(self) ?? nextCause()),
    );
  }
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const cause = nextCause();
    for (const type of ["readystatechange", "load"]) {
      apply(addEventListener, self, [type, () => enter(cause), true]);
    }
    const result = apply(native, self, args);
    if (self.readyState !== 4) track(self, cause, "requests");
    apply(addEventListener, self, ["loadend", () => pending.delete(self), { once: true }]);
    return result;
  });

  const PRESSES = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
  const DROPS = ["drop", "dragover"];
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => {
    const result = apply(native, self, args);
    if (self && PRESSES.includes(args[0])) listeners.set(self, "press");
    else if (self && DROPS.includes(args[0]) && !listeners.has(self)) listeners.set(self, "drop");
    return result;
  });

  /** @param {any} element */
  function listensFor(element) {
    if (element.onclick || element.onmousedown || element.onpointerdown) return "press";
    if (element.onmouseup || element.onpointerup || element.ondblclick || element.oncontextmenu) return "press";
    return listeners.get(element) ?? (element.ondrop ? "drop" : "");
  }

  /** @param {any} event */
  function answer(event) {
    let detail = "";
    if (event.detail === "begin") {
      action += 1;
      pending.clear();
    } else if (event.detail === "pending") {
      const counts = { requests: 0, timers: 0, repeats: 0 };
      pending.forEach((kind) => {
        counts[kind] += 1;
      });
      detail = `${counts.requests},${counts.timers},${counts.repeats}`;
    } else if (event.detail === "survey") {
      const all = apply(getElementsByTagName, document, ["*"]);
      for (let index = 0; index < all.length; index++) {
        const kind = listensFor(all[index]);
        if (kind) detail += `${index}${kind}`;
      }
    } else {
      detail = listensFor(event.composedPath()[0]);
    }
    if (detail) apply(dispatchEvent, window, [new CustomEvent(`${channel}-reply`, { detail })]);
  }

  apply(addEventListener, window, [channel, answer, true]);
  // From the window, an event inside a closed root shows only its host.
  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    const root = apply(native, self, args);
    if (root.mode === "closed") apply(addEventListener, root, [channel, answer, true]);
    return root;
  });
}
