// Controls come and go with the state. That must neither lose the focus, nor let a second press land on another control.

// In milliseconds and pixels: two clicks that are nearer together are one double click.
const DOUBLE_CLICK = 600;
const SAME_SPOT = 6;

const isUsable = (control) => control.isConnected && control.checkVisibility() && !control.disabled && !control.closest("[inert]");

// The focus goes to what the control was in, and not to another control, which a second Enter would press.
export function keepingFocus(change) {
  const [focused, around] = [document.activeElement, []];
  for (let parent = focused; (parent = parent?.parentElement?.closest("[tabindex='-1']")); ) around.push(parent);
  change();
  const isLost = [focused, document.body].includes(document.activeElement) && !isUsable(focused);
  if (isLost) [...around, document.getElementById("stage")].find(isUsable)?.focus({ preventScroll: true });
}

export function ignoreStrayClicks() {
  let last;
  const onClick = (event) => {
    // The keyboard's clicks, and the page's own, have no count.
    if (event.detail === 0) return;
    const control = event.target.closest("button, a, label, select, input");
    const isSecond = last && event.timeStamp - last.time < DOUBLE_CLICK && Math.hypot(event.x - last.x, event.y - last.y) < SAME_SPOT;
    // A label passes its click on to its own control.
    if (isSecond && control && !last.control?.contains(control) && last.control?.control !== control) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { control, time: event.timeStamp, x: event.x, y: event.y };
    }
  };
  addEventListener("click", onClick, true);
}
