// The entry for bundlers. They share no way to copy a package's other files, so the build turns each into a module.

import { FILES, WORKER } from "./embedded/index.js";
import { Session } from "./session.js";

/** @type {string | undefined} */
let workerUrl;

/** @type {import("./platform.js").Platform} */
const platform = {
  startWorker() {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
    return new Worker(workerUrl, { type: "module" });
  },
  async read(name) {
    const text = atob((await FILES[name]()).default);
    return Uint8Array.from(text, (letter) => letter.charCodeAt(0)).buffer;
  },
};

/** @type {typeof import("./types.js").startEngine} */
export const startEngine = (listeners) => Session.start(platform, listeners);
