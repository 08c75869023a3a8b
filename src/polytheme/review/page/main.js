// Keep the page in step with the server. Where the user is stands in the address, after the #.

const VIEWS = ["codeframe", "check", "history"];
let place = {};
let noticesSeen = Number(sessionStorage.getItem("notices") ?? 0);
let historyFor = null;

function readPlace() {
  const [view, query] = location.hash.slice(1).split("?");
  const blank = { question: "", theme: "", search: "", queue: "", blind: "", picked: "" };
  return { ...blank, ...Object.fromEntries(new URLSearchParams(query)), view: VIEWS.includes(view) ? view : VIEWS[0] };
}

function addressOf({ view, ...rest }) {
  const query = new URLSearchParams(Object.entries(rest).filter(([, value]) => value !== ""));
  return `#${view}${query.size ? `?${query}` : ""}`;
}

function go(changes) {
  history.pushState(null, "", addressOf({ ...place, ...changes }));
  arrive();
}

function focusView() {
  const target = { codeframe: "detail-title", check: card ? "card" : "no-card", history: "history-title" }[place.view];
  byId(target).focus({ preventScroll: true });
}

function arrive() {
  const before = place;
  place = readPlace();
  byId("search").value = place.search;
  if (place.view !== "check") cardFor = null;
  if (place.question !== before.question) {
    state = { ...state, version: -1, question: Number(place.question) || state.question, coding: null, accuracy: null };
    say("Every change is saved as you make it, and can be undone.");
    follow();
  }
  draw();
  if (before.view && place.view !== before.view && place.view !== "check") focusView();
}

const drawHistory = showingErrors(async () => {
  const wanted = `${state.question} ${state.revision}`;
  if (historyFor === wanted) return;
  historyFor = wanted;
  const { steps, total } = await ask("history");
  byId("history-about").textContent = `Every decision is saved as you make it. ${total > steps.length ? `These are the latest ${steps.length} of ${number(total)}.` : "The latest is first."}`;
  redraw(byId("steps"), steps.map(({ summary, time, source, undone }) => make("li", { className: undone ? "undone" : "" },
    make("p", { dir: "auto" }, summary.join(". ")),
    make("p", { className: "soft" }, `${new Date(time).toLocaleString()}, ${source}${undone ? ", undone" : ""}`))));
});

function drawHeader() {
  const names = state.questions.map(({ id, name, nth }) => [id, nth ? `${name} (${nth + 1})` : name]);
  const name = names.find(([id]) => id === state.question)?.[1] ?? "Review";
  document.title = `${name} – Polytheme`;
  byId("question-name").textContent = name;
  byId("question-name").className = names.length > 1 ? "unseen" : "";
  byId("question-choice").hidden = names.length < 2;
  setOptions(byId("question"), names);
  byId("question").value = state.question;
  for (const view of VIEWS) {
    Object.assign(byId(`to-${view}`), { href: addressOf({ ...place, view, picked: "" }), ariaCurrent: view === place.view ? "page" : null });
  }
  // They are not truly disabled, since that would throw the keyboard's focus away.
  for (const step of ["undo", "redo"]) Object.assign(byId(step), { ariaDisabled: String(!state[step]), title: state[step]?.summary.join(". ") ?? "" });
  byId("llm").hidden = !state.llm && !state.hasLlmWork;
  byId("busy").textContent = state.llm?.busy || state.busy;
  byId("busy").hidden = !byId("busy").textContent || !state.coding;
}

function drawNotices() {
  const fresh = (state.notices ?? []).filter(([version]) => version > noticesSeen);
  if (!fresh.length) return;
  noticesSeen = fresh.at(-1)[0];
  sessionStorage.setItem("notices", noticesSeen);
  // The dialogs have already said what was written, and what is sent.
  const lines = fresh.map(([, line]) => line).filter((line) => !/^(Wrote|Since the last export|Sending up to)/.test(line));
  const banner = make("div", { className: "banner" }, make("div", {}, lines.map((line) => make("p", {}, line))), button("Dismiss", () => {
    banner.remove();
    focusView();
  }));
  if (lines.length) byId("notices").append(banner);
}

let drawnFor = null;

let numberingSeen = null;

// Forget all that holds a theme's id or a row's number, once those mean something else.
function forgetOutdated() {
  const numbering = `${state.question} ${state.coding?.numbering}`;
  if (numbering === numberingSeen) return;
  if (dialog.open && state.coding) say("The themes were replaced elsewhere, so that dialog was closed.");
  numberingSeen = numbering;
  listRequests += 1;
  cardRequests += 1;
  listedFor = null;
  dialog.close();
  ticked.clear();
  examples.clear();
}

function draw() {
  forgetOutdated();
  drawHeader();
  drawNotices();
  byId("loading").hidden = Boolean(state.coding || state.failure);
  byId("loading").textContent = `${state.busy || "Reading the answers"}…`;
  for (const view of VIEWS) byId(view).hidden = !state.coding || view !== place.view;
  // Drawing again between a press and its release would lose the click.
  const wanted = JSON.stringify([place, state.question, state.revision, state.coding?.revision, state.accuracy?.revision]);
  if (state.coding && wanted !== drawnFor) ({ codeframe: drawCodeframe, check: drawCheck, history: drawHistory })[place.view]();
  drawnFor = wanted;
}

function takeState(next) {
  if (next.version < state.version) return; // replies can overtake each other
  const newer = next.question === state.question && state.revision > next.revision && state.coding;
  const hadFailed = state.failure;
  state = newer ? { ...next, undo: state.undo, redo: state.redo, revision: state.revision } : next;
  if (state.failure) showTrouble(state.failure, button("Try again", showingErrors(() => ask("retry", {}))));
  else if (hadFailed || byId("trouble").dataset.text === UNREACHABLE) showTrouble(null);
  draw();
}

// Each request waits at the server until something changes. A newer loop ends the older one.
let followers = 0;
async function follow() {
  const mine = ++followers;
  while (mine === followers) {
    try {
      const next = await send(`state?${new URLSearchParams({ after: state.version, question: place.question })}`);
      if (mine === followers) takeState(next);
    } catch (error) {
      showTrouble(error.message);
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (!["z", "y"].includes(key) || dialog.open || event.target.matches("input:is([type=search], :not([type]))")) return;
  event.preventDefault();
  stepBack(key === "y" || event.shiftKey ? "redo" : "undo");
});
byId("undo").onclick = () => stepBack("undo");
byId("redo").onclick = () => stepBack("redo");
byId("llm").onclick = offerLlm;
byId("export").onclick = exportFiles;
byId("question").onchange = () => go({ question: byId("question").value, theme: "", search: "", queue: "", picked: "" });
addEventListener("popstate", arrive);
arrive();
