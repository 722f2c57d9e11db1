// Puts characters that keyboards lack into the field that was last used.

const aids = document.getElementById("aids");
const home = aids.nextElementSibling;
let field;

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input")) field = target;
});

export function open() {
  aids.hidden = false;
  aids.querySelector("button")?.focus();
}

// A dialog makes the page behind it inert, so the palette moves into it.
export function lendTo(place) {
  if (place) place.append(aids);
  else home.before(aids);
  aids.hidden = !place;
}

aids.addEventListener("mousedown", (event) => event.preventDefault());

aids.addEventListener("click", ({ target }) => {
  if (!target.dataset.character || !field?.isConnected) return;
  // A value that is merely selected is added to, not replaced.
  const whole = field.matches(".cell:not(.typing)");
  const [start, end] = whole ? [field.value.length, field.value.length] : [field.selectionStart, field.selectionEnd];
  field.focus();
  field.setRangeText(target.dataset.character, start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

aids.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
  if (step) event.target[step]?.focus();
  if (event.key !== "Escape") return;
  event.preventDefault();
  aids.hidden = true;
  field?.focus();
});
