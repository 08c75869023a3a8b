"""What a language model's work does to the themes, and how it ranks below a person's."""

import json
from pathlib import Path

import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import complaints
from hypothesis import given
from hypothesis import strategies as st
from mock_llm import Recorder, chat_server, listed, reply
from spreadsheets import counts, set_cells, themes_of

import polytheme as pt
from polytheme.llm.faults import Unusable
from polytheme.llm.replies import read_codeframe, read_labels

pytestmark = pytest.mark.usefixtures("scratch")
TEXT = "Parking is far too expensive."


def names(result, text):
    themes = {theme.id: theme.name for theme in result.themes}
    return {themes[id] for id in result.labels[result.texts.index(text)]}


@pytest.fixture
def question(scratch):
    return pt.Project("out").find_themes("examples/hotel.csv")[0]


def test_it_writes_the_codeframe_and_the_saved_model_codes_without_it(answers, hotel):
    result = pt.find_themes(answers, llm=(llm := Recorder()))
    assert [theme.name for theme in result.themes] == ["Food", "Room", "Cost"]
    assert result.themes[0].id == hotel.codeframe.named("Breakfast")
    assert [(net.name, len(net.themes)) for net in result.nets] == [("Stay", 2)]
    assert names(result, TEXT) == {"Cost"} and len(llm.prompts) == 2
    result.model.save("model")
    again = pt.load("model").assign([*answers, "The bathroom was filthy", "Tasty breakfast"])
    assert again.labels[:-2] == result.labels and len(llm.prompts) == 2
    assert names(again, "The bathroom was filthy") == {"Room"}


def test_it_takes_a_users_codebook_as_it_is(answers):
    codes = {"Wifi": {"description": "Write to a@example.org"}, "Parking": ["No room for the car"]}
    result = pt.find_themes(answers, codebook=codes, only_codes=True, llm=(llm := Recorder()))
    (prompt,) = llm.prompts
    assert [theme.name for theme in result.themes] == [*codes] and names(result, TEXT) == {
        "Parking"
    }
    assert "No room for the car" in prompt and "a@example.org" not in prompt


@pytest.mark.parametrize("padding", [0, 600])
def test_a_corpus_of_any_size_takes_ten_requests_and_only_its_sample_is_sent(padding):
    texts = [f"{text} {'very ' * padding}{n}" for n, text in enumerate(complaints(160)[0] * 7)]
    texts = texts[: 400 if padding else None]
    pt.find_themes(texts, llm=(llm := Recorder()))
    sent = [text for prompt in llm.prompts[1:] for text in listed(prompt, "Answers:\n").values()]
    assert len(llm.prompts) == 10 and len({*sent}) == len(sent) and {*sent} < {*texts}
    assert len(sent) == 900 or padding


def test_its_labels_never_count_as_a_persons(answers):
    result = pt.find_themes(answers, llm=reply)
    report = result.reliability()
    assert (report.checked, report.kappa) == (0, None) and not result.checked.any()
    assert report.llm.checked == 67 and 0.3 < report.llm.kappa < 1
    checks = {answers[row]: result.labels[row] for row in result.to_check(35)}
    report = result.model.correct(checks).assign(answers).reliability()
    assert (report.checked, report.llm.checked) == (35, 32)


def test_a_persons_checks_words_and_examples_overrule_it_whichever_came_first(question):
    early = "Friendly staff, and the bed was very comfortable."
    question.check({early: ["Wifi"]})
    question.rename("Breakfast", "Food")
    question.ask_llm(llm := Recorder())
    assert len(llm.prompts) == 1 and early not in listed(llm.prompts[0], "Answers:\n").values()
    assert names(question.result, early) == {"Wifi"} and names(question.result, TEXT) == {"Parking"}
    question.define("Parking", never=["expensive"])
    question.define("Location", always=["expensive"])
    assert names(question.result, TEXT) == {"Location"}
    question.define("Wifi", examples=[TEXT])
    assert names(question.result, TEXT) == {"Location", "Wifi"}
    question.check({TEXT: ["Parking"]})
    assert names(question.result, TEXT) == {"Parking"}


def test_a_row_that_a_person_confirms_in_the_table_becomes_theirs(question):
    question.ask_llm(reply)
    pt.Project("out").export()
    set_cells("out/coded.csv", {(2, "checked"): "x", (0, "Cost"): 1})
    question.take_edits()
    result = question.result
    assert names(result, TEXT) == {"Cost"} and names(result, result.texts[0]) == {"Food", "Cost"}
    assert result.checked.sum() == 2 and len(result.codeframe.coder.by_llm) == 65


def test_its_work_is_undone_together_and_asked_for_only_once(question):
    draft, llm = question.result.labels, Recorder()
    question.ask_llm(llm, llm_sample=20)
    question.ask_llm(llm, llm_sample=40)
    coded = question.result.labels
    assert [len(listed(prompt, "Answers:\n")) for prompt in llm.prompts[1:]] == [20, 20]
    assert question.ask_llm(llm, llm_sample=40) is None
    question.undo_llm()
    assert question.result.labels == draft
    question.redo()
    assert question.result.labels == coded
    question.check({TEXT: ["Room"]})
    question.undo_llm()
    assert names(question.result, TEXT) == {"Room"} and question.result.reliability().llm is None
    assert question.result.codeframe.checks.keys == [*question.result.codeframe.coder.corrections]
    question.undo()
    question.undo()
    question.undo_llm()
    question.ask_llm(llm, llm_sample=20)
    assert len(llm.prompts) == 3 and question.result.codeframe.names == ["Food", "Room", "Cost"]


def test_the_command_says_first_what_goes_where_and_sends_only_the_masked_column(
    answers, monkeypatch
):
    private = "The bed was hard, so call 07700 900123 or write to guest@example.org today."
    rows = ([f"secret-{n}", text] for n, text in enumerate([*answers, private]))
    write_csv("private-name.csv", [["who", "Private heading"], *rows])
    monkeypatch.setenv("POLYTHEME_LLM_KEY", "sk-hidden")
    with chat_server() as server:
        fit = "themes", "private-name.csv", "--out", "out", "--json"
        run(*fit)
        assert server.requests == []
        done = run(*fit, "--llm", server.address, "--llm-model", "mock")
        assert run_json(*fit[:-1], "--llm", server.address, "--llm-model", "mock") == json.loads(
            done.stdout
        )
    assert len(server.requests) == 2
    assert "68 answers (2,933 characters, masked) and the draft themes" in done.stderr
    assert done.stderr.index(f"to 127.0.0.1:{server.server_port}") < done.stderr.index("Asking for")
    for request in server.requests:
        assert request["headers"]["Authorization"] == "Bearer sk-hidden"
        assert (request["path"], request["model"]) == ("/v1/chat/completions", "mock")
        assert request["response_format"]["json_schema"]["schema"]["type"] == "object"
        for words in ("example.org", "900123", "secret-", "private-name", "Private heading"):
            assert words not in request["prompt"]
    stored = b"".join(path.read_bytes() for path in Path("out").rglob("*") if path.is_file())
    assert b"sk-hidden" not in stored + done.output.encode()
    output = json.loads(done.stdout)
    assert output["reliability"]["kappa"] is None and output["reliability"]["llm"]["checked"] == 68
    assert "A language model (mock) wrote the codeframe" in output["methods"]
    assert themes_of(output, -1) == {"Room"} and not any(
        r[-2] for r in read_csv("out/coded.csv")[1:]
    )
    assert "language model" in run("history", "out", "--undo-llm").stdout
    assert "Breakfast" in counts(run_json(*fit[:-1]))


def test_a_hostile_reply_can_only_spoil_names_and_labels(question):
    def hostile(prompt):
        if "Drafts, with" not in prompt:
            return json.dumps({n: [1, 1] if n % 3 else [99] for n in range(1, 200)})
        theme = {"name": "=cmd|\x1b[2J\n<b>" + "x" * 999, "drafts": [1, 1, 404], "net": 5}
        other = {"name": "Two", "drafts": [1], "always": ["the"], "action": "drop"}
        return (
            f"<think>{{}}</think>Sure!\n```json\n{json.dumps({'themes': [theme, other, 7]})}\n```"
        )

    question.ask_llm(hostile)
    pt.Project("out").export()
    first, second = question.result.themes
    assert first.id == 1 and len(first.name) == 60 and not {*"\x1b\n"} & {*first.name}
    assert second.name == "Two" and question.result.codeframe.coder.word_rules == ()
    assert read_csv("out/codebook.csv")[1][1].startswith("'=cmd")


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 4)
    | st.floats()
    | st.text(st.characters(), max_size=3),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["themes", "name", "drafts", "net", "1", "2"]), inner)
    ),
)


@given(JSON, st.text(max_size=3))
def test_any_reply_is_either_valid_or_unusable(value, noise):
    text = noise + json.dumps(value)
    try:
        assert all({*(places or ())} <= {0, 1, 2} for places in read_labels(text, 2, 3))
    except Unusable as fault:
        assert str(fault)
    try:
        claimed = [id for theme in read_codeframe(text, [1, 2]) for id in theme.drafts]
        assert sorted(claimed) in ([], [1], [2], [1, 2])
    except Unusable as fault:
        assert str(fault)
