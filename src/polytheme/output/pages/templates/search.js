// Turn what a reader types into patterns that match whole words, in any form and spelling.

const LETTER = "[\\p{L}\\p{N}]";
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

// Accents and curly apostrophes go, but the length stays, so that a match can be highlighted.
function fold(text) {
  return text.replace(/[\u00c0-\u024f‘’`´]/g, (character) =>
    "‘’`´".includes(character) ? "'" : character.normalize("NFD")[0],
  );
}

function wordsOf(text) {
  const plain = fold(text).toLowerCase().replace(/['\u0300-\u036f]/g, "");
  return plain.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

// "cards" finds "card", "charge" finds "charging", and "didnt" finds "didn't".
function wordSource(word, unfinished) {
  const spelt = (letters) => Array.from(letters).join("['\\u0300-\\u036f]?") + "[\\u0300-\\u036f]?";
  if (UNSPACED.test(word)) return word;
  if (unfinished) return `(?<!${LETTER})${spelt(word)}${LETTER}*`;
  const stem = word.replace(/(?<=...)(?:ies|ied|ing|ed|(?<=s|x|ch|sh)es|e?(?<!s)s|e|y)$/, "");
  const root = stem.replace(/(?<=..)([b-df-hj-np-tv-z])\1$/, "$1");
  // Without its "e" or "y", "care" would be another word.
  const bare = /(?:e|y|ies|ied)$|[^sxh]es$/.test(word) && stem !== word ? "" : "|'?s?";
  const endings = word.length < 3 ? "" : `${root.at(-1)}?(?:${bare ? "" : "e|y|ies|ied|"}es|ed|ing${bare})`;
  const forms = `${spelt(word)}|${spelt(root)}${endings}` + (/(?:ed|ing)$/.test(word) ? `|${spelt(root)}e` : "");
  return `(?<!${LETTER})(?:${forms})(?!${LETTER})`;
}

// Each pattern must match. Words in quotation marks make one pattern, and stand together.
function searchPatterns(query, lastIsUnfinished) {
  const terms = query
    .split(/["“”„«»]/)
    .flatMap((part, n) => (n % 2 ? [wordsOf(part)] : wordsOf(part).map((word) => [word])))
    .filter((words) => words.length);
  return terms.map((words, n) => {
    const last = (place) => lastIsUnfinished && n === terms.length - 1 && place === words.length - 1;
    const sources = words.map((word, place) => wordSource(word, last(place)));
    return new RegExp(sources.join("[^\\p{L}\\p{N}]*"), "giu");
  });
}

const holds = (folded, pattern) => folded.search(pattern) >= 0;

// Return the matches' offsets in code points, which is how the evidence is counted too.
function matchesIn(text, patterns) {
  const folded = fold(text);
  const points = (units) => Array.from(folded.slice(0, units)).length;
  return patterns
    .flatMap((pattern) => [...folded.matchAll(pattern)].slice(0, 200))
    .map((match) => ({ start: points(match.index), end: points(match.index + match[0].length) }));
}
