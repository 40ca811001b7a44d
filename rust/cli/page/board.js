// The picture, with its tint and its corners. It sends clicks and strokes to the program, which does all the reading.

import { $, all, fill, say, setAttributes, shape, show } from "./elements.js";
import { brush, choose, colourOf, showPalette } from "./palette.js";
import { act } from "./program.js";
import { S } from "./words.js";
import { zoomable } from "./zoom.js";

// In pixels of the screen. A pointer that moves less has clicked, and a finger is less steady than a mouse.
const SLACK = { mouse: 4, pen: 6, touch: 10 };
const POINT_SPACING = 3;
// In fractions of the picture.
const MARGIN = 0.025;
const KEY_STEP = 0.02;
const CORNERS = [S("The map's north-west corner."), S("The map's north-east corner."), S("The map's south-east corner."), S("The map's south-west corner.")];
const ARROWS = { ArrowRight: 0, ArrowDown: 1, ArrowLeft: 2, ArrowUp: 3 };

// `gesture` is the stroke or the corner that the pointer is dragging. `corners` may be ahead of the program's.
let picture, corners, gesture, isCaughtUp, askedTint, loadedTint, zoomOut;
let cursor = [0.5, 0.5];

const correct = (correction) => act("correct", { correction }, "board");
const inPixels = ([x, y]) => [x * picture.size[0], y * picture.size[1]];
const clamped = (point, beyond) => point.map((axis) => Math.round(Math.min(Math.max(axis, -beyond), 1 + beyond) * 1e4) / 1e4);

function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform($("turned").getScreenCTM().inverse());
  return [x / picture.size[0], y / picture.size[1]];
}

function centred(circle, point, r) {
  const [cx, cy] = inPixels(point);
  return setAttributes(circle, { cx, cy, r });
}

// The program measures a brush by the sheet's longer side.
function brushPixels(width) {
  const [first, second, third] = corners.map(inPixels);
  return width * Math.max(...[first, third].map(([x, y]) => Math.hypot(x - second[0], y - second[1])));
}

const unit = () => Math.max(...picture.size) / 100;

function showCursor(point) {
  cursor = point;
  centred($("cursor"), point, brush() ? brushPixels(brush().width) / 2 : unit());
}

function showCorners() {
  $("outline").setAttribute("points", corners.map(inPixels).join(" "));
  all(".handle").forEach((handle, number) => centred(handle, clamped(corners[number], 0), 1.6 * unit()));
}

// A stroke shows at once, and stays until the tint has it.
function wetPaint({ kind, width }) {
  return $("wet-paint").appendChild(shape("polyline", { stroke: colourOf(kind), "stroke-width": brushPixels(width) }));
}

function extend(stroke, point) {
  stroke.points.push(clamped(point, 0.2));
  stroke.line.setAttribute("points", [stroke.points[0], ...stroke.points].map(inPixels).join(" "));
}

function dry() {
  $("tint").ariaBusy = loadedTint !== picture.tint;
  const isInTint = isCaughtUp && loadedTint === picture.tint;
  all("#wet-paint > *").forEach((line) => isInTint && line !== gesture?.line && line.remove());
}

function startStroke(point) {
  if (!brush()) return void $("brushes").animate({ translate: ["0", "-6px", "6px", "0"] }, 250);
  const stroke = { brush: brush(), line: wetPaint(brush()), points: [] };
  extend(stroke, point);
  return stroke;
}

function finishStroke({ brush, points, line }) {
  const isOnPicture = (point) => point.every((axis) => axis >= 0 && axis <= 1);
  const isClick = points.length === 1;
  if (!isClick || isOnPicture(points[0])) correct({ paint: { ...brush, points } });
  else line.remove();
}

function takeHold(event) {
  if (event.button !== 0 || gesture) return;
  const corner = all(".handle").indexOf(event.target);
  gesture = corner >= 0 ? { corner } : startStroke(pointOf(event));
  if (!gesture) return;
  Object.assign(gesture, { pointer: event.pointerId, last: event, hasMoved: false });
  $("board").setPointerCapture(event.pointerId);
}

function follow(event) {
  showCursor(pointOf(event));
  if (event.pointerId !== gesture?.pointer) return;
  const least = gesture.hasMoved ? POINT_SPACING : (SLACK[event.pointerType] ?? SLACK.mouse);
  if (Math.hypot(event.x - gesture.last.x, event.y - gesture.last.y) < least) return;
  Object.assign(gesture, { last: event, hasMoved: true });
  if (!gesture.line) {
    corners = corners.with(gesture.corner, clamped(pointOf(event), MARGIN));
    showCorners();
  } else if (gesture.brush.kind !== "treasure") {
    extend(gesture, pointOf(event));
  }
}

function letGo(event) {
  if (event.pointerId !== gesture?.pointer) return;
  const ended = gesture;
  gesture = undefined;
  if (ended.line) finishStroke(ended);
  else if (ended.hasMoved) correct({ corners });
}

function onKey(event) {
  const corner = all(".handle").indexOf(event.target);
  if (event.key in ARROWS) {
    const [angle, step] = [((ARROWS[event.key] - picture.turns) * Math.PI) / 2, event.shiftKey ? KEY_STEP / 4 : KEY_STEP];
    const moved = ([x, y]) => clamped([x + step * Math.cos(angle), y + step * Math.sin(angle)], 0);
    if (corner < 0) showCursor(moved(cursor));
    else correct({ corners: (corners = corners.with(corner, moved(corners[corner]))) });
  } else if (["Enter", " "].includes(event.key) && corner < 0 && !event.repeat) {
    const stroke = startStroke(cursor);
    if (stroke) finishStroke(stroke);
  } else {
    return;
  }
  event.preventDefault();
}

// A box of text has its own undo.
function onShortcut(event) {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const isTyping = event.target.matches("input:not([type=radio], [type=checkbox], [type=range])");
  if (isTyping || !["z", "y"].includes(key) || !$("board").checkVisibility() || $("picture-pane").inert) return;
  event.preventDefault();
  correct(key === "z" && !event.shiftKey ? "undo" : "redo");
}

function tip() {
  const kind = brush()?.kind;
  if (picture.are_corrections_unused) return S("Your changes are kept, but these rules do not use them.");
  if (!picture.tint && !picture.is_settled) return S("Reading the picture…");
  if (!kind) return picture.tint ? S("Is the tint wrong? Choose a brush, and click there.") : S("To read it as a drawing, choose a brush and click.");
  if (kind === "treasure") return S("Click where the treasure is buried.");
  if (kind === "path") return picture.is_blank ? S("Drag to draw a path on your land.") : S("Click a drawn path, or drag to draw one.");
  if (kind === "river") return picture.is_blank ? S("Drag to draw a river on your land.") : S("Click a drawn river, or drag to draw one.");
  if (kind === "nothing") return S("Drag over what is no part of the map. It becomes a gap in the land.");
  if (picture.is_blank) return S("Drag to paint. Click inside a closed line to fill it.");
  return S("A click spreads to all that looks alike. A drag paints exactly.");
}

function showPaper() {
  const [width, height] = picture.size;
  const [across, down] = (picture.turns % 2 ? [height, width] : [width, height]).map((side) => side + 200 * MARGIN * unit());
  $("board").setAttribute("viewBox", [(width - across) / 2, (height - down) / 2, across, down].join(" "));
  $("turned").setAttribute("transform", `rotate(${90 * picture.turns} ${width / 2} ${height / 2})`);
  ["picture", "paper-area"].forEach((id) => setAttributes($(id), { width, height }));
  show("tint", picture.tint && (picture.is_blank || $("show-tint").checked));
  if (picture.tint && picture.tint !== askedTint) loadTint((askedTint = picture.tint));
  if (!picture.tint) loadedTint = askedTint = picture.tint;
}

// The old one stays until the new one has come.
function loadTint(version) {
  const image = shape("image", { href: `tint/${version}`, preserveAspectRatio: "none", width: picture.size[0], height: picture.size[1] });
  image.onload = image.onerror = () => {
    if (version !== picture.tint) return;
    $("tint").replaceChildren(image);
    loadedTint = version;
    dry();
  };
}

export function showBoard(state, isCurrent) {
  const isNew = picture?.version !== state.picture.version;
  picture = state.picture;
  isCaughtUp = isCurrent && !picture.is_tinting;
  showPalette(state.brushes);
  if (isNew) {
    $("picture").setAttribute("href", `picture/${picture.version}`);
    zoomOut();
    choose(picture.is_blank ? "grass" : undefined);
    ["tint", "wet-paint"].forEach((id) => $(id).replaceChildren());
  }
  if (isNew || (isCurrent && !gesture)) corners = picture.corners;
  showPaper();
  showCorners();
  showCursor(cursor);
  dry();
  $("board").classList.toggle("blank", picture.is_blank);
  fill("spots", [picture.spots, picture.version], () =>
    picture.spots.map(({ at, kind }) => centred(shape("circle", { fill: colourOf(kind) }), at, 0.9 * unit())),
  );
  const question = isCurrent && picture.question;
  if (question) centred($("question-spot"), question, 3 * unit());
  ["question-spot", "ask"].forEach((id) => show(id, question));
  show("tip", !question);
  say("tip", tip());
  say("picture-name", picture.is_blank ? S("Your map") : picture.name);
  // A painting or a heightmap must not become a drawing by being turned.
  const hasSheet = !picture.is_blank && picture.tint;
  ["sheet", "turn-picture", "whole-picture"].forEach((id) => show(id, hasSheet));
  show("another", !picture.is_blank);
  show("clear", picture.is_blank);
  show("tint-switch", picture.tint && !picture.is_blank);
  // They keep the focus when there is nothing left for them to do.
  const uses = { undo: picture.can_undo, redo: picture.can_redo, clear: picture.is_corrected, "whole-picture": !picture.is_whole };
  Object.entries(uses).forEach(([id, hasUse]) => ($(id).ariaDisabled = !hasUse));
}

function showZoom(scale, corner) {
  if (scale === 1) return $("zoomed").removeAttribute("transform");
  const { x, y, width, height } = $("board").getBoundingClientRect();
  const fromScreen = $("board").getScreenCTM().inverse();
  const [from, to] = [[0, 0], corner].map(([across, down]) => new DOMPoint(x + across * width, y + down * height).matrixTransform(fromScreen));
  $("zoomed").setAttribute("transform", `translate(${to.x - scale * from.x} ${to.y - scale * from.y}) scale(${scale})`);
}

export function listen() {
  zoomOut = zoomable($("board"), showZoom);
  const handle = (name) => shape("circle", { class: "handle", tabindex: 0, role: "button", "aria-label": `${name} ${S("The arrow keys move it.")}` });
  $("sheet").append(...CORNERS.map(handle));
  $("board").onpointerdown = takeHold;
  $("board").onpointermove = follow;
  $("board").onpointerup = $("board").onpointercancel = letGo;
  $("board").onkeydown = onKey;
  addEventListener("keydown", onShortcut);
  $("show-tint").onchange = showPaper;
  $("palette").onchange = () => (say("tip", tip()), showCursor(cursor));
  for (const button of all("[data-correction]")) {
    button.onclick = () => button.ariaDisabled !== "true" && correct(button.dataset.correction);
  }
  for (const button of all("[data-answer]")) {
    // The next question comes in the same place, and half of a double click is no answer to it.
    button.onclick = ({ detail }) => detail < 2 && correct({ paint: { kind: button.dataset.answer, points: [clamped(picture.question, 0)] } });
  }
}
