"""Hard inputs through the command line, and faults of the machine around it."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import read_csv, run, run_json
from corpora import CHINESE, UNRELATED, complaints, names_of

import polytheme as pt
from polytheme.encoding import store
from polytheme.encoding.published import MINILM

pytestmark = pytest.mark.usefixtures("scratch")
TEXTS = complaints(60)[0]
FOOTBALL = [
    f"{a} {b}"
    for a in ("The striker", "Our team", "The away side", "United", "The captain")
    for b in (
        "scored a goal",
        "won the match",
        "lost the cup final",
        "missed a penalty",
        "topped the league",
        "drew the derby",
    )
]
HARD = {
    "one text": TEXTS[:1],
    "three texts": TEXTS[:3],
    "unrelated": UNRELATED,
    "copies": ["Great service"] * 60,
    "a flood": [*TEXTS, *["I love the colour"] * 2000],
    "non-answers": [*TEXTS, *["No comment", "n/a", "don't know", "-", "No wifi"] * 8],
    "missing values": [*TEXTS, None, 5, 3.5, "", "..."],
    "stop words": ["the", "and the", "of the", "it is"] * 3,
    "emoji": ["😀", "😀😀", "👍"] * 4,
    "capitals": [text.upper() for text in TEXTS],
    "long": [*TEXTS, "the parcel was late " * 500 + "and I want my refund"],
    "chinese": CHINESE,
    "brackets": [*TEXTS, "My orders...[" + "204 318 552 " * 3000 + "never came (((", "a ~ b ~ c"],
    "wrapped": [*TEXTS, "love it.battery dies\n- rude staff\n- late parcel"],
    "markup": [f"={text} </script><b>\x1b[2J \ud83d" for text in TEXTS],
}


@pytest.mark.parametrize("texts", HARD.values(), ids=HARD)
def test_a_hard_input_gives_the_librarys_result_in_every_output(texts):
    Path("a.jsonl").write_text(
        "\n".join(json.dumps({"n": n, "text": t}) for n, t in enumerate(texts))
    )
    result = pt.find_themes(texts)
    inputs = "a.jsonl", "--text", "text"
    for output in (run_json("themes", *inputs, "--out", "out"), run_json("apply", "out", *inputs)):
        assert [tuple(row["themes"]) for row in output["rows"]] == list(result.labels)
    assert [row[2] for row in read_csv("out/coded.csv")[1:]] == list(result.status)
    assert "</script><b>" not in Path("out/report.html").read_text("utf-8")
    for command in (
        ["themes", "--out", "out"],
        ["documents"],
        ["summarize"],
        ["mine", "late parcel"],
    ):
        page = run(*command, *inputs).stdout
        assert page.strip() and "\x1b" not in page


def test_a_few_texts_on_another_subject_do_not_flatten_the_main_one(answers):
    hotel = [
        f"{start}{text}"
        for text in answers
        if len(text) > 15
        for start in ("", "Well, ", "Honestly: ", "I must say: ")
    ]
    result = pt.find_themes([*hotel, *FOOTBALL])
    named = " ".join(names_of(result, row) for row in range(len(hotel)))
    assert all(subject in named for subject in ("breakfast", "wifi", "parking", "staff"))
    assert {*sum(result.labels[: len(hotel)], ())}.isdisjoint(sum(result.labels[len(hotel) :], ()))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-100], "damaged"),
        (lambda data: data.replace(b'format\\": 7', b'format\\": 8'), "Upgrade"),
    ],
)
def test_a_truncated_or_newer_model_is_refused(hotel, damage, message):
    hotel.model.save("model")
    Path("model").write_bytes(damage(Path("model").read_bytes()))
    assert message in run("apply", "model", "examples/hotel.csv", status=2).stderr


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.docx", "a.pdf", "a.json", "a.sav", "a.txt"])
def test_a_file_of_another_kind_is_named_as_such(name):
    pq.write_table(pa.table({"text": TEXTS}), name)
    assert "Parquet" in run("themes", name, status=2).stderr


def test_damaged_vectors_of_an_earlier_run_say_what_to_do():
    Path("out/.polytheme").mkdir(parents=True)
    Path("out/.polytheme/vectors.sqlite").write_bytes(b"rubbish" * 1000)
    assert (
        "delete that file" in run("themes", "examples/hotel.csv", "--out", "out", status=2).stderr
    )


def start(*arguments, limits=(), **environment):
    def limit():
        import resource

        for name, value in limits:
            resource.setrlimit(getattr(resource, name), (value, value))

    return subprocess.Popen(
        [sys.executable, "-m", "polytheme", *arguments],
        env=os.environ | environment,
        preexec_fn=limit if limits else None,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_two_first_runs_at_once_build_one_cache():
    runs = [start("themes", "examples/hotel.csv", "--json", POLYTHEME_CACHE="cache") for _ in "ab"]
    first, second = (process.communicate()[0] for process in runs)
    assert json.loads(first)["themes"] and first == second
    assert len(list(Path("cache").iterdir())) == 1


linux = pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits")


@linux
@pytest.mark.parametrize("warm", [True, False])
def test_a_read_only_cache_works_if_warm_and_says_so_if_not(warm):
    built, cache = store.prepare(MINILM), Path("cache")
    cache.mkdir()
    if warm:
        (cache / built.name).symlink_to(built)
    cache.chmod(0o555)
    # Root ignores file permissions unless it drops this capability.
    prefix = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    command = [*prefix, sys.executable, "-m", "polytheme", "themes", "examples/hotel.csv"]
    environment = os.environ | {"POLYTHEME_CACHE": "cache"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    cache.chmod(0o755)
    if done.stderr.startswith("setpriv"):
        pytest.skip("this root cannot give up a capability")
    assert done.returncode == (0 if warm else 2)
    assert "breakfast" in done.stdout if warm else "Set POLYTHEME_CACHE" in done.stderr


@linux
@pytest.mark.parametrize("size", [20_000, 1_000_000])
def test_writes_that_really_fail_leave_the_earlier_results(size):
    """A limit on file size makes writing the vectors or the outputs fail, as a full disk would."""
    Path("a.txt").write_text("\n".join(TEXTS))
    Path("b.txt").write_text("\n".join(TEXTS * 500))
    run("themes", "a.txt", "--out", "out")
    files = (path for path in Path("out").iterdir() if path.is_file() and path.suffix != ".sqlite")
    before = {path: path.read_bytes() for path in files}
    process = start(
        "themes", "b.txt", "--themes", "3", "--out", "out", limits=[("RLIMIT_FSIZE", size)]
    )
    errors = process.communicate()[1]
    assert process.returncode == 2 and "Traceback" not in errors
    assert {path.name for path in Path("out").iterdir()} == {
        ".polytheme",
        "project.sqlite",
        *(p.name for p in before),
    }
    assert {path: path.read_bytes() for path in before} == before


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(10_000))
        archive.filelist[0].file_size = 3_000_000_000


def endless_rows(path):
    table = pa.table({"text": pa.nulls(10_000_000)})
    with pq.ParquetWriter(path, table.schema) as writer:
        for _ in range(11):
            writer.write_table(table)


@linux
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.xlsx", bomb),
        ("a.docx", bomb),
        ("a.parquet", endless_rows),
        ("a.csv", lambda path: path.write_text("id,text\n1," + "word " * 20_000_000)),
        ("a.json", lambda path: path.write_text("[" * 1_000_000)),
    ],
)
def test_past_a_limit_it_refuses_within_caps_on_memory_and_processor_time(name, write):
    write(Path(name))
    caps = [("RLIMIT_DATA", 2 * 10**9), ("RLIMIT_CPU", 60)]
    process = start("themes", name, limits=caps, OPENBLAS_NUM_THREADS="1")
    errors = process.communicate()[1]
    assert process.returncode == 2 and re.search("limit|more than 100 levels", errors)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_json_to_a_full_disk_gives_one_message():
    command = [sys.executable, "-m", "polytheme", "themes", "examples/hotel.csv", "--json"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
