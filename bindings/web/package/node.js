// The entry for Node, whose threads are made to look like web workers.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { Session } from "./session.js";

const WORKER = `
  import("node:worker_threads").then(async ({ parentPort, workerData }) => {
    Object.assign(globalThis, { onmessage: null, postMessage: (reply) => parentPort.postMessage(reply) });
    await import(workerData);
    parentPort.on("message", (data) => onmessage({ data }));
  });`;

/** @type {import("./platform.js").Platform} */
const platform = {
  startWorker() {
    const thread = new Worker(WORKER, { eval: true, workerData: new URL("./worker.js", import.meta.url).href });
    /** @type {import("./platform.js").EngineWorker} */
    const worker = {
      onmessage: null,
      onerror: null,
      terminate: () => void thread.terminate(),
      postMessage(message) {
        if (!("raise" in message)) thread.ref();
        thread.postMessage(message);
      },
    };
    thread.on("error", (error) => worker.onerror?.(/** @type {any} */ (error)));
    thread.on("message", (data) => {
      // An idle engine does not keep a script from ending.
      if (!("line" in data)) thread.unref();
      worker.onmessage?.(new MessageEvent("message", { data }));
    });
    return worker;
  },
  read: async (name) => new Uint8Array(await readFile(new URL(name, import.meta.url))).buffer,
};

/** @type {typeof import("./types.js").startEngine} */
export const startEngine = (listeners) => Session.start(platform, listeners);
