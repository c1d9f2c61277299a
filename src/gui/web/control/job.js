// Work in the background that follows what the page shows.

/**
 * How the parts of the page report: that something is to be drawn again, an error, or a notice.
 * @typedef {{label: string, run: () => unknown}} Offer
 * @typedef {{changed(): void, fail(error: unknown): void, tell(text: string, offer?: Offer): void}} Listener
 */

export class Disconnected extends Error {
  constructor() {
    super("there is no connection to the engine");
  }
}

/** At most one task, which is given up as soon as another is wanted. */
export class Job {
  /** @type {string | null} */
  #key = null;
  #controller = new AbortController();
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /**
   * @param {string | null} key names the task that should be running or done; null for none
   * @param {(signal: AbortSignal) => Promise<unknown>} task
   * @returns {boolean} whether that is news
   */
  want(key, task) {
    if (key === this.#key) return false;
    this.#key = key;
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    if (key === null) return true;
    task(signal).then(
      () => this.#listener.changed(),
      // A lost connection has a banner of its own.
      (error) => signal.aborted || error instanceof Disconnected || this.#listener.fail(error),
    );
    return true;
  }
}

/** @param {number} millis @returns {Promise<void>} */
export const delay = (millis) => new Promise((done) => setTimeout(done, millis));
