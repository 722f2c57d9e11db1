// The editor's keyboard and its requests.

import { csrfToken } from "./pages.js";
import * as palette from "./palette.js";
import * as panel from "./panel.js";
import { Sheet } from "./sheet.js";

const byId = (id) => document.getElementById(id);
const [desk, trouble, change] = ["desk", "trouble", "change"].map(byId);
const MAC = navigator.platform.startsWith("Mac");
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = {
  KeyE: "correct", KeyS: "split", KeyJ: "join", KeyI: "insert", KeyX: "delete", KeyB: "split-sentence",
  KeyM: "join-sentences", KeyU: "unsure", KeyC: "comment", KeyK: "skip", KeyP: "palette",
  KeyO: "occurrences", ArrowUp: "before", ArrowDown: "after",
};

let sheet, current, clicked;
// While a request is under way, nothing is edited: only what was on screen can be confirmed.
let request = null;
let addTags = false;
let refreshes = 0;
let ahead;

// Several times, as a retrained model may arrive while the sentence is open.
function lookAhead(delay, times) {
  clearTimeout(ahead);
  if (!times || !sheet || sheet.readOnly || sheet.blind) return;
  ahead = setTimeout(() => {
    const { url, queue } = sheet.form.dataset;
    if (!request && !document.hidden) fetch(`${url}ahead/?queue=${queue}`, { headers: { "HX-Request": "true" } }).catch(() => {});
    lookAhead(5000, times - 1);
  }, delay);
}

function focus(cell) {
  if (!cell) return;
  cell.input.focus();
  cell.typing = false;
  cell.input.select();
  panel.show(cell);
}

function start(index) {
  const form = byId("sentence");
  sheet = form && new Sheet(form);
  current = undefined;
  addTags = false;
  panel.show();
  lookAhead(80, 15);
  if (!sheet) return;
  const clashes = sheet.cells.filter((cell) => cell.clashes);
  if (clashes.length && !byId("sheet").querySelector("[role=alert]")) {
    const both = clashes.map((cell) => `${cell.form}: ${cell.gold} → ${cell.edit.value}`);
    trouble.textContent = `${trouble.dataset.clash} ${both.join("; ")}`;
    trouble.hidden = false;
  }
  const linked = sheet.cells.find((cell) => cell.token.dataset.token === form.dataset.focus);
  focus(linked ?? sheet.cells[Math.min(index, sheet.cells.length - 1)] ?? sheet.nextDoubt(undefined, 1));
}

function send(method, url, values = {}, then = {}) {
  if (request) return;
  request = then;
  refreshes += 1;
  trouble.hidden = true;
  const place = sheet?.form.dataset ?? {};
  const known = method === "POST" ? { queue: place.queue ?? "", revision: place.revision ?? "" } : {};
  const options = { source: "#sheet", target: "#sheet", values: { ...known, ...values } };
  window.htmx.ajax(method, url, options).catch(() => {});
}

byId("sheet").addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (request?.saves && detail.xhr.status === 200) sheet.acknowledge();
});

byId("sheet").addEventListener("htmx:afterSwap", () => start(request?.stayAt));

byId("sheet").addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  request = null;
  if (xhr.status === 200 || xhr.status === 409) return;
  const own = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.responseText;
  const { offline, login, failed } = trouble.dataset;
  trouble.textContent = own || { 0: offline, 401: login, 502: offline, 504: offline }[xhr.status] || failed;
  trouble.hidden = false;
  addTags = xhr.status === 422;
});

function confirmSentence() {
  if (!sheet || sheet.readOnly) return;
  current?.finishTyping();
  const answers = JSON.stringify(sheet.cells.map((cell) => cell.answer()));
  send("POST", `${sheet.form.dataset.url}confirm/`, { answers, add_tags: addTags }, { saves: true });
}

// A new norm bears on the whole sentence, a new tag only on its own token's lemma and morph.
async function refresh(source) {
  const dependent = (cell) => cell.token === source.token && ["lemma", "morph"].includes(cell.layer);
  const cells = sheet.cells.filter((cell) => source.layer === "norm" || (source.layer === "pos" && dependent(cell)));
  if (sheet.blind || !cells.length) return;
  const ticket = ++refreshes;
  const answers = JSON.stringify(sheet.cells.filter((cell) => cell.edit).map((cell) => cell.answer()));
  const options = { method: "POST", headers: { "X-CSRFToken": csrfToken(), "HX-Request": "true" }, body: new URLSearchParams({ answers }) };
  const response = await fetch(`${sheet.form.dataset.url}refresh/`, options).catch(() => null);
  const offers = response?.ok && (await response.json());
  if (!offers || ticket !== refreshes) return;
  for (const cell of cells) if (!cell.typing) cell.suggest(offers[cell.key]);
  if (document.activeElement === current.input && !current.typing) focus(current);
}

function pick(index) {
  const value = current?.candidates()[index]?.[0];
  if (value === undefined || sheet.readOnly) return;
  if (!current.typing) sheet.remember(current);
  current.set({ value, how: "picked" });
  focus(current);
  refresh(current);
}

function editText(action, text = "") {
  const values = { action, text, token_id: current.token.dataset.token };
  send("POST", `${sheet.form.dataset.url}text/`, values, { stayAt: sheet.cells.indexOf(current) });
}

function ask(action) {
  const field = byId("change-text");
  change.dataset.action = action;
  change.returnValue = "";
  field.value = action === "insert" ? "" : current.form;
  for (const button of change.querySelectorAll(".row button")) button.classList.toggle("primary", button.value === action);
  palette.lendTo(byId("change-palette"));
  change.showModal();
  field.focus();
}

byId("change-text").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  change.close(change.dataset.action);
});

change.addEventListener("close", () => {
  palette.lendTo(null);
  if (change.returnValue) editText(change.returnValue, byId("change-text").value);
});

function follow(name) {
  const link = desk.querySelector(`[data-go=${name}]`);
  if (link && sheet?.blind === false && ["before", "after"].includes(name)) send("GET", link.href);
  else link?.click();
  return link;
}

async function run(command) {
  if (command === "help") return byId("help").showModal();
  if (command === "palette") return palette.open();
  if (command === "before" || command === "after") return follow(command);
  if (command === "undo") {
    const cell = sheet?.takeBack();
    if (!cell) return send("POST", desk.dataset.undoUrl);
    trouble.hidden = true;
    addTags = false;
    focus(cell);
    return refresh(cell);
  }
  if (command === "occurrences" && follow(command)) return;
  if (!current) return;
  if (command === "occurrences" || command === "comment") {
    if (sheet.blind) return;
    await panel.loadAbout(current);
    return command === "comment" ? byId("comment")?.focus() : follow("concordance");
  }
  if (sheet.readOnly) return;
  if (command === "skip") return send("POST", `${sheet.form.dataset.url}skip/`);
  return ["correct", "split", "insert"].includes(command) ? ask(command) : editText(command);
}

// Returns false for a key that the browser should deal with.
function keyInCell(event, cell) {
  const { key } = event;
  const digit = /^[1-9]$/.test(key);
  if (key === "Tab") {
    focus(sheet.nextDoubt(cell, event.shiftKey ? -1 : 1) ?? cell);
  } else if (key === "Escape") {
    if (cell.typing) focus(cell.edit && sheet.takeBack() || cell);
    else sheet.form.querySelector("button")?.focus();
  } else if (key in MOVES && !caretCanMove(cell, MOVES[key][0])) {
    focus(sheet.beside(cell, ...MOVES[key]));
  } else if (key === "F2") {
    beginTyping(cell);
    cell.input.setSelectionRange(cell.input.value.length, cell.input.value.length);
  } else if (digit && !cell.typing && cell.candidates().length) {
    pick(key - 1);
  } else if (digit && cell.typing && cell.layer === "pos" && cell.candidates().length && !cell.completions().some((tag) => tag[cell.input.value.length] === key)) {
    pick(key - 1);
  } else {
    return false;
  }
  return true;
}

function caretCanMove({ typing, input }, step) {
  return typing && ((step < 0 && input.selectionEnd > 0) || (step > 0 && input.selectionStart < input.value.length));
}

function beginTyping(cell) {
  if (!cell.typing) sheet.remember(cell);
  cell.typing = true;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const cell = sheet?.cellOf(target);
  const control = event.ctrlKey || event.metaKey;
  if (event.isComposing || target.closest("dialog") || (!cell && target.matches("input"))) {
    if (key === "Escape" && target.id === "comment") focus(current);
    return;
  }
  // AltGr is Control with Alt on Windows, and Option alone types accents on a Mac.
  const shortcut = event.altKey && event.ctrlKey === MAC && SHORTCUTS[event.code];
  if (request && cell && !control) event.preventDefault();
  else if (shortcut) run(shortcut);
  else if (control && !event.altKey && key === "z") event.repeat || request || run("undo");
  else if (control && !event.altKey) return;
  else if (key === "?" && !cell?.typing) run("help");
  else if (key === "Enter" && (cell || target === document.body)) event.repeat || confirmSentence();
  else if (!cell || !keyInCell(event, cell)) return;
  event.preventDefault();
});

desk.addEventListener("input", ({ target }) => {
  const cell = sheet?.cellOf(target);
  if (!cell) return;
  beginTyping(cell);
  addTags = false;
  cell.set({ value: target.value, how: "typed" });
  panel.show(cell);
});

desk.addEventListener("focusin", ({ target }) => {
  const cell = sheet?.cellOf(target);
  if (!cell) return;
  if (current !== cell && current?.typing) {
    current.finishTyping();
    if (current.edit) refresh(current);
  }
  const left = current;
  current = cell;
  if (left !== cell) for (const each of [left, cell]) each?.paint();
  if (cell !== clicked) clicked = undefined;
  panel.show(cell);
});

desk.addEventListener("mousedown", (event) => {
  const { target } = event;
  const cell = sheet?.cellOf(target) ?? sheet?.cellOf(target.closest(".form")?.nextElementSibling);
  // A second click in a cell places the caret.
  if (cell && target === document.activeElement && (cell === clicked || cell.typing)) return beginTyping(cell);
  clicked = cell;
  if (cell || target.closest("[data-pick], [data-command]")) event.preventDefault();
  focus(cell);
});

desk.addEventListener("click", ({ target }) => {
  const data = target.closest("[data-pick], [data-command]")?.dataset;
  if (data?.pick && !request) pick(Number(data.pick));
  if (data?.command) run(data.command);
});

desk.addEventListener("submit", (event) => {
  if (event.target !== sheet?.form) return;
  event.preventDefault();
  confirmSentence();
});

byId("about").addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.requestConfig.verb === "post") focus(current);
});

start();
