// The themes in their nets, and the heading and actions of the one that is open.

const ticked = new Set();
const percent = (share) => `${(share * 100).toFixed(share < 0.1 ? 1 : 0)}%`;
const twoPlaces = (value) => (typeof value === "number" ? value.toFixed(2) : "–");

// Nets with their themes, and other themes on their own. The largest come first.
function outline() {
  const { themes, nets } = state.coding;
  const bySize = (a, b) => a.general - b.general || b.count - a.count;
  const groups = Object.entries(nets).map(([name, count]) => (
    { name, count, general: false, members: themes.filter(({ parent }) => parent === name).sort(bySize) }));
  return [...groups, ...themes.filter(({ parent }) => !parent)].sort(bySize);
}

function shownTheme() {
  if (place.search || place.theme === "none") return null;
  const [first] = outline();
  return themeOf(Number(place.theme)) ?? first?.members?.[0] ?? first ?? null;
}

function openTheme(theme, search = "") {
  if (search || theme !== "none") examples.clear();
  ticked.clear();
  go({ view: "codeframe", theme, search });
}

function untick() {
  ticked.clear();
  drawCodeframe();
}

function toneBar(theme, most) {
  const parts = state.coding.showsTone ? ["positive", "mixed", "neutral", "negative"].map((tone) => [tone, theme.tones[tone]]) : [["", theme.count]];
  return make("span", { className: "bar", ariaHidden: "true" }, parts.map(([tone, count]) => {
    const part = element("span", tone);
    part.style.width = `${(100 * count) / most}%`;
    return part;
  }));
}

function drawThemes() {
  const { themes, answers, uncoded, showsTone } = state.coding;
  const measured = typeof state.accuracy?.kappa === "number";
  const most = Math.max(1, ...themes.map(({ count }) => count));
  const sides = (theme) => (showsTone ? ["positive", "negative"].map((side) => [side, theme && theme.tones[side] + theme.tones.mixed]) : []);
  const row = (className, head, count, theme) => make("tr", { className },
    make("th", { scope: "row" }, make("span", { className: "name" }, head)),
    make("td", {}, number(count)),
    make("td", { className: "wide" }, percent(count / (answers || 1))),
    make("td", { className: "wide" }, theme && toneBar(theme, most)),
    sides(theme).map(([side, mentions]) => make("td", { className: side }, theme && number(mentions))),
    measured && make("td", { className: "wide" }, theme && twoPlaces(state.accuracy.themes[theme.id]?.kappa)));
  const opener = (content, id, isOpen) => {
    const open = () => {
      go({ theme: id, search: "" });
      if (matchMedia("(max-width: 58rem)").matches) byId("detail-title").focus();
    };
    return button(content, open, { className: "plain", ariaCurrent: isOpen ? "true" : null, "data-key": `open ${id}` });
  };
  const open = shownTheme();
  const themeRow = (theme) => {
    const tick = make("input", { type: "checkbox", checked: ticked.has(theme.id), ariaLabel: `Tick ${theme.name}`, "data-key": `tick ${theme.id}` });
    tick.onchange = () => {
      ticked[tick.checked ? "add" : "delete"](theme.id);
      drawSelection();
    };
    const classes = `${theme.parent ? "member" : ""} ${theme === open ? "current" : ""}`;
    return row(classes, [tick, opener(themeLabel(theme.id), theme.id, theme === open)], theme.count, theme);
  };
  const netRows = ({ name, count, members }) => {
    const properties = { className: "plain", ariaLabel: `Net ${name}: rename it`, title: "Rename this net", "data-key": `net ${name}` };
    const head = button(make("bdi", {}, name), () => move(members, `Rename the net ${quoted(name)}`), properties);
    return [row("net", head, count), ...members.map(themeRow)];
  };
  const none = !open && !place.search;
  const heading = (text, className = "") => make("th", { scope: "col", className }, text);
  const headings = [
    heading("Theme"), heading("Count"), heading("Share", "wide"), heading(make("span", { className: "unseen" }, "Chart"), "wide"),
    ...(showsTone ? [heading("Praise"), heading("Complaints")] : []), measured && heading("Kappa", "wide"),
  ];
  redraw(byId("themes"), make("thead", {}, make("tr", {}, headings)), make("tbody", {},
    outline().flatMap((top) => (top.members ? netRows(top) : [themeRow(top)])),
    row(none ? "current" : "", opener(make("bdi", {}, "No theme"), "none", none), uncoded)));
}

const tickedThemes = () => state.coding.themes.filter(({ id }) => ticked.has(id)).sort((a, b) => b.count - a.count);

function drawSelection() {
  const count = tickedThemes().length;
  byId("ticked").textContent = count ? `${counted(count, "theme")} ticked` : "Tick several to edit them together.";
  byId("merge-ticked").disabled = count < 2;
  byId("move-ticked").disabled = byId("drop-ticked").disabled = count < 1;
}

function drawDetailHead() {
  const theme = shownTheme();
  const action = (text, onclick, className = "") => button(text, onclick, { className, "data-key": text.split(" ")[0] });
  const found = listing.key === JSON.stringify([state.question, listQuery()]) ? answerCount(listing.total) : "";
  byId("filters").hidden = !theme;
  byId("tone-choice").hidden = !state.coding.showsTone;
  byId("detail-title").textContent = theme?.name ?? (place.search ? `Search for ${quoted(place.search)}` : "No theme");
  if (theme) {
    const about = [answerCount(theme.count), theme.parent && `in the net ${quoted(theme.parent)}`, theme.tone && `only ${theme.tone}`];
    byId("detail-about").textContent = `${about.filter(Boolean).join(", ")}. ${theme.description}`;
    return redraw(
      byId("detail-actions"),
      action("Rename", () => rename(theme)),
      state.coding.themes.length > 1 && action("Merge", () => merge([theme])),
      action("Split", () => split(theme)),
      action("Move to net", () => move([theme])),
      action("Define", () => define(theme)),
      action("Drop", once(() => drop([theme]))),
      action("Check its doubts", () => go({ view: "check", queue: theme.id })),
    );
  }
  byId("detail-about").textContent = `${found && `${found}. `}Tick some as examples, and make a theme of them.`;
  const label = examples.size ? `Add a theme from ${counted(examples.size, "example")}` : "Add a theme";
  return redraw(
    byId("detail-actions"),
    action(label, () => add(place.search, [...examples.values()], place.search, [...examples.keys()]), "primary"),
    !place.search && state.coding.uncoded > 0 && action("Propose themes", propose),
  );
}

let listedFor = null;

function drawCodeframe() {
  const { themes, answers, revision } = state.coding;
  byId("totals").textContent = themes.length
    ? `${counted(themes.length, "theme")} in ${answerCount(answers)}. Read each theme’s answers and put the themes right. Then check some answers.`
    : `There are no themes in these ${answerCount(answers)} yet. Add one, or search the answers.`;
  drawThemes();
  drawSelection();
  drawDetailHead();
  const wanted = JSON.stringify([state.question, revision, listQuery()]);
  if (wanted === listedFor) return;
  listedFor = wanted;
  redraw(byId("proposals"));
  loadAnswers();
}

byId("search-form").onsubmit = (event) => {
  event.preventDefault();
  openTheme("", byId("search").value.trim());
  byId("detail-title").focus();
};
byId("add").onclick = () => add();
byId("merge-ticked").onclick = () => merge(tickedThemes());
byId("move-ticked").onclick = () => move(tickedThemes());
byId("drop-ticked").onclick = () => drop(tickedThemes());
byId("tone").onchange = byId("order").onchange = drawCodeframe;
