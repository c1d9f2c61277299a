// Work in the background that follows what the page shows.

import { Disconnected } from "../text/refusal.js";

/**
 * How the parts of the page report: that something is to be drawn again, an error, or a notice.
 * @typedef {{label: string, run: () => unknown}} Offer
 * @typedef {{changed(): void, fail(error: unknown): void, tell(text: string, offer?: Offer): void}} Listener
 */

/** At most one task, which is given up as soon as another is wanted. */
export class Job {
  /** @type {string | null} */
  #key = null;
  #controller = new AbortController();
  #listener;
  #onFailure;

  /** @param {Listener} listener @param {() => void} [onFailure] */
  constructor(listener, onFailure) {
    this.#listener = listener;
    this.#onFailure = onFailure;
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
      (error) => {
        // A lost connection has a banner of its own.
        if (signal.aborted || error instanceof Disconnected) return;
        this.#onFailure?.();
        this.#listener.fail(error);
        this.#listener.changed();
      },
    );
    return true;
  }

  /** Passes on the progress of the task that is starting, for as long as it is wanted. @param {(share: number) => void} take */
  reporter(take) {
    const { signal } = this.#controller;
    return (/** @type {number} */ share) => {
      if (signal.aborted) return;
      take(share);
      this.#listener.changed();
    };
  }
}

/** @param {number} millis @returns {Promise<void>} */
export const delay = (millis) => new Promise((done) => setTimeout(done, millis));
