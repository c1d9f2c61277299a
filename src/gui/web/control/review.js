// Game review, as `shashki annotate` does it. The board stays free meanwhile.

import { mergeReview } from "../model/commands.js";
import { toTree } from "../model/tree.js";
import { language, word } from "../text/language.js";

export class Review {
  /** @type {AbortController | null} */
  #running = null;
  #desk;
  #backend;
  #listener;

  /**
   * @param {import("./desk.js").Desk} desk
   * @param {import("./engine.js").Backend} backend
   * @param {import("./job.js").Listener} listener
   */
  constructor(desk, backend, listener) {
    this.#desk = desk;
    this.#backend = backend;
    this.#listener = listener;
  }

  get busy() {
    return this.#running !== null;
  }

  /** Starts a review, or stops the one that is running. */
  async toggle() {
    if (this.#running) return this.#running.abort();
    const { document } = this.#desk;
    const sent = toTree(document.game);
    const { signal } = (this.#running = new AbortController());
    this.#listener.changed();
    try {
      const { game, exercises = [] } = await this.#backend.request(
        `review?${language()}`,
        JSON.stringify(sent),
        signal,
      );
      document.exercises = exercises;
      this.#desk.change(mergeReview(sent.line.nodes, game.line.nodes), { document });
      if (document !== this.#desk.document) this.#listener.tell(word("reviewStored"));
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#running = null;
    }
  }
}
