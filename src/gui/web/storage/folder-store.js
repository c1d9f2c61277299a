// Where the program keeps the library: as PDN files in a folder, through its server.

import { Game } from "../model/game.js";
import { fromTree, toTree } from "../model/tree.js";

/** A document that is absent or damaged leaves the game as its file has it. @param {string | null} text */
function parsed(text) {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}

/** @param {import("../control/backend.js").Backend["request"]} request @returns {import("./entries.js").Store} */
export function folderStore(request) {
  /** @param {string} action @param {object} heading @param {...string} lines */
  const ask = (action, heading, ...lines) => request(`games/${action}`, [JSON.stringify(heading), ...lines].join("\n"));
  return {
    list: () => ask("list", {}),
    async read(key) {
      const { revision, source, tree, document } = await ask("read", { key });
      return { revision, body: parsed(document) ?? { game: fromTree(tree), source } };
    },
    write: ({ key, revision, source }, body, expected) =>
      ask(
        "write",
        { key, revision, source, expected },
        JSON.stringify(toTree(new Game(body.game))),
        JSON.stringify(body),
      ),
    collection: (key) => ask("collection", { key }),
    add: (key, games) => ask("add", { key }, games.map((game) => game.pdn).join("")),
    remove: (key) => ask("remove", { key }),
  };
}
