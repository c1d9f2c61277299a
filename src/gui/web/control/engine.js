// The page's end of the UCI dialect, over a connection that mends itself.

import { engineScoreText, expectedOf } from "../model/comments.js";
import { Disconnected } from "../text/refusal.js";
import { delay } from "./job.js";

/**
 * @typedef {import("./backend.js").Backend} Backend
 * @typedef {import("../model/game.js").Side} Side
 * @typedef {import("../model/game.js").Setup & {game?: unknown}} Setup a change of `game` starts a new one
 * @typedef {{text: string, path: string[], victims: string[]}} Route
 * @typedef {{winner: Side | null, points: number[], code: string}} Outcome
 * @typedef {{variant: string, files: number, ranks: number, towers: boolean, fen: string, side: Side,
 *   pieces: Record<string, string>, routes: Route[][], last: Route[], outcome: Outcome | null,
 *   boards?: (Outcome | null)[], tables: {move: string, value: string}[] | null}} State
 * @typedef {"win" | "draw" | "loss" | "unclear"} Verdict for the side to move
 * @typedef {{number: number, depth: number, speed: number, score: import("../model/comments.js").Score,
 *   verdict: Verdict, moves: string[]}} Info the score is White's
 */

const ERROR = "info string error: ";
const RETRY_MILLIS = 1000;
/** In a thousand: from this chance on a result is the verdict, as it is for `shashki analyse`. */
const NEARLY_SURE = 900;
const RESULTS = /** @type {const} */ (["win", "draw", "loss"]);
export const FULL_STRENGTH = { MultiPV: "1", "Skill Level": "20", OwnBook: "false", UCI_ShowWDL: "true" };

export class Engine {
  /** Whether the last attempt to reach the engine failed. */
  lost = false;
  /** @type {((line: string) => void) | null} */
  #send = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {{onLine(line: string): void, onClose(): void} | null} */
  #exchange = null;
  /** @type {Record<string, string>} */
  #options = {};
  /** @type {unknown} */
  #game;

  /** @param {Backend} backend @param {() => void} changed */
  constructor(backend, changed) {
    void this.#stayConnected(backend, changed);
  }

  get online() {
    return this.#send !== null;
  }

  /** @param {Backend} backend @param {() => void} changed */
  async #stayConnected(backend, changed) {
    for (;;) {
      await new Promise((closed) => {
        const onLine = (/** @type {string} */ line) => this.#exchange?.onLine(line);
        backend
          .connect(onLine, () => closed(null))
          .then((send) => {
            [this.#send, this.lost] = [send, false];
            changed();
          }, closed);
      });
      [this.#send, this.lost, this.#options, this.#game] = [null, true, {}, undefined];
      this.#exchange?.onClose();
      changed();
      await delay(RETRY_MILLIS);
    }
  }

  /**
   * Runs one exchange after those before it.
   * @param {Setup} setup
   * @param {string[]} commands
   * @param {string} lastWord the first word of the line that ends the exchange
   * @param {AbortSignal} [signal]
   * @param {(line: string) => void} [onProgress]
   * @returns {Promise<string[]>} the lines received, but for those of a search's progress
   */
  #ask(setup, commands, lastWord, signal, onProgress) {
    const stop = () => this.#send?.("stop");
    /** @type {string[]} */
    const lines = [];
    const run = async () => {
      signal?.throwIfAborted();
      await new Promise((resolve, reject) => {
        if (!this.#send) throw new Disconnected();
        this.#exchange = {
          onLine(line) {
            if (!line.startsWith("info depth")) lines.push(line);
            else if (!signal?.aborted) onProgress?.(line);
            if (line.startsWith(lastWord)) resolve(null);
          },
          onClose: () => reject(new Disconnected()),
        };
        signal?.addEventListener("abort", stop);
        [...this.#prepare(setup), ...commands].forEach(this.#send);
      }).finally(() => signal?.removeEventListener("abort", stop));
      signal?.throwIfAborted();
      return lines;
    };
    const done = this.#queue.then(run);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Setup} setup */
  #prepare({ options, position, game }) {
    const changed = Object.entries(options).filter(([name, value]) => this.#options[name] !== value);
    const fresh = game === this.#game ? [] : ["ucinewgame"];
    Object.assign(this.#options, options);
    this.#game = game;
    const settings = changed.map(([name, value]) => `setoption name ${name} value ${value}`);
    return [...settings, ...fresh, position.replace(/[\s\p{Cc}]+/gu, " ")];
  }

  /** @param {Setup} setup @param {AbortSignal} [signal] @returns {Promise<State>} */
  async state(setup, signal) {
    const lines = await this.#ask(setup, ["state", "isready"], "readyok", signal);
    const state = lines.find((line) => line.startsWith("state "));
    if (!state) throw complaint(lines);
    return JSON.parse(state.slice("state ".length));
  }

  /**
   * @param {Setup} setup
   * @param {Side} side the side to move
   * @param {string} limits
   * @param {AbortSignal} [signal]
   * @param {(info: Info) => void} [onInfo]
   * @returns {Promise<string>} the best move
   */
  async search(setup, side, limits, signal, onInfo) {
    const lines = await this.#ask(setup, [`go ${limits}`], "bestmove", signal, (line) =>
      onInfo?.(readInfo(line, side)),
    );
    const move = lines[lines.length - 1].split(" ")[1];
    if (move === "(none)") throw complaint(lines);
    return move;
  }
}

/** The engine's own words, for what the page had no reason to expect. @param {string[]} lines */
const complaint = (lines) =>
  new Error((lines.find((line) => line.startsWith(ERROR)) ?? lines.join()).replace(ERROR, ""));

/** @param {string} line @param {Side} side @returns {Info} */
function readInfo(line, side) {
  const words = line.split(" ");
  /** @param {string} name */
  const after = (name, skip = 1) => Number(words[words.indexOf(name) + skip]);
  const value = (side === "white" ? 1 : -1) * after("score", 2);
  const chances = [1, 2, 3].map((skip) => after("wdl", skip));
  const own = expectedOf(chances);
  const text = engineScoreText(
    words.includes("mate") ? { mate: value } : { cp: value },
    / result (\w+)/.exec(line)?.[1],
  );
  return {
    number: after("multipv"),
    depth: after("depth"),
    speed: after("nps"),
    score: { text, expected: side === "white" ? own : 1 - own },
    verdict: RESULTS.find((_, at) => chances[at] >= NEARLY_SURE) ?? "unclear",
    moves: words.slice(words.indexOf("pv") + 1),
  };
}
