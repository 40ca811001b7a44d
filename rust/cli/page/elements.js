// Small helpers for the document. Text is only ever set as text.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function show(id, isShown) {
  $(id).hidden = !isShown;
}

// A screen reader would say the same text again.
export function say(id, text) {
  if ($(id).textContent !== (text ?? "")) $(id).textContent = text ?? "";
}

const filled = new Map();

// Makes the children anew only if their data has changed, and then keeps the focus in its place.
export function fill(id, data, children) {
  const [parent, text] = [$(id), JSON.stringify(data)];
  if (filled.get(id) === text) return;
  filled.set(id, text);
  const controls = () => [...parent.querySelectorAll("button, select")];
  const focused = controls().indexOf(document.activeElement);
  parent.replaceChildren(...children(data));
  controls()[focused]?.focus();
}
