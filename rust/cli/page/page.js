// Shows the program's state, and tells it what is pressed. Nothing is decided here.

import { $, element, fill, say, show } from "./elements.js";
import * as files from "./files.js";
import * as land from "./land.js";
import { showSquare } from "./map.js";
import { act, connect, request, set } from "./program.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en");

// The last that was shown, and whether this page has asked for the zip that is being made.
let shown, wantsZip;

function showProblems(problems) {
  for (const line of all(".problem[id$='-problem']:not(#install-problem)")) {
    const key = line.id.replace(/-problem$/, "");
    const problem = problems.find((own) => own?.text && own.field === key);
    if (problem && line.textContent !== problem.text) {
      line.closest("details")?.setAttribute("open", "");
      setTimeout(() => line.scrollIntoView({ block: "nearest" }));
    }
    say(line.id, problem?.text);
    if ($(key)?.matches("input, select")) $(key).ariaInvalid = Boolean(problem);
  }
}

function showFields({ fields, name, game, games, place, land }, isCurrent) {
  const read = { ...place.usual, ...land.shown?.read };
  fill("game", games, () => games.map(({ id, title }) => element("option", { value: id }, title)));
  const rules = all("#rules option").find((option) => option.value === read.rules);
  $("rules").options[0].text = rules && !fields.rules ? `Automatic: ${rules.text}` : "Automatic";
  for (const input of isCurrent ? all("[data-key]") : []) {
    const [typed, usual] = [{ ...fields, name, game }[input.dataset.key], read[input.dataset.key]];
    if (input.type === "checkbox") input.checked = String(typed ?? usual) === (input.dataset.on ?? "true");
    else if (input.type === "range") input.value = typed ?? usual ?? input.value;
    else if (input !== document.activeElement) input.value = typed ?? "";
    if (input.inputMode) input.placeholder = usual ?? "";
  }
}

function showExtent(extent) {
  show("extent", extent);
  fill("extent", extent, () => {
    if (!extent) return [];
    const { width, length, minutes } = extent;
    const walk = minutes < 1 ? "Under a minute" : minutes === 1 ? "About a minute" : `About ${number(minutes)} minutes`;
    return [element("strong", {}, `${number(width)} × ${number(length)} nodes`), `${walk} to walk across`];
  });
}

function swatch({ colour, meaning, chosen }, meanings) {
  const select = element("select", { className: chosen ? "changed" : "", ariaLabel: `The colour ${colour.join(", ")}` });
  const options = meanings.filter((own) => chosen || own !== meaning).map((own) => element("option", { value: own }, own));
  select.append(element("option", { value: "" }, chosen ? "As it was" : meaning), ...options);
  select.value = chosen ?? "";
  select.style.setProperty("--colour", `rgb(${colour})`);
  select.onchange = () => act("give_meaning", { colour, meaning: select.value }, "land");
  return select;
}

function showPicture({ name, version, colours }, rules) {
  say("picture-name", name);
  if (name && !$("picture").src.endsWith(`/picture/${version}`)) $("picture").src = `picture/${version}`;
  const hint = rules === "drawing" ? "Click one to change it." : "Change one, and the picture is read as a drawing.";
  say("colours-hint", `· ${!colours || colours.is_pending ? "Looking at the colours…" : hint}`);
  fill("swatches", colours, () => colours?.all.map((own) => swatch(own, colours.meanings)) ?? []);
}

function showPlace(place, isCurrent) {
  const { middle, found, query } = place;
  const where = middle && (middle.label ?? `${middle.lat.toFixed(4)}, ${middle.lon.toFixed(4)}`);
  say("square-name", where ?? "Search, or click on the map");
  say("search-button", place.is_searching ? "Searching…" : "Search");
  $("search-button").className = middle ? "" : "main";
  if (shown?.tab !== "place") $("search").value = query ?? "";
  show("found", found?.length > 1);
  fill("found", [found, where], () =>
    (found ?? []).map((own) =>
      element("button", { ariaPressed: own.label === where, onclick: () => act("go_to", { middle: own }) }, own.label),
    ),
  );
  show("remove-files", place.files.length > 1);
  fill("files", place.files, (own) =>
    own.map(({ name, purpose, problem }, number) =>
      element(
        "li",
        {},
        element("strong", {}, name),
        element("span", { className: "hint" }, purpose),
        element("button", { className: "quiet", ariaLabel: `Remove ${name}`, onclick: () => act("remove_file", { number }) }, "Remove"),
        element("p", { className: "problem" }, problem ?? ""),
      ),
    ),
  );
  if (!place.has_elevation) showSquare(place, isCurrent);
}

function showLand({ progress, shown: own }, hasProblem, furtherNotes) {
  land.showLand(own?.version);
  show("turner", own);
  $("view").classList.toggle("stale", Boolean(progress || hasProblem));
  say("land-progress", progress && `Shaping the land…${progress.percent ? ` ${progress.percent}%` : ""}`);
  const notes = [...(own?.notes ?? []), ...furtherNotes];
  show("notes", notes.length > 0);
  fill("notes", notes, () =>
    notes.map((note, place) => element("li", { className: place === 0 && own?.is_nearly_all_sea ? "advice" : "" }, note)),
  );
}

function showMaking({ making, games, has_luanti, can_make, tab, place }) {
  const { step, progress, done } = making;
  const hadFocus = [$("side"), document.body].some((own) => own === document.activeElement) || $("side").contains(document.activeElement);
  for (const id of ["tabs", "install", "options", "naming", "finder", "map-pane", "picture-pane", "colours", "own-files"]) {
    $(id).inert = Boolean(step);
  }
  show("options", !done);
  show("make", !done);
  show("done", done);
  show("ready", !step);
  show("working", step);
  show("game-field", games.length > 0);
  show("create", games.length > 0);
  show("missing", games.length === 0 && !step);
  show("no-luanti", !has_luanti);
  show("no-game", has_luanti);
  show("look", tab === "place" && place.needs_download);
  all("#ready button").forEach((button) => (button.disabled = !can_make));
  say("cancelled", making.was_cancelled ? "Cancelled. Nothing was made." : "");
  if (step) {
    say("step", `${step}…${progress.megabytes ? ` ${progress.megabytes.toFixed(1)} MB` : ""}`);
    if (progress.percent > 0) $("progress").value = progress.percent;
    else $("progress").removeAttribute("value");
  }
  if (done) {
    say("done-title", done.title);
    say("done-warning", done.warning);
    say("zip", done.zip);
    show("saved", done.zip);
    $("zip").download = done.zip;
    fill("steps", done.steps, () => done.steps.map((text) => element("li", {}, text)));
  }
  const next = (own) => (own?.done ? "done-title" : own?.step ? "cancel" : "create");
  if (shown && hadFocus && next(making) !== next(shown.making)) $(next(making)).focus();
}

function render(state, isCurrent, refusal) {
  const { tab, picture, place } = state;
  const [isPlace, isStart] = [tab === "place", tab === "picture" && !picture.name];
  const [hasSquare, problem] = [isPlace && !place.has_elevation, state.problem];
  const applies = { picture: !isPlace, place: isPlace, square: hasSquare, streets: hasSquare && !place.has_osm_file };
  applies.painting = !isPlace && state.land.shown?.read.rules === "paint";
  for (const button of all("[data-tab]")) {
    button.ariaSelected = button.dataset.tab === tab;
    button.tabIndex = button.dataset.tab === tab ? 0 : -1;
  }
  all("[data-for]").forEach((field) => (field.hidden = !applies[field.dataset.for]));
  show("main", true);
  show("start", isStart);
  show("side", !isStart);
  show("panes", !isStart);
  show("finder", hasSquare);
  show("map-pane", hasSquare);
  show("picture-pane", !isPlace);
  show("land-pane", !hasSquare || state.land.shown || state.land.progress || problem?.field === "land");
  show("colours", !isPlace && !isStart && (picture.colours || (!state.land.shown && !problem)));
  show("own-files", isPlace);
  const messages = [$("upload-problem"), $("reading")];
  if (isStart !== $("start").contains(messages[0])) (isStart ? $("choose-picture") : $("finder")).after(...messages);

  if (isPlace) showPlace(place, isCurrent);
  else showPicture(picture, state.land.shown?.read.rules);
  showLand(state.land, problem, (isPlace && place.notes) || []);
  showFields(isPlace ? state : { ...state, place: {} }, isCurrent);
  showExtent(state.land.shown?.extent ?? (isPlace ? place.extent : undefined));
  showMaking(state);
  say("reading", files.sending ?? (state.is_reading ? "Reading…" : ""));
  say("luanti-folder", state.luanti_folder && `It goes into ${state.luanti_folder}.`);
  const others = [{ field: "upload", text: state.upload_problem }, { field: "search", text: place.search_problem }];
  showProblems([refusal, problem, state.making.problem, ...others]);

  if (isCurrent && !state.making.step) {
    if (wantsZip && state.making.done?.zip) $("zip").click();
    wantsZip = false;
  }
  const isPending = state.is_reading || state.land.progress || place.is_searching || picture.colours?.is_pending;
  document.body.ariaBusy = Boolean(!isCurrent || isPending);
  shown = state;
}

function make(product) {
  act("make", { product, name: shown.making.done?.name ?? $("name").value }, "make");
  wantsZip = product.endsWith("_zip");
}

function listenToFields() {
  for (const field of all(".field")) {
    const input = field.querySelector("[id]");
    field.append(element("p", { id: `${input.id}-problem`, className: "problem", role: "alert" }));
    input.setAttribute("aria-describedby", `${input.id}-problem`);
  }
  for (const input of all("[data-key]")) {
    input[input.matches("select") ? "onchange" : "oninput"] = () => {
      const value = input.type === "checkbox" ? (input.dataset[input.checked ? "on" : "off"] ?? String(input.checked)) : input.value;
      if (input.type === "range") $(input.dataset.key).value = value;
      set(input.dataset.key, value, input.matches("select, [type=checkbox]"));
    };
  }
}

function listenToInstaller() {
  const showQuestion = (isShown) => ["question", "trust", "install-only"].forEach((id) => show(id, isShown));
  $("install").onclick = () => {
    ["installed", "install-problem"].forEach((id) => say(id, ""));
    showQuestion(true);
    $("installer").showModal();
  };
  $("close-installer").onclick = () => $("installer").close();
  for (const button of all("[data-trust]")) {
    button.onclick = async () => {
      say("install-problem", "");
      $("installer").inert = true;
      try {
        say("installed", await request("POST", `install/${button.dataset.trust}`));
        showQuestion(false);
      } catch (error) {
        say("install-problem", error.message);
      }
      $("installer").inert = false;
      $("close-installer").focus();
    };
  }
}

function onSubmit(id, action) {
  $(id).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

all("[data-tab]").forEach((button) => (button.onclick = () => act("show", { tab: button.dataset.tab })));
all("[data-sample]").forEach((button) => (button.onclick = () => act("sample", { name: button.dataset.sample })));
all("[data-product]").forEach((button) => (button.onclick = () => make(button.dataset.product)));
$("tabs").onkeydown = ({ key, target }) => {
  const other = ["ArrowLeft", "ArrowRight"].includes(key) && all("[data-tab]").find((button) => button !== target);
  if (other) other.focus(), other.click();
};
$("choose-picture").onclick = () => files.choose(false);
$("choose-files").onclick = () => files.choose(true);
$("another").onclick = () => act("remove_picture");
$("remove-files").onclick = () => act("remove_file");
$("cancel").onclick = () => act("cancel");
$("back").onclick = () => act("back");
$("find-games").onclick = () => act("find_games");
addEventListener("focus", () => shown && act("find_games"));
onSubmit("search-form", () => act("search", { text: $("search").value }, "search"));
onSubmit("make", () => make("world"));
listenToFields();
listenToInstaller();
files.listen();
land.listen();
connect(render, (hasEnded) => {
  show("ended", hasEnded);
  $("main").inert = hasEnded;
});
