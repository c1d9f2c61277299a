// Game review, as `shashki annotate` does it. The board stays free meanwhile.

import { mergeReview } from "../model/commands.js";
import { toTree } from "../model/tree.js";
import { word } from "../text/language.js";
import { Job } from "./job.js";

export class Review {
  /** The game under review. @type {import("../model/document.js").GameDocument | null} */
  document = null;
  /** The share that is done. */
  progress = 0;
  #job;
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
    this.#job = new Job(listener, () => (this.document = null));
  }

  get busy() {
    return this.document !== null;
  }

  /** Starts a review, or stops the one that is running. */
  toggle() {
    this.document = this.document ? null : this.#desk.document;
    // By its key the game is found again after a reload.
    if (this.document && !this.document.key) this.#desk.keep();
  }

  /** @param {boolean} online */
  sync(online) {
    if (this.document?.deleted) this.document = null;
    const { document } = this;
    const started = this.#job.want(
      online && document ? "review" : null,
      async (signal) => document && this.#run(document, signal),
    );
    if (started) this.progress = 0;
  }

  /** @param {import("../model/document.js").GameDocument} document @param {AbortSignal} signal */
  async #run(document, signal) {
    const sent = toTree(document.game);
    const watch = { signal, variant: sent.variant, onProgress: this.#job.reporter((share) => (this.progress = share)) };
    const { game, exercises } = await this.#backend.request(
      "review",
      `${word("bestPlayAfter")}\n${JSON.stringify(sent)}`,
      watch,
    );
    if (signal.aborted || document.deleted) return;
    this.document = null;
    document.exercises = exercises;
    document.change(mergeReview(sent.line.nodes, game.line.nodes));
    this.#desk.keep(document);
    if (document !== this.#desk.document) this.#listener.tell(word("reviewStored"));
  }
}
