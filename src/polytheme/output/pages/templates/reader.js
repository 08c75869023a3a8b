// Filter the answers. The filters, the search and the page are kept in the address.

const PAGE = 20;
// A printout holds all the answers that were chosen. With no choice made, it holds one page unless they are few.
const MOST_PRINTED = { chosen: 10000, all: 200 };
const [form, tally, back, next] = ["filters", "tally", "back", "next"].map(byId);
const fields = [...form.querySelectorAll("[name]")];
const field = (name) => fields.find((control) => control.name === name);

let view = { rows: [], themes: null, patterns: [], page: 1 };
let folded = null; // the texts, ready to search

// Return the ids of the theme or the net that a list has chosen, or null if it has none.
function chosenThemes(name) {
  const ids = field(name)?.selectedOptions[0]?.dataset.themes;
  return ids === undefined ? null : new Set(ids.split(",").filter(Boolean).map(Number));
}

function textFilter() {
  const [themes, others] = ["theme", "with"].map(chosenThemes);
  const [choice, tone] = [field("theme").value, field("tone")?.value];
  const has = (mark) => mark.tone === tone || (mark.tone === "mixed" && tone !== "neutral");
  return (text) => {
    if (!themes && (choice ? text[1] !== choice : text[1] === "non-answer")) return false;
    if (!themes && !others && !tone) return true;
    const marks = marksOf(text);
    if (others && !marks.some(({ theme }) => others.has(theme))) return false;
    return marks.some((mark) => (!themes || themes.has(mark.theme)) && (!tone || has(mark)));
  };
}

function matchingRows(patterns) {
  const passes = data.texts.map(textFilter());
  const segments = data.segments.map((parts, n) => [parts, field(`by${n + 1}`)?.value]).filter(([, value]) => value);
  if (patterns.length) folded ??= data.texts.map(([words]) => fold(words));
  const isNamed = (name) => patterns.every((pattern) => holds(fold(name), pattern));
  const named = new Set(Object.keys(data.names).filter((id) => isNamed(data.names[id])).map(Number));
  const found = (place, source) =>
    patterns.every((pattern) => holds(folded[place], pattern) || (typeof source === "string" && holds(fold(source), pattern))) ||
    (named.size > 0 && marksOf(data.texts[place]).some(({ theme }) => named.has(theme)));
  return [...data.rows.keys()].filter(
    (row) =>
      passes[data.rows[row]] &&
      segments.every(([parts, value]) => parts[row] === Number(value) || parts[row].includes?.(Number(value))) &&
      found(data.rows[row], data.sources[row]),
  );
}

function find(page) {
  let patterns = searchPatterns(field("q").value, false);
  let rows = matchingRows(patterns);
  // While a word is still being typed, its start is all there is to go by.
  if (!rows.length && patterns.length) rows = matchingRows((patterns = searchPatterns(field("q").value, true)));
  const themes = chosenThemes("theme") && new Set(["theme", "with"].flatMap((name) => [...(chosenThemes(name) ?? [])]));
  view = { rows, themes, patterns, page: Math.max(Math.min(page, Math.ceil(rows.length / PAGE)), 1) };
  show();
}

function show(first = (view.page - 1) * PAGE, size = PAGE) {
  const last = Math.min(first + size, view.rows.length);
  byId("list").replaceChildren(...view.rows.slice(first, last).map((row) => answerItem(row, view.themes, view.patterns)));
  const choices = fields
    .filter((control) => control.value.trim())
    .map((control) => control.selectedOptions?.[0].dataset.label ?? `"${control.value.trim()}"`);
  const range = `${number(first + 1)} to ${number(last)} of ${number(view.rows.length)}`;
  tally.textContent = [view.rows.length ? range : "Nothing matches", ...choices].join(" · ");
  back.disabled = first === 0;
  next.disabled = last === view.rows.length;
}

function writeAddress() {
  const values = new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  if (view.page > 1) values.set("page", view.page);
  history.replaceState(null, "", `#answers${String(values) && "?"}${values}`);
}

function readAddress() {
  const [section, query] = location.hash.split("?");
  // A link to another section leaves the answers as they are.
  if (section !== "#answers" && tally.textContent) return;
  const values = new URLSearchParams(query);
  for (const control of fields) {
    control.value = values.get(control.name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  find(Number.parseInt(values.get("page"), 10) || 1);
  if (section === "#answers") {
    tally.focus({ preventScroll: true });
    byId("answers").scrollIntoView();
  }
}

function turn(by) {
  view.page += by;
  show();
  writeAddress();
  tally.focus();
  tally.scrollIntoView({ block: "start" });
}

form.addEventListener("input", () => {
  find(1);
  writeAddress();
});
back.addEventListener("click", () => turn(-1));
next.addEventListener("click", () => turn(1));
addEventListener("hashchange", readAddress);
// A link to the view that is already open changes nothing in the address.
addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && readAddress());
addEventListener("beforeprint", () => {
  if (fields.some(({ value }) => value) || view.rows.length <= MOST_PRINTED.all) show(0, MOST_PRINTED.chosen);
});
addEventListener("afterprint", () => show());
byId("reader").hidden = false;
readAddress();
