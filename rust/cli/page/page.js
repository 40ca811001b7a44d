// Shows the program's state, and tells it what is pressed. Nothing is decided here.

import * as board from "./board.js";
import * as dialogs from "./dialogs.js";
import { $, all, element, fill, say, show } from "./elements.js";
import * as files from "./files.js";
import { ignoreStrayClicks, keepingFocus } from "./focus.js";
import * as land from "./land.js";
import * as making from "./making.js";
import { showSquare } from "./map.js";
import { act, connect, set } from "./program.js";
import { S, number } from "./words.js";

// The last state that was shown.
let shown;

function showProblems(problems) {
  for (const line of all(".problem[id$='-problem']:not(#install-problem)")) {
    const key = line.id.replace(/-problem$/, "");
    const problem = problems.find((problem) => problem?.text && problem.field === key);
    if (problem && line.textContent !== problem.text) {
      line.closest("details")?.setAttribute("open", "");
      setTimeout(() => line.scrollIntoView({ block: "nearest" }));
    }
    say(line.id, problem?.text);
    if ($(key)?.matches("input, select")) $(key).ariaInvalid = Boolean(problem);
  }
}

function showFields({ fields, choices, name, game, games, picture, place, land }, isCurrent) {
  const read = { ...picture?.usual, ...place.usual, ...land.shown?.read };
  fill("game", games, () => games.map(({ id, title }) => element("option", { value: id }, title)));
  const rules = all("#rules option").find((option) => option.value === read.rules);
  $("rules").options[0].text = rules && !fields.rules ? S("Automatic: @1", rules.text) : S("Automatic");
  for (const input of isCurrent ? all("[data-key]") : []) {
    const [typed, usual] = [{ ...fields, ...choices, name, game }[input.dataset.key], read[input.dataset.key]];
    if (input.type === "checkbox") input.checked = String(typed ?? usual) === (input.dataset.on ?? "true");
    else if (input.type === "range") input.value = [typed, input.dataset.key === "km" ? place.km : undefined, usual, input.value].find((value) => isFinite(value ?? NaN));
    else if (input !== document.activeElement) input.value = typed ?? "";
    if (input.inputMode) input.placeholder = usual ?? "";
  }
}

function showExtent(extent) {
  show("extent", extent);
  fill("extent", extent, () => {
    if (!extent) return [];
    const { width, length, minutes } = extent;
    const walk = [S("Under a minute to walk across"), S("About a minute to walk across")][minutes] ?? S("About @1 minutes to walk across", number(minutes));
    return [element("strong", {}, S("@1 × @2 nodes", number(width), number(length))), walk];
  });
}

function button(id, properties, text) {
  const made = element("button", properties, text);
  made.dataset.id = id;
  return made;
}

function showPlace(place, isCurrent) {
  const { middle, found, query } = place;
  const where = middle && (middle.label ?? `${middle.lat.toFixed(4)}, ${middle.lon.toFixed(4)}`);
  say("square-name", where ?? S("Search, or click on the map"));
  say("search-button", place.is_searching ? S("Searching…") : S("Search"));
  $("search-button").className = middle ? "" : "main";
  if (shown?.tab !== "place") $("search").value = query ?? "";
  show("found", found?.length > 1);
  fill("found", [found, where], () =>
    (found ?? []).map((middle) =>
      button(middle.label, { ariaPressed: middle.label === where, onclick: () => act("go_to", { middle }) }, middle.label),
    ),
  );
  show("remove-files", place.files.length > 1);
  fill("files", place.files, () =>
    place.files.map(({ name, purpose, problem }) =>
      element(
        "li",
        {},
        element("strong", {}, name),
        element("span", { className: "hint" }, purpose),
        button(name, { className: "quiet", ariaLabel: S("Remove @1", name), onclick: () => act("remove_file", { name }) }, S("Remove")),
        element("p", { className: "problem" }, problem ?? ""),
      ),
    ),
  );
  show("crop", place.can_crop && place.has_elevation);
  say("crop", middle ? S("Use the whole area") : S("Choose a square"));
  if (middle || !place.has_elevation) showSquare(place, isCurrent);
}

function showLand({ land: { progress, shown: model }, problem, picture, place, tab }) {
  land.showLand(model?.version);
  show("turner", model);
  const isShaping = progress || (picture?.is_corrected && picture.is_tinting);
  show("no-land", picture?.is_blank && !model && !isShaping && !problem);
  $("view").classList.toggle("stale", Boolean(isShaping || problem));
  say("land-progress", isShaping ? `${S("Shaping the land…")}${progress?.percent ? ` ${progress.percent}%` : ""}` : "");
  // A map that is being drawn starts as sea, and its owner knows what is on it.
  const notes = picture?.is_blank ? [] : [...(model?.notes ?? [])];
  const warnings = notes.splice(0, Number(model?.is_nearly_all_sea ?? 0));
  if (tab === "place") {
    if (place.has_replaced_files) warnings.push(S("These files are of another place, so they have replaced the earlier ones."));
    if (place.shortfall) warnings.push(`${place.shortfall} ${S("Create world tries again.")}`);
    notes.push(...(place.notes ?? []));
  }
  const items = (texts, className) => texts.map((text) => element("li", { className }, text));
  show("notes", !picture?.is_blank && (picture || warnings.length + notes.length > 0));
  $("notes").classList.toggle("steady", Boolean(picture));
  fill("notes", [warnings, notes], () => [...items(warnings, "advice"), ...items(notes, "")]);
}

function render(state, isCurrent, refusal) {
  const { tab, picture, place, problem } = state;
  const [isPlace, isStart] = [tab === "place", tab === "picture" && !picture];
  const hasSquare = isPlace && (place.middle || !place.has_elevation);
  const applies = {
    picture,
    rules: tab === "picture",
    painting: picture && state.land.shown?.read.rules === "paint",
    drawing: picture?.can_be_shown,
    place: isPlace,
    square: hasSquare,
    streets: isPlace && !place.has_elevation && !place.has_osm_file,
  };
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
  show("picture-pane", picture);
  show("palette", picture);
  show("land-pane", !hasSquare || state.land.shown || state.land.progress || problem?.field === "land");
  show("own-files", isPlace);
  show("earlier", state.earlier_picture);
  say("go-back", S("Go back to @1", state.earlier_picture));
  const messages = [$("upload-problem"), $("reading")];
  if (isStart !== $("start").contains(messages[0])) (isStart ? $("choose-picture") : $("finder")).after(...messages);

  if (isPlace) showPlace(place, isCurrent);
  if (picture) board.showBoard(state, isCurrent);
  showLand(state);
  showFields(isPlace ? state : { ...state, place: {} }, isCurrent);
  showExtent(state.land.shown?.extent ?? (isPlace ? place.extent : undefined));
  making.showMaking(state, isCurrent);
  dialogs.showDialogs(state);
  say("reading", files.sending ?? (state.is_reading ? S("Reading…") : ""));
  const others = [{ field: "upload", text: state.upload_problem }, { field: "search", text: place.search_problem }];
  showProblems([refusal, problem, state.making.problem, ...others]);
  const isPending = state.is_reading || state.land.progress || place.is_searching || picture?.is_tinting;
  document.body.ariaBusy = Boolean(!isCurrent || isPending);
  shown = state;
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

function listenToTabs() {
  const tabs = all("[data-tab]");
  tabs.forEach((button) => (button.onclick = () => act("show", { tab: button.dataset.tab })));
  $("tabs").onkeydown = ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const other = step && tabs.at((tabs.indexOf(target) + step) % tabs.length);
    if (other) other.focus(), other.click();
  };
}

all("[data-sample]").forEach((button) => (button.onclick = () => act("sample", { name: button.dataset.sample })));
$("go-back").onclick = ({ detail }) => detail < 2 && act("go_back");
$("start-drawing").onclick = () => act("show", { tab: "draw" });
$("choose-picture").onclick = $("another").onclick = () => files.choose(false);
$("choose-files").onclick = () => files.choose(true);
$("remove-files").onclick = () => act("remove_file");
$("crop").onclick = ({ detail }) => detail < 2 && act("crop", { is_wanted: !shown.place.middle });
$("search-form").onsubmit = (event) => (event.preventDefault(), act("search", { text: $("search").value }, "search"));
addEventListener("focus", () => shown && act("find_games"));
// The program ends with its last page, and what was painted here is nowhere else.
addEventListener("beforeunload", (event) => shown?.has_unsaved_work && event.preventDefault());
ignoreStrayClicks();
listenToTabs();
listenToFields();
[board, dialogs, files, land, making].forEach((part) => part.listen());
connect(
  (...news) => keepingFocus(() => render(...news)),
  (hasEnded) => {
    show("ended", hasEnded);
    $("main").inert = hasEnded;
  },
);
