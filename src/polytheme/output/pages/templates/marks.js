// Mark the evidence in a text, and the matches of a search. The page supplies `themeName`.

const byId = (id) => document.getElementById(id);
const colours = Number(document.querySelector("[data-colours]").dataset.colours);
const number = (count) => count.toLocaleString("en");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function badge(theme) {
  const node = element("span", `badge c${theme % colours}`, theme);
  node.title = themeName(theme);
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
