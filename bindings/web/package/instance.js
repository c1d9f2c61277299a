// One worker with the WebAssembly module in it, and the files that its games need.

/**
 * @typedef {object} Flags object URLs that are revoked to signal a search; null if that has happened
 * @property {string | null} stop
 * @property {string | null} [hit] absent unless the search ponders
 *
 * @typedef {{module: WebAssembly.Module} | {file: ArrayBuffer} | {line: string, flags?: Flags}
 *   | {request: string, bytes: ArrayBuffer}} Call
 * @typedef {import("./platform.js").Platform} Platform
 * @typedef {{line: string} | {value: any} | {error: string, fatal: boolean}} Reply
 */

/** Any other game needs only the network of its name. @type {Record<string, string[]>} */
const FILES = { russian: ["russian.net", "russian.book", "russian.tables"], vigman: ["russian.net", "russian.tables"] };

/** @type {Map<string, Promise<any>>} */
const downloads = new Map();

/**
 * Fetches a file once for all workers, or again if that failed.
 * @template T @param {Platform} platform @param {string} name @param {(bytes: ArrayBuffer) => T | Promise<T>} use
 * @returns {Promise<T>}
 */
function download(platform, name, use) {
  const fail = (/** @type {unknown} */ cause) => {
    throw new Error(`cannot download ${name.split("/").at(-1)}; check the connection`, { cause });
  };
  const result = downloads.get(name) ?? platform.read(name).then(use, fail);
  downloads.set(name, result);
  result.catch(() => downloads.delete(name));
  return result;
}

export class Instance {
  /** Whether a search in this worker can see its flags. */
  hears = false;
  /** Why the worker has ended, once it has. @type {Error | null} */
  ended = null;
  #worker;
  /** @type {Set<string>} */
  #supplied = new Set();
  /** @type {(error: Error) => void} */
  #reject = () => {};

  /** @param {Platform} platform */
  constructor(platform) {
    this.platform = platform;
    this.#worker = platform.startWorker();
  }

  /** @param {Platform} platform @param {"engine" | "board"} name */
  static async start(platform, name) {
    const instance = new Instance(platform);
    instance.#worker.onerror = (event) =>
      instance.close(new Error(event.message || "the engine's worker did not start"));
    try {
      const module = await download(platform, `${name}.wasm`, (bytes) => WebAssembly.compile(bytes));
      instance.hears = await instance.call({ module });
      return instance;
    } catch (error) {
      instance.close();
      throw error;
    }
  }

  /** One call at a time. @param {Call} call @param {(line: string) => void} [onLine] @returns {Promise<any>} */
  call(call, onLine) {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.#reject = reject;
      this.#worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        if ("line" in data) onLine?.(data.line);
        else if ("value" in data) resolve(data.value);
        else if (data.fatal) this.close(new Error(data.error));
        else reject(new Error(data.error));
      };
      this.#worker.postMessage(call);
    });
  }

  /** Tells a search that can read messages that its flag is up. @param {keyof Flags} name */
  raise(name) {
    this.#worker.postMessage({ raise: name });
  }

  /** @param {string} variant */
  async load(variant) {
    const names = (FILES[variant] ?? [`${variant}.net`]).filter((name) => !this.#supplied.has(name));
    const files = await Promise.all(names.map((name) => download(this.platform, `nets/${name}`, (bytes) => bytes)));
    for (const [at, file] of files.entries()) {
      await this.call({ file });
      this.#supplied.add(names[at]);
    }
  }

  close(reason = new Error("the engine was closed")) {
    this.ended ??= reason;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#reject(this.ended);
  }
}
