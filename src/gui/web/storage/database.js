// A database of the browser's IndexedDB, whose entries have a short summary for lists and a body.

const STORES = ["summaries", "bodies"];

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
export const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Database {
  /** @type {Promise<IDBDatabase> | null} */
  #connection = null;
  #name;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /**
   * Does some work, all or nothing. Phones close the connection of a page in the background and do not
   * always say so, so work that fails is tried again on a new one.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(summaries: IDBObjectStore, bodies: IDBObjectStore) => T | Promise<T>} work
   * @returns {Promise<T>}
   */
  run(mode, work) {
    const attempt = async () => {
      const transaction = (await (this.#connection ??= this.#open())).transaction(STORES, mode);
      const done = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      const [summaries, bodies] = STORES.map((name) => transaction.objectStore(name));
      return (await Promise.all([(async () => work(summaries, bodies))(), done]))[0];
    };
    return attempt().catch(() => {
      this.#connection = null;
      return attempt();
    });
  }

  /** @returns {Promise<any[]>} */
  summaries() {
    return this.run("readonly", (summaries) => answerTo(summaries.getAll()));
  }

  /** @param {string} key @returns {Promise<[any, any]>} its summary and its body */
  entry(key) {
    return this.run("readonly", (summaries, bodies) =>
      Promise.all([answerTo(summaries.get(key)), answerTo(bodies.get(key))]),
    );
  }

  async #open() {
    const request = indexedDB.open(this.#name, 1);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    return answerTo(request);
  }
}
