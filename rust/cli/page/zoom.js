// The wheel, or a pinch on a touchpad, enlarges what is under the pointer.

const MOST = 5;
const GROWTH_A_PIXEL = 0.002;

// `onZoom` gets the scale, and where the top left of the content now lies in the frame, in fractions of the frame.
// Returns a function that shows the whole again.
export function zoomable(frame, onZoom) {
  let [scale, corner] = [1, [0, 0]];
  frame.addEventListener("wheel", (event) => {
    const next = Math.min(Math.max(scale * Math.exp(-event.deltaY * GROWTH_A_PIXEL), 1), MOST);
    // With all of it in view, scrolling on is for the page.
    if (next === 1 && scale === 1) return;
    event.preventDefault();
    const { x, y, width, height } = frame.getBoundingClientRect();
    const pointer = [(event.x - x) / width, (event.y - y) / height];
    corner = corner.map((at, axis) => Math.min(Math.max(pointer[axis] - ((pointer[axis] - at) * next) / scale, 1 - next), 0));
    onZoom((scale = next), corner);
  });
  return () => onZoom((scale = 1), (corner = [0, 0]));
}
