// What the page knows. Whoever changes it calls redraw().

export const state = { view: null, online: true, notice: null, dialog: null };

let draw = () => {};
let due = false;

export function drawWith(drawing) {
  draw = drawing;
}

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}

/** Returns what a screen is holding on to, which starts afresh whenever `subject` is another. */
export function scratch(fresh) {
  let held, heldFor;
  return (subject = "") => {
    if (!held || subject !== heldFor) [held, heldFor] = [fresh(subject), subject];
    return held;
  };
}

export function change(target, values) {
  Object.assign(target, values);
  redraw();
}

export function go(route) {
  location.hash = route;
}

/** This phone's own choices. They last only for the visit where the browser forbids storage. */
export const preferences = { language: navigator.language.startsWith("de") ? "de" : "en", theme: "auto", muted: false };

export function loadPreferences() {
  try {
    Object.assign(preferences, JSON.parse(localStorage.getItem("kibitz-1")));
  } catch (error) {
    console.warn("The preferences cannot be read", error);
  }
}

export function prefer(values) {
  change(preferences, values);
  try {
    localStorage.setItem("kibitz-1", JSON.stringify(preferences));
  } catch (error) {
    console.warn("The preferences cannot be kept", error);
  }
}
