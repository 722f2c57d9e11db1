// Small conveniences that any page can ask for with a data attribute.

export function csrfToken() {
  // From the cookie, which changes when someone logs in again in another tab.
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["X-CSRFToken"] = csrfToken();
});

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-resubmit]")) target.form.requestSubmit();
  if (target.name === "language" && target.form.tagset?.value) {
    target.form.tagset.value = { de: "stts", gmh: "hits" }[target.value] ?? "upos";
  }
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=token]")) box.checked = target.checked;
  }
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.dataset.confirm && !confirm(target.dataset.confirm)) event.preventDefault();
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-back]")) history.back();
  if (target.matches(".secret")) target.select();
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-slow]")) return;
  if (event.target.ariaBusy === "true") event.preventDefault();
  event.target.ariaBusy = "true";
});

addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[data-slow]")) form.ariaBusy = null;
});

// Sweep: Enter accepts the screen.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.repeat && event.target === document.body) {
    document.querySelector("[data-enter]")?.click();
  }
});

// Review: a digit rules on one row and moves on to the next.
const rulings = document.querySelector("[data-rulings]");
rulings?.querySelector("[type=radio]")?.focus();
rulings?.addEventListener("submit", (event) => {
  const settled = (row) => row.querySelector(":checked") || row.querySelector("[name^=other]").value.trim();
  const open = [...rulings.querySelectorAll("tbody tr")].find((row) => !settled(row));
  if (!open) return;
  event.preventDefault();
  open.querySelector("input").focus();
  rulings.querySelector("[role=alert]").hidden = false;
});
rulings?.addEventListener("keydown", (event) => {
  const row = event.target.closest("tr");
  const choice = event.target.type === "radio" && row.querySelectorAll("input")[Number(event.key) - 1];
  if (!choice) return;
  event.preventDefault();
  choice.focus();
  if (choice.type !== "radio") return;
  choice.checked = true;
  row.nextElementSibling?.querySelector("input").focus();
});
