// The answers beside the codeframe: a theme's, those with none, or those that a search finds.

let listing = { key: null, items: [], near: [], total: 0, distinct: 0 };
let listRequests = 0;
const examples = new Map(); // the answers that are ticked for a new theme, by row

function themeLabel(id) {
  const mark = badge(id);
  mark.ariaHidden = "true";
  return element("span", "label", mark, make("bdi", {}, themeName(id)));
}

// A screen reader hears the evidence as marked text, without a bare number after it.
function evidence(item, theme, patterns = []) {
  const pieces = marked(item.text, item.marks.filter((mark) => !theme || mark.theme === theme), patterns);
  for (const piece of pieces) if (piece.classList?.contains("badge")) piece.ariaHidden = "true";
  return pieces;
}

const whereFrom = ({ where }) => (typeof where === "number" ? `Row ${number(where)}` : where);

function answerItem(item) {
  const patterns = place.search ? searchPatterns(place.search, true) : [];
  const labels = item.themes.map(({ id, tone }) => {
    const label = themeLabel(id);
    if (state.coding.showsTone) label.append(element("span", `tone ${tone}`, tone));
    return label;
  });
  const tick = make("input", { type: "checkbox", checked: examples.has(item.row), "data-key": `example ${item.row}` });
  tick.onchange = () => {
    if (tick.checked) examples.set(item.row, item.gist);
    else examples.delete(item.row);
    drawDetailHead();
  };
  const about = [whereFrom(item), item.copies > 1 && `given ${number(item.copies)} times`, item.checked && "checked"];
  const correct = button("Edit themes", () => go({ view: "check", picked: item.row }), {
    className: "plain link",
    ariaLabel: `Edit themes of ${whereFrom(item)}`,
    "data-key": `correct ${item.row}`,
  });
  const tags = [
    !shownTheme() && make("label", {}, tick, " Use as an example", make("span", { className: "unseen" }, `: ${whereFrom(item)}`)),
    ...labels,
    make("bdi", { className: "where" }, about.filter(Boolean).join(", ")),
    correct,
  ];
  const text = make("p", { dir: "auto" }, evidence(item, shownTheme()?.id, patterns));
  return make("li", {}, text, make("div", { className: "tags" }, tags));
}

function listQuery() {
  const theme = shownTheme();
  if (!theme) return place.search ? { search: place.search } : {};
  return { theme: theme.id, tone: byId("tone").value, ...(byId("order").value && { weakest: 1 }) };
}

function emptyList() {
  if (place.search) return "No answer has these words.";
  if (!shownTheme()) return "Every answer has a theme.";
  return byId("tone").value ? "No answer has this theme in that tone." : "No answer has this theme yet. Define it, or check some answers.";
}

// Load the first page again or, with `more`, the next one. As many as were shown stay shown.
const loadAnswers = showingErrors(async (more = false) => {
  const [query, request] = [listQuery(), ++listRequests];
  const key = JSON.stringify([state.question, query]);
  const wanted = key === listing.key ? listing.items.length + more : 0;
  let items = more ? listing.items : [];
  let page;
  do {
    page = await ask(`answers?${new URLSearchParams({ ...query, start: items.length })}`);
    if (request !== listRequests) return;
    items = [...items, ...page.items];
  } while (items.length < Math.min(wanted, page.distinct));
  if (key !== listing.key) byId("detail").scrollTop = 0;
  const firstNew = more && items[listing.items.length];
  listing = { ...page, key, items };
  drawDetailHead();
  const list = (shown) => make("ul", { className: "answers" }, shown.map(answerItem));
  redraw(
    byId("answers"),
    items.length ? list(items) : make("p", { className: "empty" }, emptyList()),
    items.length < page.distinct && button(`Show more (${number(page.distinct - items.length)} left)`, () => loadAnswers(true)),
    page.near.length > 0 && [make("h3", {}, "Alike in meaning"), list(page.near)],
  );
  if (firstNew) document.querySelector(`[data-key="correct ${firstNew.row}"]`)?.focus();
});

const propose = showingErrors(async () => {
  const target = byId("proposals");
  redraw(target, make("p", { className: "empty waiting", role: "status" }, "Looking for themes among them…"));
  const { themes } = await ask("proposals").finally(() => redraw(target));
  if (shownTheme() || place.search) return;
  const cards = themes.map((theme) => partCard(theme, button("Add", () => add(theme.name, theme.examples), { ariaLabel: `Add ${theme.name}` })));
  redraw(target, cards.length ? cards : make("p", { className: "empty" }, "These answers share no further theme."));
  say(`${counted(themes.length, "theme")} proposed.`);
});
