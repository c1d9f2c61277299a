// What the engine needs for the game on the board: its network and book, which the static site must download, and its
// endgame tables. No search is sent before its files are there, so none waits for the network or holds up another.

import { Job, delay } from "./job.js";

const RETRY_MILLIS = 2000;

export class Supply {
  /** Why the last download failed, while it is being tried again. @type {unknown} */
  failure = null;
  /** Null until the back end has answered. @type {import("./backend.js").TablesState | null} */
  tables = null;
  fetchingTables = false;
  /** Whether the page would load without a network. */
  worksOffline = false;
  /** @type {Set<string>} */
  #provided = new Set();
  /** Whether each game's book could be had. A match goes on without one that could not. @type {Map<string, boolean>} */
  #books = new Map();
  #wantsBook = false;
  #download;
  #survey;
  #desk;
  #backend;
  #listener;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./backend.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, backend, listener) {
    this.#desk = desk;
    this.#backend = backend;
    this.#listener = listener;
    this.#download = new Job(listener);
    this.#survey = new Job(listener);
  }

  get ready() {
    const { variant } = this.#desk.game.heading;
    return !this.#backend.provide || (this.#provided.has(variant) && (!this.#wantsBook || this.#books.has(variant)));
  }

  get hasBook() {
    return this.#books.get(this.#desk.game.heading.variant) ?? true;
  }

  /** @param {boolean} online @param {boolean} needed whether anything waits to search @param {boolean} wantsBook */
  sync(online, needed, wantsBook) {
    this.#wantsBook = wantsBook;
    const { variant } = this.#desk.game.heading;
    const download = (/** @type {AbortSignal} */ signal) => this.#provide(variant, signal);
    if (this.#download.want(needed && !this.ready ? `${variant} ${wantsBook}` : null, download)) this.failure = null;
    const survey = (/** @type {AbortSignal} */ signal) => this.#watchTables(variant, signal);
    if (this.#survey.want(online ? `${variant} ${this.fetchingTables}` : null, survey)) this.tables = null;
  }

  async fetchTables() {
    this.fetchingTables = true;
    try {
      await this.#backend.fetchTables?.();
    } finally {
      this.fetchingTables = false;
      this.#listener.changed();
    }
  }

  /** @param {string} variant @param {AbortSignal} signal */
  async #provide(variant, signal) {
    while (!signal.aborted) {
      try {
        await this.#backend.provide?.(variant);
        this.#provided.add(variant);
        if (this.#wantsBook)
          this.#books.set(
            variant,
            await Promise.resolve(this.#backend.provideBook?.(variant)).then(
              () => true,
              () => false,
            ),
          );
        return;
      } catch (error) {
        if (!signal.aborted) this.failure = error;
        this.#listener.changed();
        await delay(RETRY_MILLIS);
      }
    }
  }

  /** @param {string} variant @param {AbortSignal} signal */
  async #watchTables(variant, signal) {
    for (;;) {
      const tables = await this.#backend.tables(variant);
      signal.throwIfAborted();
      this.tables = tables;
      if (!tables.building) return;
      this.#listener.changed();
      await delay(RETRY_MILLIS);
    }
  }
}
