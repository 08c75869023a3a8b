// Show one answer, with its evidence and the matches of a search marked.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const colours = Number(byId("data").dataset.colours);
const number = (count) => count.toLocaleString("en");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// A text is [words, status, theme, start, end, tone, theme, start, end, tone, ...], strongest first.
function marksOf(text) {
  const marks = [];
  for (let n = 2; n < text.length; n += 4) {
    marks.push({ theme: text[n], start: text[n + 1], end: text[n + 2], tone: data.tones[text[n + 3]] });
  }
  return marks;
}

function badge(theme) {
  const node = element("span", `badge c${theme % colours}`, theme);
  node.title = data.names[theme];
  return node;
}

function marked(words, marks, patterns) {
  const characters = Array.from(words); // offsets count code points
  const matches = matchesIn(words, patterns);
  const edges = new Set([0, characters.length, ...[...marks, ...matches].flatMap(({ start, end }) => [start, end])]);
  const pieces = [];
  let from = 0;
  for (const to of [...edges].sort((a, b) => a - b).slice(1)) {
    const covers = ({ start, end }) => start <= from && to <= end;
    const plain = characters.slice(from, to).join("");
    const piece = matches.some(covers) ? element("b", "hit", plain) : plain;
    const over = marks.filter(covers);
    pieces.push(over.length ? element("mark", `c${over[0].theme % colours}`, piece) : piece);
    // A word inside a statement of the same theme needs no badge of its own.
    const ending = new Set(over.map(({ theme }) => theme));
    for (const { theme, end } of over) if (end > to) ending.delete(theme);
    pieces.push(...[...ending].map(badge));
    from = to;
  }
  return pieces;
}

function label(theme, tone, patterns) {
  const name = element("bdi", "", ...marked(data.names[theme], [], patterns));
  return element("span", "label", badge(theme), name, tone ? element("span", `tone ${tone}`, tone) : "");
}

// Only the evidence of the themes that are `shown` is marked, or with null that of all.
function answerItem(row, shown, patterns) {
  const text = data.texts[data.rows[row]];
  const marks = marksOf(text);
  const labels = [...new Map(marks.map(({ theme, tone }) => [theme, tone]))].map((pair) => label(...pair, patterns));
  const other = text[1] === "uncoded" ? "No theme" : "Non-answer";
  const source = data.sources[row] ?? row + 1;
  const where = element("bdi", "where", typeof source === "number" ? `Row ${number(source)}` : source);
  const body = element("p", "", ...marked(text[0], marks.filter(({ theme }) => !shown || shown.has(theme)), patterns));
  body.dir = "auto";
  return element("li", data.noun, body, element("div", "tags", ...(labels.length ? labels : [other])), where);
}
