// Copies an origin's local storage and IndexedDB out as JSON, or back in. Rust uses this whole file as one function
// expression, in an empty document of that origin.

/** @param {string} expected @param {StoredOrigin | null} restored */
async function moveStorage(expected, restored) {
  if (origin !== expected) throw new Error("the origin's storage cannot be reached");

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const answer = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
      // An open page holds the database, and will not let it be replaced.
      request.addEventListener("blocked", () => reject(new Error("a database is in use")));
    });
  /** @param {ArrayBufferLike} buffer @param {number} [from] @param {number} [length] */
  const toText = (buffer, from, length) =>
    btoa(Array.from(new Uint8Array(buffer, from, length), (byte) => String.fromCharCode(byte)).join(""));
  /** @param {string} text */
  const toBytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;

  /** Every value that JSON lacks, and every object, becomes `[kind, contents]`. @param {any} value @returns {Promise<any>} */
  async function pack(value) {
    if (value === undefined) return ["undefined"];
    if (typeof value === "bigint") return ["bigint", String(value)];
    if (typeof value === "number" && !Number.isFinite(value)) return ["number", String(value)];
    if (value === null || typeof value !== "object") return value;
    if (value instanceof Date) return ["date", value.getTime()];
    if (value instanceof ArrayBuffer) return ["bytes", toText(value)];
    if (ArrayBuffer.isView(value))
      return ["view", toText(value.buffer, value.byteOffset, value.byteLength), value.constructor.name];
    if (value instanceof Blob) return ["blob", toText(await value.arrayBuffer()), value.type];
    const kind = Array.isArray(value) ? "list" : value instanceof Map ? "map" : value instanceof Set ? "set" : "object";
    return [kind, await Promise.all((kind === "object" ? Object.entries(value) : [...value]).map(pack))];
  }

  /** @param {any} packed @returns {any} */
  function unpack(packed) {
    if (!Array.isArray(packed)) return packed;
    const [kind, contents, detail] = packed;
    /** @type {Record<string, () => unknown>} */
    const makers = {
      undefined: () => undefined,
      bigint: () => BigInt(contents),
      number: () => Number(contents),
      date: () => new Date(contents),
      bytes: () => toBytes(contents),
      view: () => new (Reflect.get(window, detail))(toBytes(contents)),
      blob: () => new Blob([toBytes(contents)], { type: detail }),
      list: () => contents.map(unpack),
      map: () => new Map(contents.map(unpack)),
      set: () => new Set(contents.map(unpack)),
      object: () => Object.fromEntries(contents.map(unpack)),
    };
    return makers[kind]();
  }

  /** @param {IDBDatabase} database @param {string} name @returns {Promise<StoredTable>} */
  async function readTable(database, name) {
    const table = database.transaction(name).objectStore(name);
    const indexes = [...table.indexNames].map((index) => {
      const { keyPath, unique, multiEntry } = table.index(index);
      return { name: index, keyPath, unique, multiEntry };
    });
    const [keys, values] = await Promise.all([answer(table.getAllKeys()), answer(table.getAll())]);
    const rows = await pack(keys.map((key, at) => [key, values[at]]));
    return { name, keyPath: table.keyPath, autoIncrement: table.autoIncrement, indexes, rows };
  }

  /** @param {IDBDatabase} database @param {StoredTable} stored */
  function writeTable(database, { name, keyPath, autoIncrement, indexes, rows }) {
    const table = database.createObjectStore(name, { keyPath, autoIncrement });
    for (const index of indexes) table.createIndex(index.name, index.keyPath, index);
    for (const [key, value] of unpack(rows)) table.put(value, keyPath === null ? key : undefined);
  }

  if (restored) {
    for (const [key, value] of restored.local) localStorage.setItem(key, value);
    for (const { name, version, tables } of restored.databases) {
      await answer(indexedDB.deleteDatabase(name));
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const table of tables) writeTable(opening.result, table);
      };
      (await answer(opening)).close();
    }
    return null;
  }
  const databases = [];
  for (const { name = "" } of await indexedDB.databases()) {
    const database = await answer(indexedDB.open(name));
    const tables = await Promise.all([...database.objectStoreNames].map((table) => readTable(database, table)));
    databases.push({ name, version: database.version, tables });
    database.close();
  }
  const local = Array.from({ length: localStorage.length }, (_, at) => localStorage.key(at) ?? "").sort();
  return JSON.stringify({ local: local.map((key) => [key, localStorage.getItem(key)]), databases });
}
