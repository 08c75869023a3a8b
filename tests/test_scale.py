"""Large corpora on one machine, and on a real Dask scheduler with two worker processes."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from commands import run, run_json, write_csv
from corpora import TOPICS, assert_same_coding, assert_valid, complaints
from distributed import Client

import polytheme as pt
from polytheme.encoding import bert
from polytheme.fitting.sample import mark_sample
from polytheme.language import analysis, parsing
from polytheme.reading.values import read_rows
from polytheme.workers import client as connecting

pytestmark = pytest.mark.usefixtures("scratch")
RARE = [
    f"{start} {end}"
    for start in ("Wasps", "Hornets")
    for end in ("built a nest", "keep building nests", "have a nest here")
]
TEXTS = [*complaints(400)[0], *RARE, *complaints(50)[0], "", "n/a"]
ROWS = read_rows(TEXTS)
# Choose a seed whose sample contains none of the rare texts.
SEED = next(
    seed
    for seed in range(100)
    for drawn in [mark_sample(ROWS.distinct, ROWS.copies, seed, 100)]
    if not any(drawn[ROWS.distinct.index(text)] for text in RARE)
)


@pytest.fixture
def small_samples(monkeypatch, use_settings):
    use_settings(sample_sizes=(40, 20_000))
    monkeypatch.setattr(analysis, "_BATCH_TEXTS", 128)


def test_a_theme_too_rare_for_the_sample_is_found_in_what_is_left(small_samples):
    result = pt.find_themes(TEXTS, seed=SEED)
    assert_valid(result, len(TEXTS))
    assert result.codeframe.coder.layers[-1].kind == "rest"
    (labels,) = set(result.labels[400:406])
    assert [(t.count, t.objects[0]) for t in result.themes if t.id in labels] == [(6, "nest")]
    assert_same_coding(result, result.model.assign(TEXTS))
    assert_same_coding(result, pt.find_themes(TEXTS[::-1], seed=SEED), slice(None, None, -1))


def test_the_search_for_rare_themes_encodes_no_text_again(small_samples, monkeypatch):
    parsed, parse = [], parsing._parse
    monkeypatch.setattr(parsing, "_parse", lambda new, bert: parsed.extend(new) or parse(new, bert))
    pt.find_themes(TEXTS, seed=SEED)
    assert [parsed.count(text) for text in RARE] == [1] * len(RARE)


def test_a_split_encodes_no_text_again(hotel, answers, monkeypatch):
    parsed, parse = [], parsing._parse
    monkeypatch.setattr(parsing, "_parse", lambda new, bert: parsed.extend(new) or parse(new, bert))
    hotel.model.split(hotel.themes[0].id, answers)
    given = {*answers} & {*parsed}
    assert len(given) > 50 and {parsed.count(text) for text in given} == {1}


def test_an_interrupted_run_resumes_where_it_stopped(encoded, monkeypatch):
    def interrupt(stage, done, total):
        if done > 0.6 * total:
            raise KeyboardInterrupt

    monkeypatch.setattr(parsing, "_CHUNK", 100)
    with pytest.raises(KeyboardInterrupt), pt.remembering("kept"):
        pt.find_themes(TEXTS[:400], progress=interrupt)
    encoded.clear()
    with pt.remembering("kept"):
        result = pt.find_themes(TEXTS[:400])
    assert encoded[:4] == [0, 0, 100, 100]
    assert_same_coding(result, pt.find_themes(TEXTS[:400]))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_leaves_nothing_half_written():
    Path("a.txt").write_text("\n".join(f"{t} It was order {n}." for n, t in enumerate(TEXTS * 200)))
    command = [sys.executable, "-m", "polytheme", "themes", "a.txt", "--out", "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Reading"))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1] and process.returncode == 1
    assert {path.name for path in Path("out").rglob("*")} - {"lock"} == {
        ".polytheme",
        "vectors.sqlite",
    }


@contextmanager
def dask(folder, *arguments):
    local = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"
    command = [
        sys.executable,
        "-m",
        "dask",
        *arguments,
        *local,
        "--scheduler-file",
        "scheduler.json",
    ]
    environment = {**os.environ, "POLYTHEME_THREADS": "1"}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:
        stack.enter_context(dask(folder, "scheduler", "--port", "0"))
        worker = "worker", "--nthreads", "1", "--no-nanny", "--local-directory", "."
        workers = [stack.enter_context(dask(folder, *worker)) for _ in range(2)]
        client = stack.enter_context(
            Client(scheduler_file=str(folder / "scheduler.json"), set_as_default=False)
        )
        client.wait_for_workers(2, timeout=60)
        client.processes = workers
        yield client


def write_parts(texts, count):
    for n in range(count):
        rows = range(n, len(texts), count)
        (folder := Path(f"parts/day={n % 2}")).mkdir(parents=True, exist_ok=True)
        table = pa.table({"row": pa.array(rows, pa.int32()), "answer": [texts[r] for r in rows]})
        pq.write_table(table, folder / f"{n}.parquet")
    pq.write_table(table.slice(0, 0), folder / "empty.parquet")


def coded_rows(folder):
    return sorted(pq.read_table(folder).to_pylist(), key=lambda row: int(row["row"]))


def test_a_cluster_finds_the_themes_and_labels_of_one_machine(client, small_samples):
    write_parts(TEXTS, 5)
    output = run_json(
        "themes", "parts", "--seed", SEED, "--cluster", client.scheduler.address, "--out", "out"
    )
    result, rows = pt.find_themes(TEXTS, seed=SEED), coded_rows("out/coded")
    assert pt.load("out/themes.polytheme").themes == result.themes
    assert (output["question"], output["answers"]) == ("answer", result.answers)
    assert [(r["row"], r["answer"], r["day"]) for r in rows] == [
        (n, t, n % 5 % 2) for n, t in enumerate(TEXTS)
    ]
    assert [tuple(row["themes"]) for row in rows] == list(result.labels)
    assert [*rows[0]["evidence"][0].values()][:3] == [*result.evidence(0)[0][:3]]
    assert [sum(row[t.name] for row in rows) for t in result.themes] == [
        t.count for t in result.themes
    ]
    assert set(client.run(lambda: bert._open.cache_info().misses).values()) == {1}


def test_apply_reads_csv_on_a_cluster_and_replaces_earlier_partitions(client, hotel, answers):
    hotel.model.save("model")
    for name, rows in (("a.csv", range(30)), ("b.csv", range(30, len(answers)))):
        write_csv(name, [["row", "text"], *([f"{n:03}", answers[n]] for n in rows)])
    command = "--cluster", client.scheduler.address, "--out", "out"
    assert hotel.themes[0].name in run("apply", "model", "a.csv", "b.csv", *command).stdout
    assert [tuple(row["themes"]) for row in coded_rows("out/coded")] == list(hotel.labels)
    for n, row in enumerate(coded_rows("out/coded")):
        wanted = {id: found.label for id, found in hotel.sentiment(n).items()}
        assert {found["theme"]: found["label"] for found in row["sentiment"]} == wanted
    write_csv("c.csv", [["row", "other"], [1, 2]])
    failed = run("apply", "model", "a.csv", "c.csv", *command, status=2)
    assert "no column called 'text'" in failed.stderr and len(coded_rows("out/coded")) == len(
        answers
    )
    run("apply", "model", "a.csv", *command)
    assert [row["row"] for row in coded_rows("out/coded")] == [f"{n:03}" for n in range(30)]
    assert "would replace an input" in run("apply", "model", "out/coded", *command, status=2).stderr


def test_the_next_wave_on_a_cluster_keeps_the_terms_to_mask(client, answers):
    write_csv("a.csv", [["text"], *([answer] for answer in answers)])
    run("themes", "a.csv", "--out", "first")
    Path("first/mask.txt").write_text("coffee\n")
    assert any("coffee" in q for t in pt.load("first/themes.polytheme").themes for q in t.examples)
    run("apply", "first", "a.csv", "--cluster", client.scheduler.address, "--out", "next")
    themes = pt.load("next/themes.polytheme").themes
    assert not any("coffee" in quote for theme in themes for quote in theme.examples)
    assert Path("next/mask.txt").read_text() == "coffee\n"


def test_a_client_codes_texts_that_are_in_memory(client, small_samples):
    result = pt.find_themes(TEXTS, seed=SEED)
    assert_same_coding(result, pt.find_themes(TEXTS, seed=SEED, client=client))
    assert_same_coding(result, result.model.assign(TEXTS, client=client))
    with pytest.raises(pt.InputError, match="Client"):
        result.model.assign(TEXTS, client="tcp://127.0.0.1:1")


def test_the_manuals_commands_run(client, answers):
    manual = (Path(__file__).parent.parent / "docs" / "scale.md").read_text("utf-8")
    lines = re.findall("^    polytheme (.*--cluster.*)", manual, re.MULTILINE)
    for folder in ("reviews", "new-reviews"):
        Path(folder).mkdir()
        write_csv(f"{folder}/a.csv", [["body"], *zip(answers)])
    for line in lines:
        assert (
            "Breakfast"
            in run(*line.replace("tcp://127.0.0.1:8786", client.scheduler.address).split()).stdout
        )
    assert len(lines) == 2


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_the_manuals_tls_admits_only_those_with_the_key(answers, monkeypatch):
    manual = (Path(__file__).parent.parent / "docs" / "scale.md").read_text("utf-8")
    subprocess.run(re.search("openssl .*", manual)[0].split(), check=True, capture_output=True)
    Path("tls.yaml").write_text(re.search("(?s)```yaml(.*?)```", manual)[1])
    write_csv("a.csv", [["body"], *zip(answers)])
    monkeypatch.setenv("DASK_CONFIG", "tls.yaml")
    with (
        dask(".", "scheduler", "--port", "0", "--protocol", "tls"),
        dask(".", "worker", "--nthreads", "1", "--no-nanny", "--protocol", "tls"),
    ):
        while not (found := Path("scheduler.json")).exists() or not found.read_text():
            time.sleep(0.1)
        address = json.loads(found.read_text())["address"]
        command = "themes", "a.csv", "--cluster", address, "--out", "out"
        done = subprocess.run([sys.executable, "-m", "polytheme", *command], capture_output=True)
        assert address.startswith("tls://") and b"Breakfast" in done.stdout, done.stderr
        # This process read its settings before there was a key.
        assert "Cannot reach" in run(*command, status=2).stderr


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(connecting, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert (
            "Cannot reach"
            in run("themes", "x", "--cluster", address, "--out", "out", status=2).stderr
        )


def test_a_worker_killed_in_mid_run_loses_and_doubles_no_row(client):
    """This test leaves only one worker alive, so it must come last."""
    texts = [f"{text} {extra}" for text in complaints(300)[0] for extra in TOPICS["space"][:4]]
    write_parts(texts, 24)
    seen = []

    def kill(stage, done, total):
        if (stage, done) == ("Coding", 6):
            seen.append(len(client.nthreads()))
            client.processes[0].kill()

    model = pt.code_files("parts", "coded", client=client, n_themes=5, progress=kill)
    assert seen == [2] and len(client.nthreads()) == 1
    result, rows = pt.find_themes(texts, 5), coded_rows("coded")
    assert [(row["row"], tuple(row["themes"])) for row in rows] == list(enumerate(result.labels))
    assert model.themes == result.themes
