// The back end of `shashki gui`: its server. The static site has another file in this one's place.

import { readReply } from "./control/backend.js";
import { folderStore } from "./storage/folder-store.js";
import { Disconnected } from "./text/refusal.js";

/** @returns {never} */
function disconnected() {
  throw new Disconnected();
}

/** @type {import("./control/backend.js").Backend["request"]} */
async function request(name, body, watch = {}) {
  const response = await fetch(name, { method: "POST", body, signal: watch.signal }).catch(disconnected);
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [begun, answer] = ["", undefined];
  for (let chunk; !(chunk = await reader.read().catch(disconnected)).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    for (const line of lines) answer = readReply(line, watch);
  }
  return answer === undefined ? disconnected() : answer;
}

/** @type {import("./control/backend.js").Backend} */
export const backend = {
  lost: "serverLost",
  store: folderStore(request),
  request,
  tables: (variant) => request(`tables?${variant}`, ""),

  connect: (onLine, onClose) =>
    new Promise((resolve, reject) => {
      const socket = new WebSocket(`ws://${location.host}/engine`);
      socket.onmessage = (event) => onLine(event.data);
      socket.onclose = reject;
      socket.onopen = () => {
        socket.onclose = onClose;
        resolve((line) => socket.send(line));
      };
    }),
};
