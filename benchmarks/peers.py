"""Run a peer with its defaults on a JSON Lines file. speed.py starts this in the peers' venv."""

import json
import sys
from pathlib import Path

peer, path = sys.argv[1:]
texts = [json.loads(line)["text"] for line in Path(path).read_bytes().splitlines()]
if peer == "BERTopic":
    from bertopic import BERTopic

    model = BERTopic()
    model.fit_transform(texts)
    print(model.get_topic_info())
elif peer == "EVoC":
    from evoc import EVoC
    from sentence_transformers import SentenceTransformer

    vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
    print(EVoC().fit_predict(vectors))
else:
    from turftopic import SensTopic

    model = SensTopic()
    model.fit_transform(texts)
    model.print_topics()
