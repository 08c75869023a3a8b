"""Fuzz one parser with atheris.

pip install atheris
python fuzz/run.py header|sentences|codebook|model -max_total_time=60 [CORPUS_FOLDER]
"""

import sys

import atheris

with atheris.instrument_imports(include=["polytheme"]):
    from targets import TARGETS

    import polytheme.model.codeframe  # noqa: F401

atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]])
atheris.Fuzz()
