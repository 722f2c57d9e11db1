// The side panel: candidates at once, and the rest from the server once the cursor rests.

const REST_MS = 120;
const byId = (id) => document.getElementById(id);
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });
let shownToken, timer, loading;

function element(name, text) {
  return Object.assign(document.createElement(name), { textContent: text });
}

function candidate([value, probability], index, cell) {
  const button = Object.assign(element("button", ""), { type: "button", tabIndex: -1 });
  const chance = probability === undefined ? "" : probability < 0.005 ? "< " + percent.format(0.01) : percent.format(Math.min(probability, 0.99));
  button.append(element("small", index + 1), element("span", value), element("small", chance));
  button.dataset.pick = index;
  button.ariaPressed = value === cell.input.value;
  if (cell.layer === "pos") button.title = cell.sheet.data.tags[value] ?? "";
  const item = element("li", "");
  item.append(button);
  return item;
}

export function loadAbout(cell) {
  clearTimeout(timer);
  const url = byId("desk").dataset.tokenUrl.replace(/0\/$/, `${cell.token.dataset.token}/`);
  loading ??= window.htmx.ajax("GET", url, { source: "#about", target: "#about" }).catch(() => {});
  return loading;
}

export function show(cell) {
  const candidates = cell?.candidates() ?? [];
  const tag = cell?.layer !== "pos" ? undefined : cell.typing ? candidates[0]?.[0] : cell.input.value;
  const lookUp = (table) => (table && Object.hasOwn(table, tag) ? table[tag] : "");
  byId("word").textContent = cell?.form ?? "";
  byId("candidates").replaceChildren(...candidates.map((pair, index) => candidate(pair, index, cell)));
  byId("definition").textContent = lookUp(cell?.sheet.data.tags);
  byId("guideline").textContent = lookUp(JSON.parse(byId("guidelines")?.textContent ?? "{}"));
  if (cell?.token === shownToken) return;
  shownToken?.classList.remove("current");
  shownToken = cell?.token;
  shownToken?.classList.add("current");
  clearTimeout(timer);
  loading = undefined;
  window.htmx.trigger("#about", "htmx:abort");
  byId("about").replaceChildren();
  // An audit is blind: the panel would show the gold.
  if (cell && !cell.sheet.blind) timer = setTimeout(loadAbout, REST_MS, cell);
}
