"""Save the peers' texts x themes scores. peer_quality.py starts this in their venv."""

import json
import sys
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from bertopic.dimensionality import BaseDimensionalityReduction
from evoc import EVoC
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from turftopic import SensTopic
from umap import UMAP

ENCODER = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")


def hard(labels) -> np.ndarray:
    return np.array(labels)[:, None] == np.arange(max(*labels, 0) + 1)


def scores(texts: list[str], count: int) -> dict[str, np.ndarray]:
    """Return tables by "peer|mode|variant"."""
    vectors = ENCODER.encode(texts)
    # BERTopic's own settings, run once for both of its modes.
    reduced = UMAP(15, 5, "cosine", min_dist=0.0, random_state=0).fit_transform(vectors)
    as_it_is = BaseDimensionalityReduction()
    given = BERTopic(umap_model=as_it_is, hdbscan_model=KMeans(count, random_state=0))
    automatic = BERTopic(umap_model=as_it_is)
    found = automatic.fit_transform(texts, reduced)[0]
    tables = {
        "BERTopic|k|labels": hard(given.fit_transform(texts, reduced)[0]),
        "BERTopic|k|distribution": given.approximate_distribution(texts)[0],
        "BERTopic|auto|labels": hard(found),
        "EVoC|auto|": hard(EVoC(random_state=0).fit_predict(vectors)),
        "k-means|k|": hard(KMeans(count, n_init=3, random_state=0).fit_predict(vectors)),
    }
    if -1 in found:
        tables["BERTopic|auto|no outliers"] = hard(automatic.reduce_outliers(texts, found))
    for mode, number in {"k": count, "auto": "auto"}.items():
        # The vocabulary only names its themes.
        model = SensTopic(number, ENCODER, CountVectorizer(max_features=50), random_state=0)
        tables[f"Turftopic SensTopic|{mode}|"] = model.fit_transform(texts, embeddings=vectors)
    return tables


out, *paths = map(Path, sys.argv[1:])
for path in paths:
    texts, codes = json.loads(path.read_text())
    count = len({code for labels in codes for code in labels})
    np.savez_compressed(out / path.stem, **scores(texts, count))
