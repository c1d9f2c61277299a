export type Variant = "russian" | "brazilian" | "poddavki" | "spantsiretti" | "bashni" | "laska" | "vigman";

export interface Listeners {
  /** Takes each line that the engine writes, without its line end. */
  onLine(line: string): void;
  /** Called once if the engine dies, or ends on `quit`. It takes no more lines then. */
  onClose?(error?: Error): void;
}

/** One engine in a worker of its own. It speaks UCI or Hub, as the `shashki` program does. */
export interface Engine {
  /** Sends one command. `stop`, `ponderhit` and `isready` are acted on during a search. */
  send(line: string): void;
  /** Ends the worker at once. */
  close(): void;
}

/** Starts an engine. A game's network is fetched with its first search or `ucinewgame`. */
export function startEngine(listeners: Listeners): Promise<Engine>;
