"""What a strong language model adds, replayed from its replies in `llm_replies`.

python benchmarks/language_model.py DATA

The replies are model-labelled. They were written to the product's prompts, without sight of the
sets' labels. Each file has a codeframe, and the themes of each answer under a hash of its words.
"""

import hashlib
import json
import logging
import re
from pathlib import Path

import numpy as np
from sets import GROUPS, encoding_once, heading, labelled, parser, row

import polytheme as pt
from polytheme.metrics import kappa

SIZES = [0, 200, 900]


class Replay:
    """A function for `llm=` that answers from a file."""

    def __init__(self, name: str) -> None:
        self.replies = json.loads(
            (Path(__file__).with_name("llm_replies") / f"{name}.json").read_text()
        )
        self.requests = self.characters = 0

    def __call__(self, prompt: str) -> str:
        self.requests, self.characters = self.requests + 1, self.characters + len(prompt)
        if "\nDrafts, " in prompt:
            return json.dumps(self.replies["codeframe"])
        lines = re.findall(r'(?m)^(\d+)\. (".*")$', prompt.partition("\nAnswers:\n")[2])
        keys = {n: hashlib.sha256(json.loads(text).encode()).hexdigest()[:8] for n, text in lines}
        return json.dumps({number: self.replies["labels"][key] for number, key in keys.items()})


def measure(data: Path, name: str) -> list[float]:
    texts, codes = (column[:1500] for column in labelled(data, name, shuffled=True))
    with encoding_once():
        plain = pt.find_themes(texts)
        helped = [pt.find_themes(texts, llm=Replay(name), llm_sample=size) for size in SIZES[:-1]]
    helped.append(pt.find_themes(texts, llm=(llm := Replay(name))))
    # In a large corpus nearly all rows are ones that the language model never saw.
    sent = {texts[n] for n in plain.to_check(SIZES[-1])}
    rest = [n for n, text in enumerate(texts) if text not in sent and plain.answered[n]]
    figures = [kappa(codes, result.labels) for result in (plain, *helped)]
    for result in (plain, helped[-1]):
        enough = len(rest) >= 200
        figures.append(
            kappa([codes[n] for n in rest], [result.labels[n] for n in rest]) if enough else np.nan
        )
    return [*figures, llm.requests, llm.characters / 1000]


def main() -> None:
    data = parser(__doc__).parse_args().data
    logging.getLogger("polytheme").setLevel(logging.ERROR)
    columns = ["without", "its codeframe", *(f"and {size} coded" for size in SIZES[1:])]
    for names in GROUPS.values():
        heading("set", *columns, "rows not sent: without", "with", "requests", "1,000 characters")
        table = [measure(data, name) for name in names]
        for name, figures in zip(
            [*names, "**mean**"], [*table, np.nanmean(table, axis=0)], strict=True
        ):
            shown = ("-" if np.isnan(value) else float(value) for value in figures[:-2])
            row(name, *shown, *(f"{value:.0f}" for value in figures[-2:]))


if __name__ == "__main__":
    main()
