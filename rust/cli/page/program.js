// The line to the program: actions go out in order, and each new state comes back.

// In milliseconds. Typing and sliding are sent when they pause.
const PAUSE = 200;

let state, refusal, onChange, timer;
let [queue, inFlight, revision] = [Promise.resolve(), 0, 0];
const unsent = new Map();

function changed() {
  // Until then, a state would put back what has just been typed over.
  const isCurrent = inFlight === 0 && unsent.size === 0 && state?.revision >= revision;
  if (state) onChange(state, isCurrent, refusal);
}

export async function request(method, path, body) {
  const response = await fetch(path, { method, body });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// `send` gives the program's receipt. A refusal is shown beside the element `where`.
export function inTurn(send, where = "upload") {
  inFlight += 1;
  refusal = undefined;
  queue = queue
    .then(send)
    .then((receipt) => (revision = receipt.revision))
    .catch((error) => (refusal = { field: where, text: error.message }))
    .finally(() => {
      inFlight -= 1;
      changed();
    });
  changed();
  return queue;
}

export const post = (name, details) => request("POST", "action", JSON.stringify({ do: name, ...details }));

function flush() {
  const pairs = [...unsent];
  clearTimeout(timer);
  pairs.forEach(([key, value]) => inTurn(() => post("set", { key, value }), key));
  unsent.clear();
}

export function act(name, details, where) {
  flush();
  return inTurn(() => post(name, details), where);
}

export function set(key, value, atOnce) {
  unsent.set(key, value);
  clearTimeout(timer);
  if (atOnce) flush();
  else timer = setTimeout(flush, PAUSE);
  changed();
}

// The open line is also how the program knows that the page is there.
export function connect(render, showEnded) {
  let line;
  onChange = render;
  const open = () => {
    line = new EventSource("states");
    line.onerror = () => showEnded(true);
    line.onmessage = (event) => {
      state = JSON.parse(event.data);
      showEnded(false);
      changed();
    };
  };
  addEventListener("pagehide", () => ((line.onerror = null), line.close()));
  addEventListener("pageshow", (event) => event.persisted && open());
  open();
}
