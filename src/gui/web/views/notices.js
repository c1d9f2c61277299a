// Messages that pass, in the place of the status so that they cover no control, and questions that wait for an answer.

import { word } from "../text/language.js";
import { byId, dialog } from "./dom.js";

const NOTICE_MILLIS = 9000;
let timer = 0;

/**
 * @param {string} text
 * @param {{error?: boolean, offer?: import("../control/job.js").Offer}} how
 */
export function notify(text, { error = false, offer } = {}) {
  const [notice, button] = [byId("notice"), byId("notice-offer")];
  byId("notice-text").textContent = text;
  notice.classList.toggle("error", error);
  [notice.hidden, button.hidden, button.textContent] = [false, !offer, offer?.label ?? ""];
  button.onclick = offer?.run ?? null;
  notice.onclick = dismiss;
  clearTimeout(timer);
  timer = setTimeout(dismiss, NOTICE_MILLIS);
}

export function dismiss() {
  byId("notice").hidden = true;
}

/** @param {string} question @param {import("../text/language.js").Word} yes @returns {Promise<boolean>} */
export function confirmed(question, yes) {
  const box = dialog("confirm-dialog");
  byId("confirm-text").textContent = question;
  byId("confirm-yes").textContent = word(yes);
  box.showModal();
  return new Promise((resolve) => {
    byId("confirm-yes").onclick = () => resolve(true);
    // A `close` event comes late, so one that finds the dialog open is from the question before.
    box.onclose = () => box.open || resolve(false);
  });
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { download: name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
