// The sentence on the screen: its cells, what was suggested for them, and what has been edited.

import { keep, recall } from "./pending.js";

// Case=Nom|Number=Sing|Poss=Yes is shown as Nom.Sing.Poss until the cursor is in it.
function inShort(morph) {
  const features = morph.split("|").map((feature) => feature.split("="));
  if (!features.every((feature) => feature.length === 2)) return morph;
  return features.map(([name, value]) => (value === "Yes" ? name : value)).join(".");
}

class Cell {
  constructor(input, sheet) {
    this.input = input;
    this.sheet = sheet;
    this.token = input.parentElement;
    this.layer = input.dataset.layer;
    this.key = `${this.token.dataset.token}:${this.layer}`;
    this.offer = sheet.data.offers[this.key];
    this.state = ["confirmed", "swept", "suggested", "doubtful"].find((s) => input.classList.contains(s));
    this.shown = input.value;
    // An audit must not start from edits that were made with the suggestions in view.
    this.storeKey = sheet.blind ? `audit:${this.key}` : this.key;
    this.edit = sheet.readOnly ? null : recall(this.storeKey);
    if (this.edit || sheet.readOnly || this.layer === "morph") this.paint();
  }

  get form() {
    return this.token.querySelector(".form").textContent;
  }

  get typing() {
    return this.input.classList.contains("typing");
  }

  set typing(on) {
    this.input.classList.toggle("typing", on);
  }

  get isOpen() {
    return this.state === "suggested" || this.state === "doubtful";
  }

  get gold() {
    return this.isOpen ? "" : this.shown;
  }

  // Whether someone has confirmed another value since this edit was made.
  get clashes() {
    return Boolean(this.edit && this.gold) && this.gold !== this.edit.over && this.gold !== this.edit.value;
  }

  paint() {
    const full = this.edit?.value ?? this.shown;
    const value = this.layer === "morph" && this.input !== document.activeElement ? inShort(full) : full;
    const typing = this.typing;
    if (this.input.value !== value) this.input.value = value;
    this.input.size = Math.max(2, value.length + 1);
    this.input.readOnly = this.sheet.readOnly;
    this.input.className = `cell ${this.layer} ${this.edit ? "edited" : this.state}`;
    this.typing = typing;
  }

  set(edit) {
    this.edit = edit && { ...edit, over: this.gold };
    this.paint();
    keep(this.storeKey, this.edit);
  }

  suggest(offer) {
    if (this.edit || !this.isOpen || !offer) return;
    this.offer = offer;
    this.shown = offer.value;
    this.state = offer.confidence < this.sheet.data.doubtful ? "doubtful" : "suggested";
    this.paint();
  }

  // The tags that begin with what has been typed: an exact one first, then the likeliest.
  completions() {
    const typed = this.input.value.trim();
    const likely = (this.offer?.candidates ?? []).map(([tag]) => tag);
    const tags = [...new Set([...likely, ...Object.keys(this.sheet.data.tags)])];
    const rank = (tag) => (tag === typed ? 0 : tag.length === typed.length ? 1 : 2);
    const fitting = tags.filter((tag) => tag.toLowerCase().startsWith(typed.toLowerCase()));
    return fitting.sort((a, b) => rank(a) - rank(b));
  }

  // Pairs of a value and its probability, in the order of the keys 1 to 9.
  candidates() {
    const offered = this.offer?.candidates ?? [];
    if (this.layer !== "pos" || !this.typing) return offered;
    return this.completions().slice(0, 9).map((tag) => [tag, offered.find(([t]) => t === tag)?.[1]]);
  }

  finishTyping() {
    if (this.typing && this.layer === "pos" && this.edit?.value.trim()) {
      this.set({ value: this.completions()[0] ?? this.edit.value, how: "typed" });
    }
    this.typing = false;
  }

  // In the order of annotator.services.answers.Answer.
  answer() {
    const offer = this.isOpen ? this.offer : undefined;
    const value = this.edit?.value ?? this.shown;
    const how = this.edit && value !== this.shown ? this.edit.how : "accepted";
    const id = Number(this.token.dataset.token);
    return [id, this.layer, value, how, offer?.value ?? "", offer?.confidence ?? null, offer?.known ?? false];
  }
}

export class Sheet {
  constructor(form) {
    this.form = form;
    this.data = JSON.parse(form.querySelector("#suggestions").textContent);
    this.blind = form.dataset.queue === "audit";
    this.readOnly = "readonly" in form.dataset;
    this.cells = [...form.querySelectorAll(".cell")].map((input) => new Cell(input, this));
    this.depth = this.cells[0].token.querySelectorAll(".cell").length;
    this.undoable = [];
  }

  cellOf(element) {
    return this.cells.find((cell) => cell.input === element);
  }

  // Along the text, or through a token's layers.
  beside(cell, tokens, layers) {
    const index = this.cells.indexOf(cell);
    const layer = (index % this.depth) + layers;
    return layer >= 0 && layer < this.depth ? this.cells[index + tokens * this.depth + layers] : undefined;
  }

  // It wraps around. With no doubt left, it is simply the next cell.
  nextDoubt(cell, direction) {
    const index = this.cells.indexOf(cell);
    const others = [...this.cells.slice(index + 1), ...this.cells.slice(0, Math.max(index, 0))];
    if (direction < 0) others.reverse();
    return others.find((other) => other.state === "doubtful" && !other.edit) ?? others[0];
  }

  remember(cell) {
    this.undoable.push([cell, cell.edit]);
  }

  // Returns the cell, or nothing if there is no unsent edit.
  takeBack() {
    const [cell, edit] = this.undoable.pop() ?? [this.cells.findLast((c) => c.edit), null];
    cell?.set(edit);
    return cell;
  }

  acknowledge() {
    for (const cell of this.cells) if (cell.edit) keep(cell.storeKey, null);
  }
}
