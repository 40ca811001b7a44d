// The brush in the user's hand. It is the browser's own, like the place of the pointer.

import { $, all, element, fill } from "./elements.js";
import { S } from "./words.js";

// As fractions of the map's longer side: for ground, and for a path or a river.
const WIDTHS = { small: [0.018, 0.006], medium: [0.06, 0.011], large: [0.14, 0.022] };
const TREASURE_WIDTH = 0.03;

const NAMES = {
  water: S("water"), grass: S("grass"), forest: S("forest"), mountain: S("mountain"), sand: S("sand"), snow: S("snow"),
  path: S("path"), river: S("river"), village: S("village"), treasure: S("treasure"), nothing: S("nothing"),
};

let colours = {};

export const colourOf = (kind) => colours[kind];

// Nothing until one is chosen.
export function brush() {
  const [kind, size] = ["brushes", "sizes"].map((id) => $(id).querySelector(":checked")?.value);
  if (!kind) return undefined;
  return { kind, width: kind === "treasure" ? TREASURE_WIDTH : WIDTHS[size][Number(kind === "path" || kind === "river")] };
}

export function choose(kind) {
  all("#brushes input").forEach((input) => (input.checked = input.value === kind));
}

export function showPalette(brushes) {
  colours = Object.fromEntries(brushes);
  fill("brushes", brushes, () =>
    brushes.map(([kind, colour]) => {
      const chip = element("i");
      chip.style.background = colour;
      return element("label", { id: `brush-${kind}` }, element("input", { type: "radio", name: "brush", value: kind }), chip, NAMES[kind]);
    }),
  );
}
