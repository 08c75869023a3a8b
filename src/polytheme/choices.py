"""The choices that users have. This module is light, so that `--help` can list them."""

ASPECTS = ("objects", "properties", "behaviours")
DETAILS = ("coarse", "normal", "fine")
METHODS = (
    "auto",
    "frecca",
    "frecca-plain",
    "kmeans",
    "isodata",
    "fcm",
    "mixture",
    "spectral",
    "affinity",
)
DOCUMENT_METHODS = ("auto", "ward", "complete", "single-pass", "knn")
SIMILARITIES = ("concepts", "tf", "ctf", "tfidf")
INDEX_SIMILARITIES = ("auto", "concepts")
SUMMARY_METHODS = ("auto", "frecca")
LANGUAGES = ("auto", "english", "other")
MODEL_FILE, PROJECT_FILE = "themes.polytheme", "project.sqlite"
EXPORTS = {"spss": "coded.sav", "qdpx": "coded.qdpx"}  # the files that are written on request
REF = "polytheme ref"  # the column that says which export a row is from
LLM_SAMPLE = 900  # answers that a language model codes, unless the user says otherwise
MOST_THEMES = 1000
THETA = 0.2  # two words match when their similarity exceeds this
TONE_LIMITS = ("negative", "neutral", "positive", "not positive", "not negative")
