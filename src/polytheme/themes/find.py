"""Find the themes in a set of texts."""

from collections.abc import Iterable
from functools import partial

from polytheme.encoding.encoder import EncoderChoice
from polytheme.language.english import choose_encoder, needs_english
from polytheme.options import Options
from polytheme.progress import Progress, silent
from polytheme.reading.values import Rows, read_rows
from polytheme.themes.coder import Coder
from polytheme.themes.coding import Rule
from polytheme.themes.discovery import discover
from polytheme.themes.methods import RIVAL_SAMPLE, fit
from polytheme.themes.result import Result
from polytheme.themes.sample import choose_sample


def find_themes(
    texts: Iterable[object],
    n_themes: int | None = None,
    seed: int = 0,
    *,
    detail: str = "normal",
    by: str | None = None,
    method: str = "auto",
    encoder: EncoderChoice = None,
    language: str = "auto",
    progress: Progress = silent,
) -> Result:
    """Find the themes in texts, and code each text with all those that it mentions.

    Args:
        texts: Any iterable of text, or a pandas or Polars column. Missing values are blank.
        n_themes: How many themes to look for. By default the texts decide.
        seed: The same texts and seed give the same result, in any order.
        detail: "coarse", "normal" or "fine", for fewer or more themes without `n_themes`.
        by: "objects", "properties" or "behaviours", for themes of that aspect alone.
        method: "auto", or FRECCA or one of its rivals; see the manual.
        encoder: A BERT-layout model's name or folder, or an object with `encode`.
        codebook: Themes to code to: a file, a list of names, or a dict of names to examples.
        language: "auto", "english" or "other".
        progress: Called with a stage's name, the steps done and the steps in all.
    """
    options = Options(n_themes, seed, detail, by, method, language)
    return _find(read_rows(texts), options, encoder, progress)


def _find(rows: Rows, options: Options, encoder: EncoderChoice, progress: Progress) -> Result:
    chosen = choose_encoder(rows.distinct, encoder, options.language)
    if not chosen.english and (options.by or options.method.startswith("frecca")):
        raise needs_english("Finding themes by aspect" if options.by else "FRECCA")
    blank = Coder(chosen, rule=Rule(long_text=0, by=options.by) if options.by else Rule())
    most = None if options.method == "auto" else RIVAL_SAMPLE
    sampled = choose_sample(rows.distinct, rows.copies, options.seed, most)
    return discover(rows, sampled, blank, partial(fit, blank, options), options, progress)
