// Edits to the codeframe, undoing, and the export.

const quoted = (name) => `“${name}”`;
const wordList = (text) => text.split(/[,|;\n]/).map((word) => word.trim()).filter(Boolean);
const ownSteps = new Set(); // those that this tab made
let editing = Promise.resolve(); // edits go in turn, so that two quick undos take back two steps

function edit(name, values) {
  const numbering = state.coding?.numbering ?? "";
  const done = editing.then(async () => {
    if (["undo", "redo"].includes(name) && !state[name]) return [];
    const known = new Set(state.coding?.themes.map(({ id }) => id));
    say("Working…");
    const reply = await ask(`edit/${name}`, { numbering, with: typeof values === "function" ? values() : values });
    showTrouble(null);
    if (reply.state.question !== state.question) return [];
    takeState(reply.state);
    ownSteps.add(`${state.question} ${reply.step.revision}`);
    const verb = reply.step.undone ? "Undone" : name === "redo" ? "Redone" : "Saved";
    const moved = state.coding?.moved ? ` The themes of ${answerCount(state.coding.moved)} changed.` : "";
    say(`${verb}: ${reply.step.summary.join(". ")}.${moved}`);
    return state.coding?.themes.filter(({ id }) => !known.has(id));
  });
  editing = done.catch(() => say(""));
  return done;
}

// The step is named, so that the server refuses if it is not the one that this page last saw.
const stepBack = showingErrors(async (name) => {
  inFlight += 1;
  try {
    await checkSaved;
    await edit(name, () => ({ revision: state[name].revision }));
    if (place.view === "check") await loadCard();
  } finally {
    inFlight -= 1;
  }
});

function rename(theme) {
  const name = textInput(theme.name, { required: true });
  openDialog(`Rename ${quoted(theme.name)}`, field("Name", name), "Rename", () => edit("rename", { id: theme.id, name: name.value }));
}

function merge(themes) {
  const others = state.coding.themes.filter((theme) => theme.id !== themes[0].id);
  const other = themes.length === 1 && choice(others.map(({ id, name }) => [id, name]));
  const chosen = () => (other ? [themeOf(Number(other.value)), ...themes] : themes);
  const name = textInput(chosen()[0].name, { required: true });
  if (other) other.onchange = () => (name.value = chosen()[0].name);
  const about = make("p", { dir: "auto" }, `An answer gets the merged theme if it had any of ${themes.map((t) => quoted(t.name)).join(", ")}.`);
  const title = other ? `Merge ${quoted(themes[0].name)}` : `Merge ${themes.length} themes`;
  openDialog(title, [other ? field("Into", other) : about, field("Name of the merged theme", name)], "Merge", async () => {
    const ids = chosen().map(({ id }) => id);
    await edit("merge", { ids, name: name.value });
    openTheme(ids[0]);
  });
}

function move(themes, title = `Move ${themes.length > 1 ? counted(themes.length, "theme") : quoted(themes[0].name)}`) {
  const nets = make("datalist", { id: "nets" }, Object.keys(state.coding.nets).map((value) => make("option", { value })));
  const name = textInput(themes[0].parent);
  name.setAttribute("list", "nets");
  const hint = "Choose one or type a new name. Leave it empty for none.";
  const about = make("p", { className: "soft" }, "A net groups themes, and counts each answer once.");
  openDialog(title, [about, field("Net", name, hint), nets], "Save", async () => {
    await edit("group", { ids: themes.map(({ id }) => id), name: name.value.trim() || null });
    untick();
  });
}

const drop = showingErrors(async (themes) => {
  await edit("drop", { ids: themes.map(({ id }) => id) });
  byId("themes-title").focus({ preventScroll: true });
});

function partCard(theme, action) {
  const head = make("span", { className: "grow" }, make("b", { dir: "auto" }, theme.name), make("span", { className: "soft" }, ` ${answerCount(theme.count)}`));
  const quotes = theme.examples.map((text) => make("q", { dir: "auto" }, text));
  return make("div", { className: "part" }, make("div", { className: "row" }, head, action), quotes);
}

function split(theme) {
  const ways = [2, 3, 4, 5, 6].map((count) => [count, `${count} parts, by subject`]);
  const way = choice([...ways, ...(state.coding.readsTone ? [["tone", "praise, complaints and neutral mentions"]] : [])]);
  const preview = make("div", { "aria-live": "polite" });
  const values = () => ({ id: theme.id, n_themes: Number(way.value) || way.value });
  way.onchange = async () => {
    const asked = way.value;
    redraw(preview, make("p", { className: "empty waiting" }, "Working out the parts…"));
    const shown = await ask("preview", { numbering: state.coding.numbering, with: values() }).then(
      ({ parts }) => [make("h3", {}, "Preview"), ...parts.map((part) => partCard(part))],
      (error) => make("p", { className: "error" }, error.message),
    );
    if (way.value === asked) redraw(preview, shown);
  };
  openDialog(`Split ${quoted(theme.name)}`, [field("Into", way), preview], "Split", async () => {
    const [first] = await edit("split", values());
    if (first) openTheme(first.id);
  });
  way.onchange();
}

function define(theme) {
  const description = textInput(theme.description);
  const [always, never] = [theme.always, theme.never].map((words) => textInput(words.join(", ")));
  const tones = ["negative", "positive", "neutral", "not positive", "not negative"].map((tone) => [tone, `only ${tone}`]);
  const tone = choice([["any", "any"], ...tones], theme.tone || "any");
  const fields = [
    field("Description", description, "One sentence on what it means."),
    field("Words that always give it", always, "Put commas between them. refund* takes any ending."),
    field("Words that never give it", never),
    state.coding.readsTone && field("Tone", tone),
  ];
  openDialog(`Define ${quoted(theme.name)}`, fields, "Save", async () => {
    const before = { description: theme.description, always: theme.always, never: theme.never, tone: theme.tone || "any" };
    const after = { description: description.value, always: wordList(always.value), never: wordList(never.value), tone: tone.value };
    const changed = Object.entries(after).filter(([cell, value]) => String(value) !== String(before[cell]));
    if (changed.length) await edit("define", { id: theme.id, ...Object.fromEntries(changed) });
  });
}

function add(suggested = "", examples = [], words = "", rows = []) {
  const name = textInput(suggested.charAt(0).toUpperCase() + suggested.slice(1), { required: true });
  const always = make("input", { type: "checkbox", checked: Boolean(words) && !examples.length });
  const guide = examples.length ? `its name and ${counted(examples.length, "example")}` : "its name";
  const content = [
    field("Name", name),
    make("p", { className: "soft" }, `It is learnt from ${guide}. Checking some answers afterwards sets its border.`),
    words && make("label", { className: "row" }, always, make("span", { className: "grow" }, `Always give it to answers that say ${quoted(words)}`)),
  ];
  openDialog("New theme", content, "Add theme", async () => {
    const [added] = await edit("add", { name: name.value, examples, rows, always: always.checked ? [`${words}*`] : [] });
    if (added) openTheme(added.id);
  });
}

// Nothing is sent until the user has read what would be, and to where.
const offerLlm = showingErrors(async () => {
  const plan = state.llm && !state.llm.busy && (await ask("llm"));
  const codes = plan?.codes > 0 && `code ${answerCount(plan.codes)}`;
  const work = [plan?.writes && "rewrite the draft codeframe", codes].filter(Boolean).join(" and ");
  const idle = state.llm ? (state.llm.busy ? "It is at work." : "It has nothing left to do.") : "To ask one, run the command with --llm.";
  const undo = showingErrors(async () => {
    dialog.close();
    await edit("undo_llm", {});
  });
  const content = [
    make("p", {}, work ? `It will ${work}. Your own decisions overrule it, and its checks never count as yours.` : idle),
    work && make("p", {}, make("b", {}, plan.announcement)),
    state.hasLlmWork && make("p", {}, button("Undo all its work", undo)),
  ];
  openDialog("Language model", content, "Send", work && (() => ask("llm", { announcement: plan.announcement })));
});

const EXPORTS = {
  "report.html": "the report, to send on",
  "coded.xlsx": "your rows with their themes, and all tables",
  "coded.csv": "the same rows as plain text",
  "codebook.csv": "the themes",
  "themes.polytheme": "the model, for the next wave",
};

async function exportFiles() {
  const content = make("div", { "aria-live": "polite" }, make("p", { className: "empty waiting" }, "Writing the report and the tables…"));
  openDialog("Export", content);
  const files = ({ id, name, folder }) => [
    state.questions.length > 1 && make("h3", { dir: "auto" }, name),
    make("p", {}, "Written to ", make("b", {}, folder), ":"),
    make("ul", {}, Object.entries(EXPORTS).map(([file, use]) =>
      make("li", {}, make("a", { href: `/api/${id}/files/${file}?token=${token}`, target: "_blank" }, file), `: ${use}`))),
  ];
  await checkSaved;
  redraw(content, await send("export", {}).then(
    ({ questions }) => questions.flatMap(files),
    (error) => make("p", { className: "error" }, error.message),
  ));
}
