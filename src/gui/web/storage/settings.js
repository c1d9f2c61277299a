// The preferences that all tabs share.

import { readSlot, writeSlot } from "./slots.js";

const SLOT = "shashki.settings.2";

export class Settings {
  language = navigator.language.slice(0, 2);
  analyse = true;
  lines = 3;
  side = "white";
  level = "3";
  clock = "";
  exerciseLevel = "2";
  /** Whether the static site's larger tables have been asked for. */
  moreTables = false;
  /** Whether the user has been told that the static site works offline. */
  toldOffline = false;

  constructor() {
    Object.assign(this, readSlot("localStorage", SLOT));
  }

  /** Stores only what changes, so that another tab's choices stand. @param {Partial<Settings>} change */
  set(change) {
    Object.assign(this, change);
    writeSlot("localStorage", SLOT, { ...readSlot("localStorage", SLOT), ...change });
  }
}
