// The text protocol over a worker that is busy while it searches.
//
// Sharing memory with a worker takes headers that plain hosting lacks. So each search gets flags, which the
// page raises in two ways: by a message, for a search that can pause to read it, and by revoking an object
// URL, which any other tries with a synchronous request. Where both fail, the worker is replaced by one with
// the same settings. The command itself follows in its turn, for a search that holds its move back.

import { Instance } from "./instance.js";

/** @typedef {{line: string, flags?: import("./instance.js").Flags}} Command */

const SEARCHES = /^(go|bench)\b/;
const UNBOUNDED = /^go\b(\s*$|.*\b(infinite|ponder|analyze)\b)/;
const NEEDS_FILES = /^(go|bench|ucinewgame|new-game|init)\b|UseTables value true|use-tables value=true/i;
const USES_BOOK = /\bOwnBook\s+value\s+true|\bname=book\s+value=true/i;
/** These end a search that would never end by itself. */
const WAITS = /^(position|go|setoption|ucinewgame|bench|pos|set-param|new-game)\b/;
/** What a new worker must be told. The match names the thing that the command sets. */
const SETS = /^(setoption\s+name\s.*?(?=\svalue\b)|set-param\s+name=\S+|(position|pos|level|hub)\b)/;
const ERROR = /^(info string error|error)\b/;
/** @type {Record<string, string>} */
const AT_ONCE = { isready: "readyok", ping: "pong" };
/** How long a search may take to see a flag before its worker is replaced. */
const PATIENCE_MILLIS = 2000;

const newFlag = () => URL.createObjectURL(new Blob(["1"]));

/** @param {Command} command @param {"stop" | "hit"} name @returns {boolean} whether it was down */
function raise({ flags }, name) {
  if (!flags?.[name]) return false;
  URL.revokeObjectURL(flags[name]);
  flags[name] = null;
  return true;
}

export class Session {
  /** The first one is being carried out. @type {Command[]} */
  #queue = [];
  /** The command that the worker has now. @type {Command | null} */
  #running = null;
  /** @type {Map<string, string>} */
  #settings = new Map();
  #variant = "russian";
  #hub = false;
  #closed = false;
  /** Stands for a worker that is closed to be replaced. */
  #deaf = new Error("the search did not see its flag");
  #instance;
  #listeners;

  /** @param {Instance} instance @param {import("./types.js").Listeners} listeners */
  constructor(instance, listeners) {
    this.#instance = instance;
    this.#listeners = listeners;
  }

  /** @param {import("./platform.js").Platform} platform @param {import("./types.js").Listeners} listeners */
  static async start(platform, listeners) {
    return new Session(await Instance.start(platform, "engine"), listeners);
  }

  /** @param {string} text */
  send(text) {
    for (const line of text.split("\n")) if (line.trim() && !this.#closed) this.#take(line.trim());
  }

  close() {
    this.#closed = true;
    this.#instance.close();
    for (const command of this.#queue.splice(0)) this.#discard(command);
  }

  /** @param {string} line */
  #take(line) {
    const queue = this.#queue;
    this.#hub ||= line === "hub";
    if (line === "ponderhit" || line === "ponder-hit") this.#signal(queue, "hit");
    else if (line === "stop" || line === "quit") this.#signal(queue, "stop");
    else if (WAITS.test(line))
      this.#signal(
        queue.filter((command) => UNBOUNDED.test(command.line) && command.flags?.hit !== null),
        "stop",
      );
    if (Object.hasOwn(AT_ONCE, line) && queue.at(-1)?.flags?.stop && queue.at(-1)?.line.startsWith("go")) {
      // It waits for the commands before the search, but not for the search.
      if (queue.length === 1) return queueMicrotask(() => this.#listeners.onLine(AT_ONCE[line]));
      return void queue.splice(-1, 0, { line });
    }
    const flags = SEARCHES.test(line)
      ? { stop: newFlag(), hit: /\bponder\b/.test(line) ? newFlag() : undefined }
      : undefined;
    if (queue.push({ line, flags }) === 1) this.#work().catch((error) => this.#end(error));
  }

  /** @param {Command[]} commands @param {"stop" | "hit"} name */
  #signal(commands, name) {
    for (const command of commands) {
      if (!raise(command, name) || command !== this.#running) continue;
      this.#instance.raise(name);
      // After a ponder hit a search goes on, so only a stop shows whether it was heard.
      if (this.#instance.hears && name === "hit") continue;
      const replace = () => command === this.#running && this.#instance.close(this.#deaf);
      setTimeout(replace, this.#instance.hears ? PATIENCE_MILLIS : 0);
    }
  }

  async #work() {
    for (let command; (command = this.#queue[0]); this.#queue.shift()) {
      await this.#carryOut(command);
      if (command.line === "quit") return this.#end();
      this.#discard(command);
    }
  }

  /** @param {Command} command @returns {Promise<void>} */
  async #carryOut(command) {
    if (NEEDS_FILES.test(command.line) && !(await this.#load(command))) return;
    let [refused, best] = [false, ""];
    const onLine = (/** @type {string} */ line) => {
      refused ||= ERROR.test(line);
      best = (/ multipv (?!1 )/.test(line) ? null : /^info .* pv[ =]"?([^ "]+)/.exec(line)?.[1]) ?? best;
      this.#listeners.onLine(line);
    };
    try {
      this.#running = command;
      this.#variant = await this.#instance.call(command, onLine).finally(() => (this.#running = null));
    } catch (error) {
      if (error !== this.#deaf) throw error;
      const answered = best !== "" && command.flags?.stop === null;
      if (answered) this.#listeners.onLine(this.#hub ? `done move=${best}` : `bestmove ${best}`);
      await this.#replaceWorker();
      return answered ? undefined : this.#carryOut(command);
    }
    const subject = SETS.exec(command.line)?.[0].toLowerCase();
    if (!subject || (refused && subject.startsWith("set"))) return;
    this.#settings.delete(subject);
    this.#settings.set(subject, command.line);
  }

  /** A search whose files cannot be had gets an error and no move, as any refused one does. @param {Command} command */
  async #load({ line }) {
    if (this.#instance.outdated) await this.#replaceWorker();
    try {
      await this.#instance.load(this.#variant);
      if ([...this.#settings.values()].some((setting) => USES_BOOK.test(setting)))
        await this.#instance.loadBook(this.#variant);
      return true;
    } catch (error) {
      if (this.#instance.ended || !(error instanceof Error)) throw error;
      if (!SEARCHES.test(line)) return true;
      const lines = this.#hub
        ? [`error message="${error.message}"`, "done"]
        : [`info string error: ${error.message}`, "bestmove (none)"];
      for (const answer of lines) this.#listeners.onLine(answer);
      return false;
    }
  }

  async #replaceWorker() {
    this.#instance.close();
    this.#instance = await Instance.start(this.#instance.platform, "engine");
    if (this.#closed) this.#instance.close();
    for (const line of this.#settings.values()) await this.#instance.call({ line });
  }

  /** @param {Command} command */
  #discard(command) {
    raise(command, "stop");
    raise(command, "hit");
  }

  /** @param {Error} [error] */
  #end(error) {
    if (this.#closed) return;
    this.close();
    this.#listeners.onClose?.(error);
  }
}
