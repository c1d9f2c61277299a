// Joins controls to actions. After any action the page is drawn again, and its error is shown.

import { byId, field } from "../views/dom.js";

export class Events {
  /** @param {import("../control/job.js").Listener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  /** @param {() => unknown} action */
  async run(action) {
    try {
      const work = action();
      this.listener.changed();
      await work;
    } catch (error) {
      this.listener.fail(error);
    }
    this.listener.changed();
  }

  /** @param {Record<string, () => unknown>} actions by the id of the button */
  clicks(actions) {
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", () => void this.run(action));
  }

  /** Listens for the buttons within a container. @param {string} id @param {(value: string, button: Element) => unknown} action */
  onPick(id, action) {
    byId(id).addEventListener("click", ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button) void this.run(() => action(button.value, button));
    });
  }

  /** @param {string} id @param {"input" | "change"} type @param {(value: string) => unknown} action */
  onValue(id, type, action) {
    byId(id).addEventListener(type, () => void this.run(() => action(field(id).value)));
  }

  /** @param {string} id @param {() => unknown} action */
  onSubmit(id, action) {
    byId(id).addEventListener("submit", (event) => {
      event.preventDefault();
      void this.run(action);
    });
  }
}
