// Show one answer of the report.

const data = JSON.parse(byId("data").textContent);
const themeName = (id) => data.names[id];

// A text is [words, status, theme, start, end, tone, theme, start, end, tone, ...], strongest first.
function marksOf(text) {
  const marks = [];
  for (let n = 2; n < text.length; n += 4) {
    marks.push({ theme: text[n], start: text[n + 1], end: text[n + 2], tone: data.tones[text[n + 3]] });
  }
  return marks;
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
