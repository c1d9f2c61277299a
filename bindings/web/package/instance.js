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
const FILES = { russian: ["russian.net", "russian.tables"], vigman: ["russian.net", "russian.tables"] };
const WITH_BOOK = ["russian", "brazilian"];

/** Files that are supplied in the place of others. @type {Map<string, string>} */
export const substitutes = new Map();

/** @type {Map<string, Promise<any>>} */
const downloads = new Map();
/** The files that have failed, of which a cache may hold a bad copy. @type {Set<string>} */
const doubted = new Set();

export class DownloadError extends Error {
  /** @param {string} name @param {unknown} cause */
  constructor(name, cause) {
    const file = name.slice(name.lastIndexOf("/") + 1);
    super(`cannot download ${file}; check the connection`, { cause });
    this.file = file;
  }
}

/** Has a file fetched anew when it is next needed. @param {string} name @param {unknown} cause @returns {never} */
function reject(name, cause) {
  downloads.delete(name);
  doubted.add(name);
  throw new DownloadError(name, cause);
}

/**
 * Fetches a file once for all workers, or again if that failed.
 * @template T @param {Platform} platform @param {string} name @param {(bytes: ArrayBuffer) => T | Promise<T>} use
 * @returns {Promise<T>}
 */
function download(platform, name, use) {
  const result =
    downloads.get(name) ??
    platform
      .read(name, doubted.has(name))
      .then(use)
      .catch((cause) => reject(name, cause));
  downloads.set(name, result);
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

  /** Whether it has a file that another is to replace. */
  get outdated() {
    return [...substitutes.keys()].some((name) => this.#supplied.has(name));
  }

  /** @param {string} variant */
  load(variant) {
    return this.supply((FILES[variant] ?? [`${variant}.net`]).map((name) => substitutes.get(name) ?? name));
  }

  /** @param {string} variant */
  loadBook(variant) {
    return this.supply(WITH_BOOK.includes(variant) ? [`${variant}.book`] : []);
  }

  /** @param {string[]} wanted files of `nets/` */
  async supply(wanted) {
    const names = wanted.filter((name) => !this.#supplied.has(name));
    const files = await Promise.all(names.map((name) => download(this.platform, `nets/${name}`, (bytes) => bytes)));
    for (const [at, file] of files.entries()) {
      await this.call({ file }).catch((cause) =>
        this.ended ? Promise.reject(cause) : reject(`nets/${names[at]}`, cause),
      );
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
