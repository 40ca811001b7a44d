// The background map, and the square on it. Nothing else on the page needs Leaflet.

import { $, element, show } from "./elements.js";
import { act, request } from "./program.js";
import { S } from "./words.js";

// Of Leaflet 1.9.4.
const SCRIPT_HASH = "sha256-20nQCchB9co0qIjJZRGuk2/Z9VM+kNiyxNV1lvTlZBo=";
const STYLE_HASH = "sha256-p4NxAoJBhIIN+hmNHrzRCf9tD/miZyoHS5obTRR9BMY=";
const CREDIT =
  '© <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noopener">OpenStreetMap</a> contributors' +
  ` · ${element("a", { href: "https://www.openstreetmap.org/fixthemap", target: "_blank", rel: "noopener" }, S("Report a map issue")).outerHTML}`;
// A square with fewer is too small to take hold of.
const LEAST_PIXELS = 24;

let map, square, corners, place, loading, shownJump, drag;

function loaded(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(element(tag, { crossOrigin: "anonymous", ...properties, onload, onerror }));
  });
}

function outline(middle, km) {
  const bounds = L.latLng(middle).toBounds(km * 1000);
  square.setBounds(bounds).addTo(map);
  [bounds.getNorthWest(), bounds.getNorthEast(), bounds.getSouthEast(), bounds.getSouthWest()].forEach((at, number) =>
    corners[number].setLatLng(at).addTo(map),
  );
}

function zoomToSquare() {
  map.fitBounds(square.getBounds().pad(0.25), { animate: false });
}

function move(middle, km) {
  const { lat, lng } = middle.wrap();
  act("move_square", { middle: { lat, lon: lng }, km }, "km");
}

function put(middle) {
  outline(middle, place.km ?? 1);
  const [one, other] = corners.slice(0, 2).map((corner) => map.project(corner.getLatLng()));
  if (other.x - one.x < LEAST_PIXELS) zoomToSquare();
  move(middle);
}

function setDrawing(isDrawing) {
  $("draw").ariaPressed = isDrawing;
  $("map").classList.toggle("drawing", isDrawing);
}

// Each of these gives the square for a point that the pointer has reached.
function stretching(anchor) {
  return (point) => {
    const offset = point.subtract(anchor);
    const side = Math.max(Math.abs(offset.x), Math.abs(offset.y), 2);
    const centre = anchor.add([(offset.x < 0 ? -side : side) / 2, (offset.y < 0 ? -side : side) / 2]);
    const [middle, east] = [centre, centre.add([side / 2, 0])].map((at) => map.containerPointToLatLng(at));
    return { middle, km: Number((map.distance(middle, east) / 500).toPrecision(2)) };
  };
}

function sliding(start) {
  const centre = map.latLngToContainerPoint(square.getBounds().getCenter());
  return (point) => ({ middle: map.containerPointToLatLng(centre.add(point).subtract(start)) });
}

function takeHold(event) {
  if (event.button !== 0 || event.target.closest(".leaflet-control")) return;
  const point = map.mouseEventToContainerPoint(event);
  const corner = corners.findIndex((marker) => marker.getElement() === event.target);
  if (event.shiftKey || $("map").classList.contains("drawing")) drag = { follow: stretching(point) };
  else if (corner >= 0) drag = { follow: stretching(map.latLngToContainerPoint(corners[(corner + 2) % 4].getLatLng())) };
  else if (event.target === square.getElement()) drag = { follow: sliding(point) };
  else return;
  map.dragging.disable();
  $("map").setPointerCapture(event.pointerId);
}

function follow(event) {
  if (!drag) return;
  drag.square = drag.follow(map.mouseEventToContainerPoint(event));
  outline(drag.square.middle, drag.square.km ?? place.km ?? 1);
}

function letGo() {
  if (drag?.square) move(drag.square.middle, drag.square.km);
  setDrawing(false);
  map.dragging.enable();
  // The click that ends a drag comes first.
  setTimeout(() => (drag = undefined));
}

async function load() {
  const { tiles, credit, leaflet } = await request("GET", "map.json");
  await Promise.all([
    loaded("link", { rel: "stylesheet", integrity: STYLE_HASH, href: `${leaflet}/leaflet.css` }),
    loaded("script", { integrity: SCRIPT_HASH, src: `${leaflet}/leaflet.js` }),
  ]);
  // No tile is asked for until it is in view and the map has come to rest.
  map = L.map("map", { boxZoom: false, doubleClickZoom: false, worldCopyJump: true, minZoom: 1, maxZoom: 19 });
  map.attributionControl.setPrefix(false);
  const attribution = credit ? element("span", {}, credit).outerHTML : CREDIT;
  L.tileLayer(tiles, { attribution, maxZoom: 19, updateWhenIdle: true, updateWhenZooming: false })
    .on("tileerror tileload", (event) => show("no-tiles", event.type === "tileerror"))
    .addTo(map);
  square = L.rectangle([[0, 0], [0, 0]], { className: "square", color: "#1f7a3d", fillOpacity: 0.12, bubblingMouseEvents: false });
  corners = ["", "rising", "", "rising"].map((slope) =>
    L.marker([0, 0], { keyboard: false, icon: L.divIcon({ className: `corner ${slope}`, iconSize: [16, 16] }) }),
  );
  if (!place.middle) map.setView([30, 10], 2);
  map.on("click", (event) => drag || put(event.latlng));
  $("map").addEventListener("pointerdown", takeHold, true);
  $("map").addEventListener("pointermove", follow);
  $("map").addEventListener("lostpointercapture", letGo);
  $("draw").onclick = () => setDrawing($("draw").ariaPressed !== "true");
  $("centre").onclick = () => put(map.getCenter());
  addEventListener("keydown", (event) => event.key === "Escape" && setDrawing(false));
  new ResizeObserver(refit).observe($("map"));
  showSquare(place, true);
}

function refit() {
  if ($("map").clientWidth === 0) return;
  map.invalidateSize();
  if (map.hasLayer(square) && !map.getBounds().contains(square.getBounds())) zoomToSquare();
}

function start() {
  show("no-map", false);
  loading = load().catch(() => show("no-map", true));
}

// The first call loads the map.
export function showSquare(newPlace, isCurrent) {
  place = newPlace;
  $("retry-map").onclick = start;
  if (!loading) start();
  show("draw", map);
  show("centre", map);
  if (!map || !place.middle || !isCurrent || drag) return;
  const [middle, isNew] = [[place.middle.lat, place.middle.lon], shownJump !== `${place.jump} ${place.usual.km}`];
  const km = place.extent || place.has_elevation ? place.km : undefined;
  const bounds = L.latLng(middle).toBounds((km || 1) * 1000);
  if (isNew) map.invalidateSize().fitBounds(bounds.pad(0.25), { animate: false });
  shownJump = `${place.jump} ${place.usual.km}`;
  if (km && (isNew || !square.getBounds().equals(bounds))) {
    outline(middle, km);
    if (!map.getBounds().contains(bounds) && bounds.contains(map.getCenter())) zoomToSquare();
  }
}
