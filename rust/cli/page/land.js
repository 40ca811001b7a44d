// The 3D view. The program draws each frame, and one is asked for at a time.

import { $ } from "./elements.js";
import { zoomable } from "./zoom.js";

const DEGREES_A_PIXEL = 0.5;
// While it turns, frames are this small. A sharp one follows.
const QUICK_PIXELS = 480;
const REST = 180;

let version, isTurning, rest, asked, grip, zoomOut;
let [degrees, zoom, isLoading] = [20, 1, false];

function draw() {
  if (!version || isLoading) return;
  const { clientWidth, clientHeight } = $("sky");
  const sharp = Math.ceil((Math.min(clientWidth, clientHeight * 1.5) * devicePixelRatio * Math.ceil(zoom)) / 40) * 40;
  const address = `view/${version}/${(Math.round(degrees) + 360) % 360}/${isTurning ? Math.min(QUICK_PIXELS, sharp) : sharp}`;
  if (address === asked || sharp === 0) return;
  isLoading = true;
  $("view").src = asked = address;
}

function turn(to) {
  $("turn").value = degrees = ((((to + 180) % 360) + 360) % 360) - 180;
  isTurning = true;
  clearTimeout(rest);
  rest = setTimeout(() => ((isTurning = false), draw()), REST);
  draw();
}

export function showLand(newVersion) {
  version = newVersion;
  if (!version) {
    [$("view").hidden, asked] = [true, undefined];
    zoomOut();
  }
  draw();
}

export function listen() {
  zoomOut = zoomable($("sky"), (scale, [x, y]) => {
    $("view").style.transform = `translate(${100 * x}%, ${100 * y}%) scale(${(zoom = scale)})`;
    draw();
  });
  $("view").onload = $("view").onerror = (event) => {
    $("view").hidden = event.type === "error" || !version;
    isLoading = false;
    draw();
  };
  $("turn").oninput = ({ target }) => turn(Math.min(Number(target.value), 179.9));
  $("view").onpointerdown = (event) => {
    grip = { x: event.clientX, degrees };
    $("view").setPointerCapture(event.pointerId);
  };
  $("view").onpointermove = (event) => grip && turn(grip.degrees + (grip.x - event.clientX) * DEGREES_A_PIXEL);
  $("view").onlostpointercapture = () => (grip = undefined);
  new ResizeObserver(draw).observe($("sky"));
}
