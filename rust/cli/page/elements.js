// Small helpers for the document. Text is only ever set as text.

export const $ = (id) => document.getElementById(id);

export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setAttributes(target, attributes) {
  Object.entries(attributes).forEach(([name, value]) => target.setAttribute(name, value));
  return target;
}

export const shape = (tag, attributes) => setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

export function show(id, isShown) {
  $(id).toggleAttribute("hidden", !isShown);
}

// A screen reader would say the same text again.
export function say(id, text) {
  if ($(id).textContent !== (text ?? "")) $(id).textContent = text ?? "";
}

const filled = new Map();

// Makes the children anew only if their data has changed. One that has the same `data-id` as before keeps the focus.
export function fill(id, data, children) {
  const [parent, text] = [$(id), JSON.stringify(data)];
  if (filled.get(id) === text) return;
  filled.set(id, text);
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.id;
  parent.replaceChildren(...children(data));
  [...parent.querySelectorAll("[data-id]")].find((control) => control.dataset.id === focused)?.focus();
}
