// Runs the WebAssembly module. The other end of each import and export is in the crate shashki-web.

/**
 * @typedef {{memory: WebAssembly.Memory, start(seed: number): void, input(length: number): number,
 *   execute(): void, supply(): number, answer(nameLength: number): void}} Exports
 */

const [GO_ON, STOP, PONDER_HIT] = [0, 1, 2];

/** @type {Exports} */
let engine;
/** @type {import("./instance.js").Flags | undefined} */
let flags;
let nextPoll = 0;
/** The result of the last export, or the message of a panic. */
let result = "";

/** @param {import("./instance.js").Reply} reply */
const reply = (reply) => postMessage(reply);

/** @param {number} at @param {number} length */
const textAt = (at, length) => new TextDecoder().decode(new Uint8Array(engine.memory.buffer, at >>> 0, length));

/** @param {string} text */
const bytesOf = (text) => new TextEncoder().encode(text);

/** @param {...Uint8Array} parts */
function putInput(...parts) {
  let at = engine.input(parts.reduce((sum, part) => sum + part.length, 0)) >>> 0;
  for (const part of parts) {
    new Uint8Array(engine.memory.buffer).set(part, at);
    at += part.length;
  }
}

/** @param {string} url */
function isRevoked(url) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    // Otherwise Firefox reads the answer as XML.
    request.responseType = "text";
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/** A content security policy, for one, can make every flag look raised. */
function flagsWork() {
  const url = URL.createObjectURL(new Blob(["1"]));
  const works = !isRevoked(url);
  URL.revokeObjectURL(url);
  return works;
}

/** JavaScript promise integration (JSPI) lets a search pause for the worker's messages. */
const { Suspending, promising } = /** @type {any} */ (WebAssembly);
const hears = Boolean(Suspending) || flagsWork();
/** A pause takes microseconds, and a request a millisecond or more. */
const POLL_MILLIS = Suspending ? 5 : 25;
const pauses = new MessageChannel();

const signal = () => (flags?.stop === null ? STOP : flags?.hit === null ? PONDER_HIT : GO_ON);

function isTimeToPoll() {
  const due = performance.now() >= nextPoll;
  if (due) nextPoll = performance.now() + POLL_MILLIS;
  return due;
}

function pollMessages() {
  if (!isTimeToPoll()) return signal();
  return new Promise((resume) => {
    pauses.port1.onmessage = () => resume(signal());
    pauses.port2.postMessage(null);
  });
}

function pollUrls() {
  if (flags && hears && isTimeToPoll()) {
    for (const name of /** @type {const} */ (["stop", "hit"]))
      if (flags[name] && isRevoked(flags[name])) flags[name] = null;
    // A slow request must not take the search's time too.
    nextPoll = performance.now() + POLL_MILLIS;
  }
  return signal();
}

const host = {
  poll: Suspending ? new Suspending(pollMessages) : pollUrls,
  now: () => performance.now(),
  write: (/** @type {number} */ at, /** @type {number} */ length) => reply({ line: textAt(at, length) }),
  give: (/** @type {number} */ at, /** @type {number} */ length) => (result = textAt(at, length)),
};

/** @param {import("./instance.js").Call} call @returns {Promise<import("./instance.js").Reply>} */
async function carryOut(call) {
  result = "";
  if ("module" in call) {
    engine = /** @type {Exports} */ ((await WebAssembly.instantiate(call.module, { host })).exports);
    engine.start(crypto.getRandomValues(new Uint32Array(1))[0]);
    return { value: hears };
  }
  if ("line" in call) {
    [flags, nextPoll] = [call.flags, performance.now() + POLL_MILLIS];
    putInput(bytesOf(call.line));
    await (promising ? promising(engine.execute) : engine.execute)();
    return { value: result };
  }
  if ("file" in call) {
    putInput(new Uint8Array(call.file));
    return engine.supply() ? { value: null } : { error: result, fatal: false };
  }
  const name = bytesOf(call.request);
  putInput(name, new Uint8Array(call.bytes));
  engine.answer(name.length);
  return { value: null };
}

onmessage = ({ data }) => {
  if (!("raise" in data)) carryOut(data).then(reply, (error) => reply({ error: result || String(error), fatal: true }));
  else if (flags) flags = { ...flags, [data.raise]: null };
};
