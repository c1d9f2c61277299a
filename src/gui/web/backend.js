// The back end of `shashki gui`: its server. The static site has another file in this one's place.

import { Disconnected } from "./control/job.js";

const USUAL_ADDRESS = "http://127.0.0.1:6464";

/** @type {import("./control/engine.js").Backend} */
export const backend = {
  lost: "serverLost",
  usualAddress: location.origin === USUAL_ADDRESS ? "" : USUAL_ADDRESS,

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

  async request(name, body, signal) {
    const response = await fetch(name, { method: "POST", body, signal }).catch(() => {
      throw new Disconnected();
    });
    if (!response.ok) throw new Error(await response.text());
    return name === "pdn/write" ? response.text() : response.json();
  },
};
