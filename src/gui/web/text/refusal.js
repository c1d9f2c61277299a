// Errors that are told to the user, as a code with arguments. They become words only when they are shown.

/**
 * @typedef {{code: string, arguments: (Message | string | number)[], text?: string}} Message
 *   the engine's come with their English `text`
 */

export class Refusal extends Error {
  /** @param {Message} told */
  constructor(told) {
    super(told.text ?? told.code);
    this.told = told;
  }
}

/** One of the page's own. @param {import("./language.js").Word} code @param {...(string | number)} values */
export const refusal = (code, ...values) => new Refusal({ code, arguments: values });

export class Disconnected extends Refusal {
  constructor() {
    super({ code: "disconnected", arguments: [] });
  }
}
