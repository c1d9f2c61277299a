// The browser's IndexedDB, as entries that have a short summary for lists and a body.

const [SUMMARIES, BODIES] = ["summaries", "bodies"];

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | null} */
let opened = null;

/** Phones close the database of a page in the background, so it is opened again when needed. */
function database() {
  opened ??= (async () => {
    const request = indexedDB.open("shashki", 1);
    request.onupgradeneeded = () => [SUMMARIES, BODIES].forEach((name) => request.result.createObjectStore(name));
    const connection = await answerTo(request);
    connection.onclose = () => (opened = null);
    return connection;
  })();
  return opened;
}

/** @returns {Promise<any[]>} */
export const readSummaries = async () =>
  answerTo((await database()).transaction(SUMMARIES).objectStore(SUMMARIES).getAll());

/** @param {string} key @returns {Promise<any>} */
export const readBody = async (key) => answerTo((await database()).transaction(BODIES).objectStore(BODIES).get(key));

/**
 * Removes some entries and adds another, all or nothing.
 * @param {string[]} removed
 * @param {{summary: {key: string}, body: unknown}} [added]
 * @returns {Promise<unknown>}
 */
export async function replace(removed, added) {
  const transaction = (await database()).transaction([SUMMARIES, BODIES], "readwrite");
  for (const name of [SUMMARIES, BODIES]) {
    const store = transaction.objectStore(name);
    for (const key of removed) store.delete(key);
    if (added) store.put(name === BODIES ? added.body : added.summary, added.summary.key);
  }
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
