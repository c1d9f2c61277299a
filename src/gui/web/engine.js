// The page's end of the UCI dialect.

import { complain } from "./dom.js";
import { word } from "./words.js";

/**
 * @typedef {"white" | "black"} Side
 * @typedef {{text: string, path: string[], victims: string[]}} Route
 * @typedef {{variant: string, files: number, ranks: number, towers: boolean, fen: string, side: Side,
 *   pieces: Record<string, string>, routes: Route[][], last: Route[],
 *   outcome: {winner: Side | null, points: number[], reason: string} | null,
 *   tables: {move: string, value: string}[] | null}} State
 * @typedef {{number: number, depth: number, speed: number, mate: boolean, score: number,
 *   expected: number, moves: string[]}} Info
 * @typedef {{options: Record<string, string>, position: string}} Setup
 */

const ERROR = "info string error: ";

export class Engine {
  #socket = new WebSocket(`ws://${location.host}/engine`);
  /** @type {Promise<unknown>} */
  #queue = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
  /** @type {(line: string) => void} */
  #listener = () => {};
  /** @type {Record<string, string>} */
  #options = {};
  /** Counts stops, so that a search can tell that it is no longer wanted. */
  #epoch = 0;

  constructor() {
    this.#socket.addEventListener("message", (event) => this.#listener(event.data));
    this.#socket.addEventListener("close", () => complain(word("disconnected")));
  }

  /**
   * Runs one exchange after those before it.
   * @param {() => string[]} commands
   * @param {string} lastWord the first word of the line that ends the exchange
   * @param {(line: string) => void} [onLine]
   * @returns {Promise<string[]>} the lines received, but for those of a search's progress
   */
  #exchange(commands, lastWord, onLine) {
    /** @returns {Promise<string[]>} */
    const run = () =>
      new Promise((resolve) => {
        /** @type {string[]} */
        const lines = [];
        this.#listener = (line) => {
          if (line.startsWith("info depth")) onLine?.(line);
          else lines.push(line);
          if (line.startsWith(lastWord)) resolve(lines);
        };
        const sent = commands();
        if (sent.length === 0) resolve(lines);
        for (const command of sent) this.#socket.send(command);
      });
    const done = this.#queue.then(run);
    this.#queue = done;
    return done;
  }

  /** @param {Setup} setup */
  #prepare({ options, position }) {
    const changed = Object.entries(options).filter(([name, value]) => this.#options[name] !== value);
    Object.assign(this.#options, options);
    return [...changed.map(([name, value]) => `setoption name ${name} value ${value}`), position.replace(/\s+/g, " ")];
  }

  /**
   * @param {Setup} setup
   * @returns {Promise<State>}
   */
  async state(setup) {
    const lines = await this.#exchange(() => [...this.#prepare(setup), "state", "isready"], "readyok");
    const state = lines.find((line) => line.startsWith("state "));
    const errors = lines.filter((line) => line.startsWith(ERROR));
    if (!state || errors.some((line) => line.includes("the board may not"))) {
      throw new Error((errors.at(-2) ?? errors[0] ?? "").slice(ERROR.length));
    }
    return JSON.parse(state.slice("state ".length));
  }

  /**
   * Stops any earlier search and starts this one.
   * @param {Setup} setup
   * @param {string} limits
   * @param {(info: Info) => void} [onInfo]
   * @returns {Promise<string | null>} the best move, or null if it was stopped or there is none
   */
  async search(setup, limits, onInfo) {
    this.stop();
    const epoch = this.#epoch;
    const wanted = () => epoch === this.#epoch;
    const commands = () => (wanted() ? [...this.#prepare(setup), `go ${limits}`] : []);
    const lines = await this.#exchange(commands, "bestmove", (line) => wanted() && onInfo?.(readInfo(line)));
    const move = lines.at(-1)?.split(" ")[1];
    return wanted() && move && move !== "(none)" ? move : null;
  }

  stop() {
    this.#epoch += 1;
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send("stop");
  }
}

/**
 * @param {string} line
 * @returns {Info}
 */
function readInfo(line) {
  const words = line.split(" ");
  /** @param {string} name */
  const after = (name, skip = 1) => Number(words[words.indexOf(name) + skip]);
  return {
    number: after("multipv"),
    depth: after("depth"),
    speed: after("nps"),
    mate: words.includes("mate"),
    score: after("score", 2),
    expected: (after("wdl") + after("wdl", 2) / 2) / 1000,
    moves: words.slice(words.indexOf("pv") + 1),
  };
}
