/** As much of a web worker as the engine uses. */
export type EngineWorker = Pick<Worker, "terminate"> & {
  postMessage(message: object): void;
  onmessage: ((event: MessageEvent) => void) | null;
  onerror: ((event: ErrorEvent) => void) | null;
};

/** What differs between plain hosting, a bundle and Node. */
export interface Platform {
  /** Runs worker.js. */
  startWorker(): EngineWorker;
  /** Gives a file of the package, such as `nets/russian.net`. With `afresh` no cache may answer. */
  read(name: string, afresh: boolean): Promise<ArrayBuffer>;
}
