"""Whole jobs in the review page, in Chromium and against the real server."""

import re
import signal
from pathlib import Path

import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import UNRELATED, complaints
from firefox import open_firefox
from mock_llm import chat_server
from playwright.sync_api import expect
from serving import check, open_theme, press, serving, submit
from spreadsheets import counts, edit_codebook, set_cells

import polytheme as pt

pytestmark = pytest.mark.usefixtures("scratch")
FIT = ("themes", "examples/hotel.csv", "--out", "out")
expect.set_options(timeout=20_000)


@pytest.fixture
def tab(browser):
    """Open a tab. An error in its script, a breach of its policy or an outside request fails."""
    context, faults = browser.new_context(), []

    def open_tab(server, width=1300):
        page, origin = context.new_page(), f"http://127.0.0.1:{server.port}/"
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Failed to load" in m.text or faults.append(m.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request))
        page.goto(server.address)
        assert faults == []
        expect(page.locator("#answers > *").first).to_be_visible()
        return page

    yield open_tab
    context.close()
    assert faults == []


@pytest.fixture
def server(scratch):
    run(*FIT)
    with serving("out") as served:
        yield served


def question():
    return pt.Project("out").questions[0]


def checks():
    return [c for step in question().history if not step.undone for c in step.decisions.checks]


def test_from_an_input_to_an_edited_codeframe_and_its_report(tab):
    with serving("examples/hotel.csv") as server:
        page = tab(server)
        open_theme(page, "Wifi")
        expect(page.locator("#answers mark").first).to_contain_text(re.compile("wifi", re.I))
        press(page, "Rename")
        page.get_by_label("Name", exact=True).fill("parking")
        press(page, "Rename")
        expect(page.locator("dialog .error")).to_contain_text("Another theme is called")
        page.get_by_label("Name", exact=True).fill("Internet")
        submit(page, "Rename", 'Renamed "Wifi" to "Internet"')

        for name in ("Beds", "Bathrooms"):
            page.get_by_label(f"Tick {name}").check()
        page.click("#merge-ticked")
        page.get_by_label("Name of the merged theme").fill("Room")
        submit(page, "Merge", 'Merged "Beds" into')
        page.locator("#detail").get_by_role("button", name="Move to net").click()
        page.get_by_label("Net Choose one").fill("Stay")
        submit(page, "Save", 'Put "Room" under "Stay"')
        press(page, "Split")
        expect(page.locator("dialog .part")).to_have_count(2)
        parts = page.locator("dialog .part b").all_inner_texts()
        submit(page, "Split", 'Split "Room" in 2')

        open_theme(page, "Location")
        page.locator("#detail").get_by_role("button", name="Drop").click()
        expect(page.locator("#status")).to_contain_text('Dropped "Location". The themes of')
        page.keyboard.press("Control+z")
        expect(page.locator("#status")).to_contain_text("Undone")
        press(page, "Redo")
        expect(page.locator("#status")).to_contain_text("Redone")

        open_theme(page, "No theme")
        press(page, "Propose themes")
        page.locator("#proposals button").first.click()
        page.get_by_label("Name", exact=True).fill("Area")
        submit(page, "Add theme", 'Added "Area"')
        page.get_by_role("searchbox", name="Search the answers").fill("expensive")
        page.keyboard.press("Enter")
        expect(page.locator("#answers .hit").first).to_have_text("expensive")
        page.get_by_label("Use as an example").first.check()
        press(page, "Add a theme from 1 example")
        submit(page, "Add theme", 'Added "Expensive"')
        press(page, "Define")
        page.get_by_label("Words that always give it").fill("overpriced")
        submit(page, "Save", 'Changed the words of "Expensive"')
        expect(page.locator("#answers")).to_contain_text("Breakfast is overpriced")

        press(page, "Export")
        with page.expect_download() as download:
            page.get_by_role("link", name="coded.csv").click()
        assert read_csv(download.value.path()) == read_csv("hotel-results/coded.csv")
        with page.expect_popup() as report:
            page.get_by_role("link", name="report.html").click()
        expect(report.value.locator("#list")).to_contain_text("Internet")
        press(page, "Close")
        page.get_by_role("link", name="History").click()
        expect(page.locator("#steps li")).to_have_count(9)
    output = run_json("themes", "examples/hotel.csv", "--out", "hotel-results")
    assert {"Internet", "Area", "Expensive", *parts} <= counts(output).keys()
    assert "Location" not in counts(output) and output["nets"][0]["name"] == "Stay"


def test_checking_by_keyboard_alone_teaches_measures_and_survives_a_kill(tab, server):
    page, rows = tab(server), question().result.to_check(35)
    page.get_by_role("link", name="2. Check").press("Enter")
    expect(page.locator("#advice")).to_contain_text("Check 30 more")
    suggested = question().result.labels
    assert check(page, "Shift+Digit1") == f"Row {rows[0] + 2}"
    check(page, "1")
    page.keyboard.press("u")
    expect(page.locator("#card-where")).to_have_text(f"Row {rows[1] + 2}")
    check(page, "1")
    for _ in range(33):
        check(page)
    expect(page.locator("#figures")).to_contain_text("on 35 random checks")
    expect(page.get_by_role("table", name="Accuracy of each theme")).to_contain_text("Breakfast")

    page.get_by_label("Queue").select_option(label="Doubts: Wifi")
    doubt = question().result.to_check(1, "Wifi")[0]
    expect(page.locator("#card-where")).to_have_text(f"Row {doubt + 2}")
    check(page)
    server.stop(signal.SIGKILL)
    expect(page.get_by_role("alert").first).to_contain_text("All that it confirmed is saved")
    result = question().result
    assert [c.text for c in checks()] == [result.texts[row] for row in (*rows, doubt)]
    assert {*result.labels[rows[1]]} == {*suggested[rows[1]][1:]}
    assert len(question().history[1].decisions.mentions) == 1


def test_blind_checks_get_no_suggestion_and_give_the_published_figure(tab, server):
    page, truth = tab(server), question().result
    page.get_by_role("link", name="2. Check").click()
    expect(page.locator("#card")).to_be_focused()
    page.get_by_label("Blind").check()
    order = [theme.id for theme in truth.themes]
    for row in truth.to_check(32):
        expect(page.locator("#card-legend")).to_contain_text("Tick every theme")
        assert page.locator("#card mark, #card :checked, #card select").count() == 0
        check(page, *(str(order.index(id) + 1) for id in truth.labels[row]))
    # The first answer's suggestions were on the screen before the mode was chosen.
    expect(page.locator("#figures")).to_contain_text("on 31 random blind checks")
    assert "Wrote report.html" in server.stop()
    assert "blind coding of 31 answers" in Path("out/report.html").read_text("utf-8")


def test_two_tabs_and_a_command_meanwhile_lose_nothing(tab, server):
    one, two = tab(server), tab(server)
    one.get_by_role("link", name="2. Check").click()
    expect(one.locator("#card")).to_be_focused()
    one.keyboard.type("11")
    text = question().result.texts[question().result.to_check(1)[0]]
    open_theme(two, "Wifi")
    press(two, "Rename")
    two.get_by_label("Name", exact=True).fill("Internet")
    submit(two, "Rename", "Renamed")
    set_cells("out/coded.csv", {(2, "Wifi"): 1})
    edit_codebook("out", more=[{"name": "Pool"}])
    run(*FIT)
    expect(two.locator("#themes")).to_contain_text("Pool")
    one.bring_to_front()
    check(one)
    # The card was from before the new theme, so it says nothing on that.
    (last,) = (c for c in checks() if c.text == text)
    assert question().result.codeframe.named("Pool") not in [*last.given, *last.denied]
    stale = {"numbering": "", "with": {"revision": 2}}
    assert b"changed elsewhere" in server.request("/api/1/edit/undo", stale)[2]
    server.stop()
    header, *rows = read_csv("out/coded.csv")
    assert rows[2][header.index("Internet")] == "1" and "Pool" in header and len(checks()) == 2


def test_hasty_keys_and_clicks_decide_nothing_unseen(tab, server):
    page = tab(server)
    open_theme(page, "Location")
    page.locator("#detail").get_by_role("button", name="Drop").dblclick(delay=120)
    expect(page.locator("#status")).to_contain_text('Dropped "Location"')
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+Shift+z")
    expect(page.locator("#status")).to_contain_text("Redone")
    page.get_by_role("link", name="2. Check").click()
    expect(page.locator("#card")).to_be_focused()
    page.keyboard.type("/noise\n")
    check(page)
    question().rename("Wifi", "Internet")
    expect(page.locator("#options")).to_contain_text("Internet")
    page.keyboard.press("u")
    expect(page.locator("#status")).to_contain_text("not made in this tab")
    assert [step.undone for step in question().history] == [False] * 4


def test_a_dialog_closes_when_its_theme_is_replaced_elsewhere(tab, server):
    page = tab(server)
    page.get_by_label("Tick Wifi").check()
    press(page, "Rename")
    run(*FIT, "--themes", 5)
    expect(page.locator("#status")).to_contain_text("replaced elsewhere")
    assert page.locator("dialog[open], #themes :checked").count() == 0


def test_several_questions_many_themes_and_an_answer_picked_from_a_list(tab, answers):
    write_csv("a.csv", [["Stay", "Order"], *zip(answers, complaints(99)[0], strict=False)])
    run("themes", "a.csv", "--out", "out")
    question().add("Swimming pool")
    with serving("out") as server:
        page = tab(server)
        open_theme(page, "Parking")
        page.locator("#answers li", has_text="far too").get_by_role("button").click()
        expect(page.locator("#card")).to_be_focused()
        page.keyboard.type("/swim\n\n")
        expect(page.locator("#answers li", has_text="far too")).to_contain_text("Swimming pool")
        page.get_by_label("Question").select_option(label="Order")
        expect(page.locator("#themes")).to_contain_text("Battery")
        page.reload()
        expect(page.locator("#themes")).to_contain_text("Battery")
        assert page.get_by_role("button", name="Undo").get_attribute("aria-disabled") == "true"


def test_answers_and_names_stay_text(tab):
    hostile = "<img src=x onerror=alert(1)></script>{{7*7}}"
    write_csv("a.csv", [[hostile], *([f"{text} a < b"] for text in complaints(60)[0]), [hostile]])
    run("themes", "a.csv", "--text", hostile, "--out", "out")
    question().rename(1, hostile)
    question().group([1, 2], "__proto__")
    with serving("out") as server:
        page = tab(server)
        open_theme(page, hostile)
        page.get_by_role("searchbox", name="Search the answers").fill("onerror=alert(1)")
        page.keyboard.press("Enter")
        expect(page.locator("#answers")).to_contain_text(hostile)
        expect(page.locator("h1")).to_have_text(hostile)
        expect(page.locator("tr.net")).to_contain_text("__proto__")
        assert page.locator("img").count() == 0


def test_empty_states_and_a_slip_in_a_spreadsheet_are_explained(tab):
    write_csv("a.csv", [["text"], *zip(UNRELATED[:4])])
    assert run_json("themes", "a.csv", "--out", "out")["themes"] == []
    edit_codebook("out", more=[{"name": "Ice", "action": "explode"}])
    with serving("out") as server:
        page = tab(server)
        expect(page.get_by_role("log")).to_contain_text("'explode'")
        expect(page.locator("#totals")).to_contain_text("There are no themes")
        page.get_by_role("link", name="2. Check").click()
        expect(page.locator("#no-card")).to_contain_text("no themes to check")
        press(page, "Export")
        expect(page.locator("dialog")).to_contain_text("'explode'")
        press(page, "Close")
        page.get_by_role("link", name="1. Codeframe").click()
        press(page, "New theme")
        page.get_by_label("Name", exact=True).fill("Ice")
        submit(page, "Add theme", 'Added "Ice"')


@pytest.mark.parametrize("view", ["1. Codeframe", "2. Check", "History"])
def test_each_view_fits_a_narrow_window_and_names_its_controls(tab, server, view):
    page = tab(server, width=320)
    page.get_by_role("link", name=view).click()
    expect(page.locator("#themes:visible, #card:visible, #steps li:visible")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = ("button", "link", "checkbox", "combobox", "searchbox", "table", "heading")
    controls = [node for node in tree if not node["ignored"] and node["role"]["value"] in roles]
    assert len(controls) > 7 and all(node["name"]["value"].strip() for node in controls)


def test_a_language_model_is_sent_nothing_until_the_user_agrees_and_can_be_undone(tab):
    with chat_server() as llm, serving("examples/hotel.csv", "--llm", llm.address) as server:
        page = tab(server)
        press(page, "Language model")
        expect(page.locator("dialog")).to_contain_text(re.compile(r"67 answers.* to 127\.0\.0\.1:"))
        assert llm.requests == []
        press(page, "Send")
        expect(page.get_by_role("log")).to_contain_text(
            "wrote a codeframe of 3 themes and coded 67"
        )
        open_theme(page, "Food")
        page.get_by_role("link", name="2. Check").click()
        expect(page.locator("#figures")).to_contain_text("Agreement with the language model")
        expect(page.locator("#figures")).to_contain_text("0 of 67 answers checked")
        press(page, "Language model")
        press(page, "Undo all its work")
        page.get_by_role("link", name="1. Codeframe").click()
        open_theme(page, "Breakfast")


def test_firefox_checks_an_answer(server, tmp_path):
    with open_firefox(tmp_path) as firefox:
        firefox.send("browsingContext.navigate", url=f"{server.address}#check", wait="complete")
        row = question().result.to_check(1)[0] + 2
        firefox.wait_for("#card-where", f"Row {row}")
        firefox.type("\ue007")
        firefox.wait_for("#status", f"Saved the check of Row {row}.")
    assert len(checks()) == 1
