import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from commands import read_csv, run, write_csv
from conftest import EXAMPLE
from corpora import complaints

import polytheme as pt
from polytheme.cli import main

ROOT = Path(__file__).parent.parent
MANUAL = ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]
PAGES = [page for page in MANUAL if re.search("```(sh|python)", (ROOT / page).read_text("utf-8"))]


pytestmark = pytest.mark.usefixtures("scratch")


def test_themes_prints_names_counts_shares_and_quotes(hotel):
    done = run("themes", EXAMPLE)
    for theme in hotel.themes:
        figures = f"{theme.count}  {theme.count / hotel.answers:6.1%}"
        assert re.search(rf"{figures} +\d+ +\d+  {theme.name}\n", done.stdout)
        assert theme.examples[0][:50] in done.stdout
    assert "Reading" in done.stderr and "Reading" not in done.stdout


def test_json_and_coded_csv_agree_with_the_library(hotel):
    output = json.loads(run("themes", EXAMPLE, "--json", "--out", "out").stdout)
    assert [tuple(row["themes"]) for row in output["rows"]] == list(hotel.labels)
    coded = read_csv("out/coded.csv")
    assert [row[:2] for row in coded] == read_csv(EXAMPLE)
    names = [theme["name"] for theme in output["themes"]]
    assert coded[0][4:-2] == [*names, *(f"{name} (sentiment)" for name in names)]
    totals = [sum(int(row[n]) for row in coded[1:]) for n in range(4, 4 + len(names))]
    assert totals == [theme["count"] for theme in output["themes"]]


def test_apply_finds_the_models_column_and_repeats_the_fit():
    fitted = run("themes", EXAMPLE, "--json", "--out", "out").stdout
    header, *rows = read_csv(EXAMPLE)
    write_csv("new.csv", [["Other", *header], *([f"{r[1]} and so on", *r] for r in rows)])
    done = run("apply", "out/themes.polytheme", "new.csv", "--json", "--out", "again")
    again = json.loads(done.stdout)
    assert {key: again[key] for key in json.loads(fitted)} == json.loads(fitted)
    assert not any(move["significant"] for move in again["moved"])


def test_several_files_are_one_corpus(answers, hotel):
    write_csv("a.csv", [["id", "text"], *enumerate(answers[:40])])
    Path("b.txt").write_text("\n".join(answers[40:]))
    output = json.loads(run("themes", "a.csv", "b.txt", "--json", "--out", "out").stdout)
    assert [tuple(row["themes"]) for row in output["rows"]] == list(hotel.labels)
    assert [row[1] for row in read_csv("out/coded.csv")[1:]] == answers


def test_compare_shows_the_bags_and_which_word_matched_which():
    pair = "Young people like running.", "Old people like walking."
    page = run("compare", *pair).stdout
    assert "A: like, run" in page and "young ~ old" in page
    scores = json.loads(run("compare", *pair, "--theta", "1", "--json").stdout)
    assert scores["overall"] == 1.5


def test_evaluate_gives_a_table_json_and_charts():
    texts, subjects = complaints(60)
    write_csv("a.csv", [["Why?", "Topic"], *zip(texts, subjects, strict=True), ["Unlabelled", ""]])
    methods = ["--method", "auto", "--method", "fcm"]
    page = run("evaluate", "a.csv", "--labels", "topic", *methods, "--out", "out").stdout
    auto, fcm = json.loads(Path("out/scores.json").read_text())
    assert auto["kappa"] == pt.metrics.kappa(subjects, pt.find_themes(texts, 4).labels)
    assert fcm["method"] == "fcm" and fcm["similarities"] > 0
    assert f"{auto['purity']:.3f}" in page.splitlines()[1]
    bars = ElementTree.parse("out/scores.svg").findall("./{*}g/{*}rect")
    assert len(bars) == 2 * 12


def test_formulas_and_terminal_escapes_stay_text():
    texts = [f"{sign}cmd|slow \x1b[2J\x9b service \x07" for sign in "=+-@"]
    write_csv("a.csv", [["=note", "text"], *(["-1.5", text] for text in texts)])
    done = run("themes", "a.csv", "--out", "out")
    assert "service" in done.stdout and not set("\x1b\x9b\x07") & set(done.output)
    header, *rows = read_csv("out/coded.csv")
    assert header[0] == "'=note"
    assert [row[:2] for row in rows] == [["-1.5", f"'{text}"] for text in texts]


def test_an_input_is_never_overwritten():
    shutil.copy(EXAMPLE, "coded.csv")
    assert "would replace" in run("themes", "coded.csv", "--out", ".", status=2).stderr
    assert Path("coded.csv").read_bytes() == EXAMPLE.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["themes", "missing.csv"], "Cannot read missing.csv"),
        (["themes", EXAMPLE, "--text", "nope"], "Its columns are 'guest'"),
        (["themes", EXAMPLE, "--themes", "500"], "distinct answers"),
        (["themes", EXAMPLE, "--out", EXAMPLE], "Cannot make the folder"),
        (["evaluate", EXAMPLE, "--labels", "guest"], "column of categories"),
        (["apply", EXAMPLE, EXAMPLE], "not a Polytheme model"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(arguments, message):
    done = run(*arguments, status=2)
    assert done.stdout == "" and done.stderr.count("Error:") == 1
    assert message in done.stderr


def test_help_loads_no_numerical_library():
    program = "import sys, polytheme.cli; print({'numpy', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.filterwarnings("error::polytheme.CollapseWarning")
@pytest.mark.parametrize("page", PAGES)
def test_the_examples_in_the_docs_run(page):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        # The tests of the review page run its command, which serves until it is stopped.
        for line in re.findall(r"^polytheme (?!review)(.*)", code, re.MULTILINE):
            assert run(*shlex.split(line, comments=True)).output


def test_every_option_is_in_the_manual():
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    for command in main.commands.values():
        for option in (name for p in command.params for name in p.opts if name.startswith("--")):
            assert f"`{option}" in manual


@pytest.mark.parametrize("page", [*MANUAL, "CHANGELOG.md", "CONTRIBUTING.md"])
def test_every_link_in_the_docs_leads_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text("utf-8")
    ):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists()
        headings = re.findall("(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
        assert anchor in [
            re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
        ]
