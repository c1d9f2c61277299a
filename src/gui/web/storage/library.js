// The user's games and collections.
//
// One game is one document: it keeps its key, a tab has one object for it, and that object follows what
// other tabs and programs do to the game. Only edits that cross on their way make a second game, and the
// user is told.

import { GameDocument } from "../model/document.js";
import { word } from "../text/language.js";
import { collectionEnding, collectionKey, gameKey, randomName, summarise } from "./entries.js";
import { Log } from "./log.js";

/** @typedef {import("./entries.js").Summary} Summary */

export class Library {
  /** The latest first. The array is replaced whenever it changes. @type {Summary[]} */
  entries = [];
  /** Where the files are, if the store has any. */
  folder = "";
  /** Those that this tab has opened, but for drafts that nothing else could lead to. @type {Set<GameDocument>} */
  #documents = new Set();
  #otherTabs = new BroadcastChannel("shashki.library");
  /** Counts the changes that this tab knows of, so that an answer from before one is known to be outdated. */
  #changes = 0;
  #log;
  #listener;

  /** @param {import("./entries.js").Store} store @param {import("../control/job.js").Listener} listener */
  constructor(store, listener) {
    this.store = store;
    this.#listener = listener;
    this.#log = new Log(store, {
      stored: () => this.#announce(),
      overtaken: (save, deleted) => this.#keepBoth(save, deleted),
      failed: listener.fail,
    });
    this.#otherTabs.onmessage = () => {
      this.#changes += 1;
      void this.refresh();
    };
  }

  async start() {
    await this.#log.replay();
    await this.refresh();
  }

  games() {
    return this.entries.filter((entry) => entry.kind === "game");
  }

  collections() {
    return this.entries.filter((entry) => entry.kind === "collection");
  }

  /** The user's own version of a game from a file. @param {string} source */
  copyOf(source) {
    return source ? this.games().find((game) => game.source === source) : undefined;
  }

  /** @param {string} key */
  async document(key) {
    const held = () => [...this.#documents].find((document) => document.key === key);
    const known = held();
    if (known) return known;
    const save = this.#log.saves.findLast(({ summary }) => summary.key === key);
    const { revision, body } = save ? { ...save.summary, body: save.body } : await this.store.read(key);
    return held() ?? this.#hold(Object.assign(new GameDocument(body), { key, revision }));
  }

  /**
   * The one document of a game from a file: the user's version, or else a draft of it as it came.
   * @param {string} source @param {() => Promise<import("../model/document.js").Stored>} load
   */
  async ofSource(source, load) {
    const copy = this.copyOf(source);
    if (copy) return this.document(copy.key);
    const held = () => [...this.#documents].find((document) => document.source === source);
    const body = held() ? null : await load();
    return held() ?? this.#hold(new GameDocument({ .../** @type {NonNullable<typeof body>} */ (body), source }));
  }

  /** @param {GameDocument} document */
  save(document) {
    const [expected, changed] = [document.revision, Date.now()];
    const [key, revision] = [document.key ?? gameKey(document.game, changed, randomName()), this.#log.newRevision()];
    this.#hold(Object.assign(document, { key, revision, deleted: false }));
    const summary = summarise(document, { key, revision, changed });
    this.#changes += 1;
    this.entries = [summary, ...this.entries.filter((entry) => entry.key !== key)];
    this.#log.add({ summary, body: document.stored(), expected });
  }

  /** The same games are one collection. @param {string} name @param {import("./entries.js").Listed[]} games */
  async addCollection(name, games) {
    const ending = collectionEnding(games);
    const key = this.collections().find((entry) => entry.key.endsWith(ending))?.key ?? collectionKey(name, ending);
    await this.store.add(key, games);
    this.#announce();
    await this.refresh();
    return key;
  }

  /** @param {string} key */
  async remove(key) {
    for (const document of this.#documents) if (document.key === key) this.#release(document);
    this.#log.discard(key);
    await this.#log.flush();
    await this.store.remove(key);
    this.#announce();
    await this.refresh();
  }

  /** Catches up with the store, unless that is out of reach. @returns {Promise<void>} */
  async refresh() {
    const changes = this.#changes;
    const listing = await this.store.list().catch(() => null);
    if (changes !== this.#changes) return this.refresh();
    const unsaved = new Map(this.#log.saves.map(({ summary }) => [summary.key, summary]));
    const stored = (listing?.entries ?? this.entries).filter((entry) => !unsaved.has(entry.key));
    const entries = [...unsaved.values(), ...stored].sort((a, b) => b.changed - a.changed);
    if (JSON.stringify(entries) !== JSON.stringify(this.entries)) this.entries = entries;
    this.folder = listing?.folder ?? this.folder;
    await Promise.all([...this.#documents].map((document) => this.#follow(document).catch(() => {})));
    this.#listener.changed();
  }

  /** @param {GameDocument} document */
  async #follow(document) {
    const { key, revision, source } = document;
    const entry = key ? this.games().find((game) => game.key === key) : this.copyOf(source);
    if (key && !entry) this.#release(document);
    if (!entry || entry.revision === revision) return;
    const found = await this.store.read(entry.key);
    if (document.revision === revision && found.revision !== revision && !document.deleted)
      document.become(found.body, entry.key, found.revision);
  }

  /** @param {GameDocument} document */
  #hold(document) {
    this.#documents.add(document);
    return document;
  }

  /** @param {GameDocument} document */
  #release(document) {
    this.#documents.delete(document);
    Object.assign(document, { key: null, revision: null, deleted: true });
  }

  #announce() {
    this.#changes += 1;
    this.#otherTabs.postMessage("changed");
  }

  /** @param {import("./log.js").Save} save @param {boolean} deleted */
  #keepBoth({ summary, body }, deleted) {
    const own = [...this.#documents].find(({ revision }) => revision === summary.revision);
    this.save(Object.assign(own ?? new GameDocument(body), { key: null, revision: null }));
    this.#listener.tell(word(deleted ? "keptAgain" : "bothKept"));
    void this.refresh();
  }
}
