// The button, its progress, and the last screen.

import { $, all, element, fill, say, show } from "./elements.js";
import { act } from "./program.js";
import { S } from "./words.js";

// What was shown last, and whether this page has waited for the zip that is being made.
let shown, isWaiting;

function make(product) {
  act("make", { product }, "make");
  isWaiting = true;
}

function showDone({ title, warning, can_retry, zip, was_sent, steps }) {
  say("done-title", title);
  $("done").classList.toggle("flawed", Boolean(warning));
  say("done-warning", warning);
  show("retry", can_retry);
  show("saved", zip);
  say("zip-status", was_sent ? S("It is among your browser's downloads.") : "");
  say("zip", was_sent ? S("Download @1 again", zip) : S("Download @1", zip));
  $("zip").className = was_sent ? "" : "button";
  $("zip").download = zip;
  fill("steps", steps, () => steps.map((text) => element("li", {}, text)));
}

export function showMaking({ making, games, luanti_folder, can_make, tab, place }, isCurrent) {
  const { step, progress, done } = making;
  const hadFocus = document.activeElement === document.body || $("side").contains(document.activeElement);
  for (const id of ["tabs", "install", "options", "finder", "map-pane", "picture-pane", "palette", "own-files"]) {
    $(id).inert = Boolean(step);
  }
  show("options", !done);
  show("make", !done);
  show("done", done);
  // The buttons stay where they are, so that Cancel never comes up under the one that was pressed.
  show("naming", !step);
  show("working", step);
  show("game-field", games.length > 0);
  show("create", games.length > 0);
  show("missing", games.length === 0 && !step);
  show("no-luanti", !luanti_folder);
  show("no-game", luanti_folder);
  if (!step) show("look", tab === "place" && place.needs_download);
  all("#ready button").forEach((button) => (button.disabled = !can_make || Boolean(step)));
  say("cancelled", making.was_cancelled ? S("Cancelled. Nothing was made.") : "");
  if (step) {
    const detail = progress.waiting ?? (progress.megabytes && `${progress.megabytes.toFixed(1)} MB`);
    say("step", `${step}…${detail ? ` ${detail}` : ""}`);
    if (progress.percent > 0) $("progress").value = progress.percent;
    else $("progress").removeAttribute("value");
  }
  if (done) showDone(done);
  const screen = ({ done, step }) => (done ? "done-title" : step ? "working" : "make");
  if (shown && hadFocus && screen(making) !== screen(shown)) $(screen(making)).focus();
  shown = making;

  if (isCurrent) {
    if (isWaiting && done?.zip && !done.was_sent) $("zip").click();
    isWaiting = Boolean(step);
  }
}

export function listen() {
  all("[data-product]").forEach((button) => (button.onclick = () => make(button.dataset.product)));
  $("retry").onclick = () => make(shown.done.product);
  $("make").onsubmit = (event) => (event.preventDefault(), make("world"));
  $("cancel").onclick = () => act("cancel");
  $("back").onclick = () => act("back");
  $("find-games").onclick = () => act("find_games");
}
