"use strict";

const PAGE = 20;
const byId = (id) => document.getElementById(id);
const { noun, names, sources, texts, rows } = JSON.parse(byId("data").textContent);
const colours = Number(byId("data").dataset.colours);
const [search, filter, tally, back, next] = ["search", "filter", "tally", "back", "next"].map(byId);

let found = []; // the numbers of the rows that match
let first = 0;
let chosen = null; // the ids of the themes to show, or null for any
let folded = null; // the texts and sources, ready to search

const number = (count) => count.toLocaleString("en");
const fold = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// A text is [words, status, theme, start, end, theme, start, end, ...], strongest first.
function marksOf(text) {
  const marks = [];
  for (let n = 2; n < text.length; n += 3) {
    marks.push({ theme: text[n], start: text[n + 1], end: text[n + 2] });
  }
  return marks;
}

function passes(text) {
  if (!chosen) return filter.value === "all" ? text[1] !== "non-answer" : text[1] === filter.value;
  for (let n = 2; n < text.length; n += 3) {
    if (chosen.has(text[n])) return true;
  }
  return false;
}

function find() {
  const ids = filter.selectedOptions[0].dataset.themes;
  chosen = ids === undefined ? null : new Set(ids.split(",").filter(Boolean).map(Number));
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  if (words.length) folded ??= { texts: texts.map(([text]) => fold(text)), sources: sources.map(fold) };
  found = [];
  rows.forEach((place, row) => {
    if (place < 0 || !passes(texts[place])) return;
    const holds = (word) => folded.texts[place].includes(word) || folded.sources[row]?.includes(word);
    if (words.every(holds)) found.push(row);
  });
  show(0);
}

function badge(theme) {
  const node = element("span", `badge c${theme % colours}`, theme);
  node.title = names[theme];
  return node;
}

function marked(words, marks) {
  const characters = Array.from(words); // offsets count code points
  const edges = new Set([0, characters.length, ...marks.flatMap(({ start, end }) => [start, end])]);
  const paragraph = element("p", "");
  paragraph.dir = "auto";
  let from = 0;
  for (const to of [...edges].sort((a, b) => a - b).slice(1)) {
    const piece = characters.slice(from, to).join("");
    const over = marks.filter(({ start, end }) => start <= from && to <= end);
    paragraph.append(over.length ? element("mark", `c${over[0].theme % colours}`, piece) : piece);
    // A word inside a statement of the same theme needs no badge of its own.
    const ending = new Set(over.map(({ theme }) => theme));
    for (const { theme, end } of over) if (end > to) ending.delete(theme);
    paragraph.append(...[...ending].map(badge));
    from = to;
  }
  return paragraph;
}

function item(row) {
  const [words, status] = texts[rows[row]];
  const marks = marksOf(texts[rows[row]]);
  const themes = [...new Set(marks.map(({ theme }) => theme))];
  const labels = themes.map((id) => element("span", "label", badge(id), element("bdi", "", names[id])));
  const other = status === "uncoded" ? "No theme" : "Non-answer";
  const where = element("bdi", "where", sources[row] ?? `Row ${number(row + 1)}`);
  const body = marked(words, marks.filter(({ theme }) => !chosen || chosen.has(theme)));
  return element("li", noun, body, element("div", "tags", ...(labels.length ? labels : [other])), where);
}

function show(start) {
  first = start;
  const last = Math.min(first + PAGE, found.length);
  byId("list").replaceChildren(...found.slice(first, last).map(item));
  const narrowed = [
    filter.value === "all" ? "" : ` · ${filter.selectedOptions[0].text.replace(/ \([\d,]+\)$/, "")}`,
    search.value.trim() ? ` · "${search.value.trim()}"` : "",
  ].join("");
  const range = `${number(first + 1)} to ${number(last)} of ${number(found.length)}`;
  tally.textContent = (found.length ? range : "Nothing matches") + narrowed;
  back.disabled = first === 0;
  next.disabled = last === found.length;
}

function turn(by) {
  show(first + by);
  tally.focus();
  tally.scrollIntoView({ block: "start" });
}

search.addEventListener("input", find);
filter.addEventListener("change", find);
back.addEventListener("click", () => turn(-PAGE));
next.addEventListener("click", () => turn(PAGE));
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", () => {
    filter.value = link.dataset.show;
    search.value = "";
    find();
  });
}
// A browser restores the controls after the script has run, when one comes back to the page.
addEventListener("pageshow", find);
byId("reader").hidden = false;
