// The back end of the static site: the engine in WebAssembly. It takes the place of the server's file.

import { answerBoard, startEngine } from "./engine/index.js";

/** @type {import("./control/engine.js").Backend} */
export const backend = {
  lost: "workerLost",
  usualAddress: "",

  async connect(onLine, onClose) {
    const engine = await startEngine({ onLine, onClose });
    return (line) => engine.send(line);
  },

  async request(name, body, signal) {
    const variant = /^(review|solve)/.test(name) ? JSON.parse(String(body)).variant : undefined;
    const answer = await answerBoard(name, body, { variant, signal });
    return name === "pdn/write" ? answer : JSON.parse(answer);
  },
};

/** Sets the site up to work offline. Without HTTPS there are no service workers, and it works online only. */
async function keepOffline() {
  await navigator.serviceWorker.register("offline.js");
  const { active } = await navigator.serviceWorker.ready;
  // An installed board keeps every game. Any other keeps those that were played, before the worker too.
  const keepAll = () => active?.postMessage("all");
  addEventListener("appinstalled", keepAll);
  if (matchMedia("(display-mode: standalone)").matches) keepAll();
  const observer = new PerformanceObserver((list) => active?.postMessage(list.getEntries().map((entry) => entry.name)));
  observer.observe({ type: "resource", buffered: true });
}

keepOffline().catch(() => {});
