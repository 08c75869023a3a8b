// Talk to the server, and tell the user how that went.

const token = new URLSearchParams(location.search).get("token");
let state = { version: -1, questions: [] }; // the server's, as it last sent it

const themeOf = (id) => state.coding?.themes.find((theme) => theme.id === id);
const themeName = (id) => themeOf(id)?.name ?? "";
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const answerCount = (count) => counted(count, state.coding.noun);
const UNREACHABLE =
  "The page cannot reach Polytheme. All that it confirmed is saved. Run “polytheme review” again, and open the address that it prints.";

// Make an element with properties. Strings become text nodes, so users' words are never markup.
function make(tag, properties, ...children) {
  const node = element(tag, "", ...children.flat().filter((child) => child || child === 0));
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  return node;
}

const button = (text, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, text);

// The second click of a double click would act on whatever has taken the first one's place.
const once = (action) => (event) => void (event.detail < 2 && action());

// Replace an element's content. The control with the same `data-key` gets the focus back.
function redraw(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(Boolean));
  if (key) [...parent.querySelectorAll("[data-key]")].find((node) => node.dataset.key === key)?.focus({ preventScroll: true });
}

async function send(path, body) {
  const headers = { "X-Token": token, "Content-Type": "application/json" };
  const post = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/api/${path}`, { headers, ...post }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!reply || response.status === 403) throw new Error(UNREACHABLE);
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

const ask = (path, body) => send(`${state.question}/${path}`, body);

function say(text) {
  byId("status").textContent = text;
}

function showTrouble(text, action = button("Dismiss", () => showTrouble(null))) {
  if (text && byId("trouble").dataset.text === text) return;
  byId("trouble").dataset.text = text ?? "";
  redraw(byId("trouble"), text && make("div", { className: "banner" }, make("p", {}, text), action));
}

// Wrap an action, so that its failure is shown and not lost in the console.
function showingErrors(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      showTrouble(error.message);
    }
  };
}
