"""Predicate-argument pairs against Universal Propositions.

python benchmarks/roles.py DATA/srl_ewt_test.conllu

It starts from each sentence's raw text. A pair is the first characters of a verb and of an
argument's head word. Gold predicates are those tagged VERB or AUX.
"""

import sys
from pathlib import Path

from polytheme.encoding.encoder import open_encoder
from polytheme.language.analysis import parse_texts
from polytheme.language.structures import find_structures
from polytheme.language.tree import Tree


def read_gold(path: Path) -> tuple[list[str], dict[tuple[int, int, int], str]]:
    """Return the sentences, and each (sentence, verb, argument) with its verb's tag."""
    texts, pairs = [], {}
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        if "# propbank = no-up" in block:
            continue
        text = block.split("# text = ")[1].split("\n")[0]
        rows = [line.split("\t") for line in block.splitlines()]
        rows = [row for row in rows if row[0].isdigit()]
        starts, end = [], 0
        for row in rows:
            starts.append(text.index(row[1], end))
            end = starts[-1] + len(row[1])
        verbs = [n for n, row in enumerate(rows) if row[10] not in ("_", "")]
        for column, verb in enumerate(verbs, 11):
            for word, row in enumerate(rows):
                if rows[verb][3] in ("VERB", "AUX") and row[column] not in ("_", "V", "C-V"):
                    pairs[len(texts), starts[verb], starts[word]] = rows[verb][3]
        texts.append(text)
    return texts, pairs


def find_pairs(texts: list[str]) -> dict[tuple[int, int, int], str]:
    encoder, pairs = open_encoder(None), {}
    for number, sentences in enumerate(parse_texts(texts)):
        offset = 0
        for sentence in sentences:
            offset = texts[number].index(sentence.text, offset)
            tree = Tree(sentence, encoder.reader.tokenizer.knows)
            for verb, arguments in find_structures(tree):
                for argument in arguments if verb is not None else []:
                    starts = (offset + tree.spans[word][0] for word in (verb, argument.head))
                    pairs[number, *starts] = tree.tags[verb]
            offset += len(sentence.text)
    return pairs


def main() -> None:
    texts, gold = read_gold(Path(sys.argv[1]))
    found = find_pairs(texts)
    print("| predicates | pairs | precision | recall | F1 |\n|---|---|---|---|---|")
    for name, tags in {"verbs and copulas": ("VERB", "AUX"), "verbs alone": ("VERB",)}.items():
        wanted, given = (
            {p for p, tag in tagged.items() if tag in tags} for tagged in (gold, found)
        )
        right = len(wanted & given)
        scores = right / len(given), right / len(wanted), 2 * right / (len(given) + len(wanted))
        print(f"| {name} | {len(wanted):,} |", *(f"{score:.3f} |" for score in scores))


if __name__ == "__main__":
    main()
