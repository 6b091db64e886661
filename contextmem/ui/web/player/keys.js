const CONTROLS = "input, select, textarea, button, a, summary, [role]";
const TYPING = "textarea, select, input:not([type=range], [role=combobox]), [aria-expanded=true]";

// A control that was clicked keeps the focus, though the hand has gone back to the picture.
let wasClicked = false;
addEventListener("pointerdown", () => (wasClicked = true), true);
addEventListener("keydown", ({ key }) => (wasClicked &&= key !== "Tab"), true);
addEventListener("focusin", () => (wasClicked &&= performance.now() - pointedAt < 1000), true);
let pointedAt = 0;
for (const type of ["pointerdown", "pointerup"])
  addEventListener(type, () => (pointedAt = performance.now()), true);

/** Whether a key is the player's. A control that was reached by keyboard keeps the keys it uses. */
export function isForThePlayer(event, root) {
  if (event.altKey || event.ctrlKey || event.metaKey) return false;
  const control = event.target.closest(CONTROLS);
  if (!control) return true;
  if (control.matches("select") && wasClicked && root.contains(control)) return true;
  if (control.matches(TYPING) && !control.matches("button, summary")) return false;
  if (control.closest("[role=menu], [role=listbox]")) return false;
  if (wasClicked) return true;
  return event.key === " " ? control.matches("[type=range]") : root.contains(control);
}
