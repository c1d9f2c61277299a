// Saves on their way to the store. That is asynchronous, and a tab may close at any time, so each first goes
// into a write-ahead log in localStorage, which the next page replays.
//
// A revision is a page's name and a count. So a save is safe to replay, however far the store had got.

import { Disconnected } from "../text/refusal.js";
import { randomName } from "./entries.js";
import { readSlot, slotNames, writeSlot } from "./slots.js";

/**
 * @typedef {object} Save
 * @property {import("./entries.js").GameSummary} summary
 * @property {import("./entries.js").Stored} body
 * @property {string | null} expected the revision that it grew from
 *
 * @typedef {object} Outcomes
 * @property {() => void} stored
 * @property {(save: Save, deleted: boolean) => void} overtaken the game was changed elsewhere, and is left so
 * @property {(error: unknown) => void} failed it is told once, while the save is tried again and again
 */

const PREFIX = "shashki.log.";
const RETRY_MILLIS = 2000;

/** @param {string | null} revision */
function parts(revision) {
  const [writer, count] = (revision ?? "").split(":");
  return { writer, count: Number(count) };
}

/** @param {Save} save */
const slotOf = ({ summary }) => `${PREFIX}${parts(summary.revision).writer} ${summary.key}`;

export class Log {
  /** The latest save of each game by each page, by slot. @type {Map<string, Save>} */
  #pending = new Map();
  /** @type {Set<string>} */
  #failing = new Set();
  #writer = randomName();
  #count = 0;
  #flushed = Promise.resolve();
  #timer = 0;
  #store;
  #outcomes;

  /** @param {import("./entries.js").Store} store @param {Outcomes} outcomes */
  constructor(store, outcomes) {
    this.#store = store;
    this.#outcomes = outcomes;
  }

  get saves() {
    return [...this.#pending.values()];
  }

  newRevision() {
    return `${this.#writer}:${(this.#count += 1)}`;
  }

  replay() {
    const saves = slotNames("localStorage", PREFIX).map((slot) => readSlot("localStorage", slot));
    for (const save of saves.filter((it) => it?.summary).sort((a, b) => a.summary.changed - b.summary.changed))
      this.#pending.set(slotOf(save), save);
    return this.flush();
  }

  /** @param {Save} save */
  add(save) {
    const slot = slotOf(save);
    const joined = { ...save, expected: (this.#pending.get(slot) ?? save).expected };
    this.#pending.set(slot, joined);
    writeSlot("localStorage", slot, joined);
    void this.flush();
  }

  /** @param {string} key */
  discard(key) {
    for (const save of this.saves) if (save.summary.key === key) this.#forget(save);
  }

  /** Tries each save once more, after the attempts that are under way. */
  flush() {
    this.#flushed = this.#flushed.then(async () => {
      // A game's later saves grew from its earlier ones, so one that got in first would look overtaken.
      const waiting = new Set();
      for (const save of this.#pending.values()) {
        if (waiting.has(save.summary.key)) continue;
        await this.#commit(save).catch((error) => {
          waiting.add(save.summary.key);
          this.#retry(save, error);
        });
      }
    });
    return this.#flushed;
  }

  /** @param {Save} save */
  async #commit(save) {
    const { summary, body, expected } = save;
    const own = parts(summary.revision);
    let found = await this.#store.write(summary, body, expected);
    const isOwn = () => parts(found).writer === own.writer;
    if (found !== expected && isOwn() && parts(found).count < own.count)
      found = await this.#store.write(summary, body, found);
    this.#failing.delete(slotOf(save));
    const latest = this.#pending.get(slotOf(save));
    if (found === expected || isOwn()) {
      if (latest === save) this.#forget(save);
      this.#outcomes.stored();
    } else if (latest) {
      this.#forget(latest);
      this.#outcomes.overtaken(latest, found === null);
    }
  }

  /** @param {Save} save @param {unknown} error */
  #retry(save, error) {
    // A lost connection has a banner of its own.
    if (!this.#failing.has(slotOf(save)) && !(error instanceof Disconnected)) {
      this.#failing.add(slotOf(save));
      this.#outcomes.failed(error);
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.flush(), RETRY_MILLIS);
  }

  /** The page that wrote a save may be open still, and have logged a later one. @param {Save} save */
  #forget(save) {
    const slot = slotOf(save);
    this.#pending.delete(slot);
    if (readSlot("localStorage", slot)?.summary?.revision === save.summary.revision)
      writeSlot("localStorage", slot, null);
  }
}
