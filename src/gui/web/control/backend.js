// What the page needs of a back end: the server of `shashki gui`, or the engine in WebAssembly.

import { Refusal } from "../text/refusal.js";

/**
 * @typedef {{signal?: AbortSignal, onProgress?: (share: number) => void, variant?: string, book?: string}} Watch
 *   a request names the game that it searches, or whose book it reads
 * @typedef {{pieces: number, building: boolean, offer?: {pieces: number, megabytes: number}}} TablesState
 *
 * @typedef {object} Backend
 * @property {"serverLost" | "workerLost"} lost the words for a lost connection
 * @property {import("../storage/entries.js").Store} store
 * @property {(onLine: (line: string) => void, onClose: () => void) => Promise<(line: string) => void>} connect
 *   starts an engine, and gives the function that sends it a line
 * @property {(name: string, body: Blob | string, watch?: Watch) => Promise<any>} request
 * @property {(variant: string) => Promise<unknown>} [provide] downloads what a search of that game needs
 * @property {(variant: string) => Promise<unknown>} [provideBook]
 * @property {(variant: string) => Promise<TablesState>} tables
 * @property {() => Promise<unknown>} [fetchTables] downloads the tables that are on offer
 * @property {Promise<unknown>} [offline] is fulfilled once the page works without a network
 */

/** Takes a line of the reply to a request. The last one has the answer. @param {string} line @param {Watch} watch */
export function readReply(line, { onProgress }) {
  const { progress, error, answer } = JSON.parse(line);
  if (error) throw new Refusal(error);
  if (progress) onProgress?.(progress[0] / progress[1]);
  return answer;
}
