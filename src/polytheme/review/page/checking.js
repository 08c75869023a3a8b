// Check one answer at a time, by keyboard alone, beside the accuracy so far.

const TONES = ["positive", "negative", "neutral", "mixed"];
const KEYS = 9;
let card = null;
let cardRequests = 0;
let checkSaved = Promise.resolve(); // settles when the server has the last check on disk
let inFlight = 0; // while a check or an undo is on its way, the card on the screen takes no key
let isTouched = false;
let skipped = [];
// An answer is no longer blind once its suggestions were on the screen, even before a reload.
const revealed = new Set(JSON.parse(sessionStorage.getItem("revealed") ?? "[]"));
const cardKey = () => `${card.numbering} ${card.row}`;

const boxes = () => [...byId("card").querySelectorAll(".option input")];
const givenIds = () => boxes().filter((box) => box.checked).map((box) => Number(box.value));
const queueChoice = () => ({ theme: Number(place.queue) || 0, blind: Boolean(place.blind), skipped });

// In the card a theme goes by its key, since its id beside that would be taken for one.
const keyOf = (id) => card.options.findIndex((theme) => theme.id === id) + 1;

function cardText() {
  const pieces = evidence({ ...card, marks: card.marks.map((mark) => ({ ...mark, theme: keyOf(mark.theme) })) });
  for (const piece of pieces) if (piece.ariaHidden) piece.title = card.options[piece.textContent - 1].name;
  return pieces;
}

function option({ id, name }, key) {
  const suggested = card.themes.find((theme) => theme.id === id);
  const box = make("input", { type: "checkbox", value: id, checked: Boolean(suggested), onchange: drawVerdict });
  const hint = key && make("kbd", { ariaHidden: "true" }, key);
  if (key) box.ariaKeyShortcuts = key;
  const tones = [...(suggested ? [] : [["", "auto"]]), ...TONES.map((tone) => [tone, tone])];
  const tone = state.coding.showsTone && !card.blind && choice(tones, suggested?.tone);
  if (tone) Object.assign(tone, { ariaLabel: `Tone of ${name}`, onchange: drawVerdict }).dataset.was = tone.value;
  return make("div", { className: `option c${keyOf(id) % colours} ${suggested ? "suggested" : ""}` }, make("label", {}, hint, box, make("bdi", {}, name)), tone);
}

function changedTones() {
  const pairs = boxes().filter((box) => box.checked).map((box) => [box.value, box.closest(".option").querySelector("select")]);
  return Object.fromEntries(pairs.filter(([, tone]) => tone?.value && tone.value !== tone.dataset.was).map(([id, tone]) => [id, tone.value]));
}

function drawVerdict() {
  isTouched = true;
  const given = givenIds();
  const asSuggested = given.length === card.themes.length && card.themes.every(({ id }) => given.includes(id));
  const right = !card.blind && asSuggested && !Object.keys(changedTones()).length;
  const words = !given.length ? "No theme fits" : right ? "These are right" : "Save";
  redraw(byId("confirm"), words, make("kbd", { ariaHidden: "true" }, "Enter"));
}

function showCard(next) {
  card = next?.options.length ? next : null;
  byId("card").hidden = !card;
  byId("no-card").hidden = Boolean(card);
  if (!card) {
    const done = skipped.length ? "You have checked or skipped every answer." : "You have checked every answer. Export the results.";
    byId("no-card").textContent = state.coding.themes.length ? done : "There are no themes to check yet. Add some in the codeframe.";
    return byId("no-card").focus();
  }
  if (!card.blind) sessionStorage.setItem("revealed", JSON.stringify([...revealed.add(cardKey())].slice(-500)));
  const names = card.options.filter(({ id }) => card.themes.some((theme) => theme.id === id)).map(({ name }) => name);
  const shown = Math.max(KEYS, names.length);
  byId("card-where").textContent = whereFrom(card) + (card.checked ? ", checked before" : "");
  redraw(byId("card-text"), cardText());
  byId("card-themes").textContent = card.blind ? "Tick its themes." : `Suggested: ${names.join(", ") || "no theme"}.`;
  byId("card-legend").textContent = card.blind ? "Tick every theme that it mentions" : "Are these all of its themes?";
  redraw(byId("options"), card.options.slice(0, shown).map((theme, n) => option(theme, n < KEYS && String(n + 1))));
  const others = card.options.slice(shown).sort((a, b) => a.name.localeCompare(b.name));
  redraw(byId("other-options"), others.map((theme) => option(theme)));
  redraw(byId("skip"), place.picked ? "Cancel" : "Skip", make("kbd", { ariaHidden: "true" }, "S"));
  byId("tone-keys").hidden = !state.coding.showsTone || card.blind;
  byId("finder").value = "";
  drawVerdict();
  isTouched = false;
  // The focus leaves and comes back, so that a screen reader reads the new answer.
  byId("card").blur();
  if (!dialog.open) byId("card").focus({ preventScroll: true });
  if (byId("card").getBoundingClientRect().top < 0) byId("card").scrollIntoView();
}

const loadCard = showingErrors(async () => {
  const request = ++cardRequests;
  const reply = await ask("next", { ...queueChoice(), picked: place.picked ? Number(place.picked) : -1 });
  if (request === cardRequests) showCard(reply.card);
});

// The next answer is shown only when this one's check is on disk.
async function saveCard() {
  const { row, numbering, options, blind, where } = card;
  const verdict = { given: givenIds(), offered: options.map(({ id }) => id), tones: changedTones() };
  const request = ++cardRequests;
  const reply = await ask("check", { ...queueChoice(), ...verdict, row, numbering, unseen: blind && !revealed.has(cardKey()) });
  showTrouble(null);
  ownSteps.add(`${state.question} ${reply.step.revision}`);
  Object.assign(state, { undo: reply.step, redo: null, revision: reply.step.revision });
  say(`Saved the check of ${whereFrom({ where })}.`);
  if (place.picked) go({ view: "codeframe", picked: "" });
  else if (request === cardRequests) showCard(reply.card);
}

function confirmCard() {
  if (inFlight || !card) return;
  inFlight += 1;
  checkSaved = showingErrors(saveCard)().finally(() => (inFlight -= 1));
}

function undoOwn() {
  if (!state.undo || ownSteps.has(`${state.question} ${state.undo.revision}`)) return stepBack("undo");
  return say(`The latest step was not made in this tab: ${state.undo.summary.join(". ")}. The Undo button takes it back.`);
}

function skipCard() {
  if (place.picked) return go({ view: "codeframe", picked: "" });
  skipped = [...skipped, card.row];
  if (!place.queue) say("Skipped. Accuracy is measured for as long as you skip no more than one answer in ten.");
  return loadCard();
}

function toggle(box, tone) {
  const select = box.closest(".option").querySelector("select");
  if (tone && select && box.checked) select.selectedIndex = (select.selectedIndex + 1) % select.length;
  else if (!tone) box.checked = !box.checked;
  say(`${box.closest("label").querySelector("bdi").textContent}: ${box.checked ? (tone && select?.value) || "ticked" : "not ticked"}.`);
  drawVerdict();
}

// Return the themes that the finder's words match, and show only those.
function findThemes() {
  const words = wordsOf(byId("finder").value);
  const nameOf = (box) => wordsOf(box.closest("label").querySelector("bdi").textContent);
  const matches = boxes().filter((box) => words.every((word) => nameOf(box).some((its) => its.includes(word))));
  matches.sort((a, b) => nameOf(b)[0]?.startsWith(words[0]) - nameOf(a)[0]?.startsWith(words[0]) || nameOf(a).length - nameOf(b).length);
  for (const box of boxes()) {
    const item = box.closest(".option");
    item.hidden = item.parentNode.id === "other-options" && !matches.includes(box);
    item.classList.toggle("first", words.length > 0 && box === matches[0]);
  }
  return words.length ? matches : [];
}

byId("finder").oninput = findThemes;
byId("finder").onkeydown = (event) => {
  if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
  const [box] = event.key === "Enter" ? findThemes() : [];
  if (!box && event.key === "Enter" && byId("finder").value) return say("No theme has that name.");
  byId("finder").value = "";
  findThemes();
  if (box) {
    toggle(box);
    if (box.closest("#other-options")) byId("options").append(box.closest(".option"));
  }
  return byId("card").focus({ preventScroll: true });
};

// Single keys work only inside the card, so that they get in no one's way elsewhere.
byId("card").addEventListener("keydown", (event) => {
  if (event.target.id === "finder" || event.ctrlKey || event.metaKey || event.altKey) return;
  // The key's place is used, since many keyboards need Shift for a digit.
  const digit = event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
  const actions = {
    enter: event.target.tagName !== "BUTTON" && confirmCard,
    s: skipCard,
    u: undoOwn,
    "/": () => byId("finder").focus(),
  };
  const box = digit && event.key !== "/" && boxes()[digit - 1];
  const action = box ? () => toggle(box, event.shiftKey) : actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // A key that is held down would confirm answers that no one has read.
  if (!event.repeat && !inFlight) action();
});

function drawAccuracy() {
  const { accuracy, coding } = state;
  const figure = (value, ...words) => make("p", { className: "figure" }, make("b", {}, value), " ", ...words);
  const measured = typeof accuracy?.kappa === "number";
  const rows = measured && coding.themes
    .map((theme) => [theme, accuracy.themes[theme.id]])
    .filter(([, its]) => typeof its?.kappa === "number")
    .sort(([, a], [, b]) => a.kappa - b.kappa)
    .map(([theme, its]) => make("tr", {},
      make("th", { scope: "row" }, button(themeLabel(theme.id), () => go({ queue: theme.id, picked: "" }), { className: "plain", title: "Check its doubts", "data-key": `doubts ${theme.id}` })),
      ["kappa", "precision", "recall"].map((name) => make("td", {}, twoPlaces(its[name])))));
  const headings = ["Weakest first", "Kappa", "Precision", "Recall"].map((text) => make("th", { scope: "col" }, text));
  redraw(
    byId("figures"),
    figure(number(coding.checked), `of ${answerCount(coding.answers)} checked`),
    coding.moved !== null && make("p", { className: "soft" }, `The last update changed the themes of ${answerCount(coding.moved)}.`),
    measured && [
      figure(twoPlaces(accuracy.kappa), `kappa (${accuracy.interval.map(twoPlaces).join(" to ")}), on ${number(accuracy.checked)} random ${accuracy.blind ? "blind " : ""}checks`),
      make("p", { className: "soft" }, "Kappa is the agreement with you on answers that the model did not learn from: 0 is chance, and 1 is perfect."),
    ],
    accuracy && make("p", { id: "advice" }, accuracy.advice),
    accuracy?.llm && make("p", { className: "soft" }, `Agreement with the language model is kappa ${twoPlaces(accuracy.llm.kappa)}. That is no measure of accuracy.`),
    rows && make("table", { ariaLabel: "Accuracy of each theme" }, make("thead", {}, make("tr", {}, headings)), make("tbody", {}, rows)),
  );
}

// A card that the user has begun to fill in stays, since its check holds for the themes that it has.
function isOutdated() {
  const listed = (themes) => JSON.stringify(themes.map(({ id, name }) => [id, name]).sort());
  return listed(card.options) !== listed(state.coding.themes);
}

let cardFor = null;

function drawCheck() {
  const queues = [["", "Random sample"], ...state.coding.themes.map(({ id, name }) => [id, `Doubts: ${name}`])];
  setOptions(byId("queue"), queues);
  const queue = themeOf(Number(place.queue)) ? place.queue : "";
  byId("queue").value = queue;
  byId("blind").checked = Boolean(place.blind) && !queue && !place.picked;
  byId("queue").disabled = Boolean(place.picked);
  byId("blind").disabled = Boolean(queue || place.picked);
  byId("queue-about").textContent = queue || place.picked
    ? "These checks teach the model, but do not measure it."
    : place.blind
      ? "Once 30 answers are checked blind, accuracy is measured on those alone. That is the figure to publish."
      : "Each check teaches the model and measures it. 100 to 300 are usually enough.";
  drawAccuracy();
  const wanted = JSON.stringify([state.question, state.coding.numbering, queue, place.blind, place.picked]);
  if (wanted !== cardFor) {
    [cardFor, card, skipped] = [wanted, null, []];
    byId("card").hidden = true;
    loadCard();
  } else if (card && !isTouched && !inFlight && isOutdated()) loadCard();
}

byId("confirm").onclick = once(confirmCard);
byId("skip").onclick = once(skipCard);
byId("queue").onchange = () => go({ queue: byId("queue").value, picked: "" });
byId("blind").onchange = () => go({ blind: byId("blind").checked ? "1" : "" });
