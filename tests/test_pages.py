"""The pages, in a real browser. Without Chromium these tests fail; they do not skip."""

from datetime import date, timedelta

import numpy as np
import pytest
from playwright.sync_api import expect
from synthetic import from_marks, make_result, stay

from polytheme.findings import Column, Earlier, study
from polytheme.findings.studies import Heading
from polytheme.model.theme import Net, Theme
from polytheme.output.pages import mining_page, notebook_html, summary_page, themes_page
from polytheme.summaries.results import Citation, Lead, Mined, Summary

HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>\"'&amp;{{7*7}}"
PRIVATE = "guest@example.com or 202-555-0123"


def report(studied):
    return "".join(themes_page(studied))


@pytest.fixture(scope="module")
def full():
    rng = np.random.default_rng(0)
    marks = rng.random((900, 250)) < 0.01
    marks[:200, 0] = True
    studied = study(
        from_marks(marks),
        question="Why" * 40,
        nets=[Net("both", (1, 2), 0)],
        groups=[Column("shop", [f"shop {n // 30}" for n in range(900)])],
        date=Column("day", [date(2025, 1, 1) + timedelta(n // 3) for n in range(900)]),
        score=Column("stars", rng.normal(4 - marks[:, 0]).tolist()),
        weight=Column("w", rng.uniform(1, 2, 900).tolist()),
        earlier=Earlier({1: 20}, 900),
        new=[Theme(251, "herons", 3, (), (), (), ("We saw a heron",))],
    )
    return report(studied)


def marks_of(page):
    return page.locator("#list mark").all_text_contents()


def test_a_fitted_result_is_shown_with_its_evidence(show, hotel):
    page = show(report(study(hotel, question="Your stay")))
    assert page.title() == "Your stay"
    assert page.get_attribute("meta[name=generator]", "content") == "Polytheme"
    assert page.locator("#themes article h3 bdi").all_text_contents() == [
        t.name for t in hotel.themes
    ]
    theme = hotel.themes[0]
    page.locator("#themes .read").first.click()
    expect(page.locator("#list li")).to_have_count(theme.count)
    assert marks_of(page) == [
        text[item.start : item.end]
        for row, text in enumerate(hotel.texts)
        for item in sorted(hotel.evidence(row), key=lambda item: item.start)
        if item.theme == theme.id
    ]


def test_marks_count_code_points_and_have_the_themes_colour_and_number(show):
    page = show(report(study(stay(), question="q")))
    assert marks_of(page) == [
        *("Good breakfast", "slow wifi", "The wifi dropped", "Cold café breakfast")
    ]
    assert page.locator("#list mark + .badge").all_text_contents() == ["4", "7", "7", "4"]
    tints = "nodes => nodes.map(node => getComputedStyle(node).backgroundColor)"
    breakfast, wifi, _ = page.locator("#themes h3 .badge").evaluate_all(tints)
    assert breakfast != wifi
    assert page.locator("#list mark").evaluate_all(tints) == [breakfast, wifi, wifi, breakfast]


@pytest.mark.parametrize(
    ("choice", "words", "rows"),
    [
        ("", "", [1, 2, 3, 4]),
        ("", "CAFE cold", [3]),
        ("", "example.com", []),
        ("7", "", [1, 2]),
        ("7", "breakfast", [1]),
        ("9", "", []),
        ("net-1", "", [1, 2, 3]),
        ("uncoded", "", [4]),
        ("non-answer", "", [5]),
    ],
)
def test_search_and_filter(show, choice, words, rows):
    page = show(report(study(stay(), question="q", nets=[Net("either", (4, 7), 3)])))
    page.select_option("#filter", choice)
    page.fill("#search", words)
    assert page.locator("#list .where").all_text_contents() == [f"Row {n}" for n in rows]


def test_the_keyboard_alone_reaches_and_pages_the_answers(show):
    page = show(report(study(from_marks(np.arange(90)[:, None] % 2 == 0), question="q")))

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus-visible").count():
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#themes .read")
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("1 to 20 of 45 · theme 1")
    for _ in range(2):
        tab_to("#next")
        page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("41 to 45 of 45 · theme 1")
    tab_to("#search")
    page.keyboard.type("88")
    assert page.locator("#list .where").all_text_contents() == ["Row 89"]


def everywhere(text):
    """Return every kind of page, with this text in each place that a user can fill."""
    theme = Theme(1, text, 1, (text,), (text,), (text,), (text,))
    rows = [(text, {1: text, 2: text})] * 20 + [(f"{text}!", {})] * 20
    result = make_result({1: text, 2: "other"}, rows, {1: [f"{text}?"]})
    asked = {
        "nets": [Net(text, (1,), 20)],
        "summaries": {1: text},
        "groups": [Column(text, [text] * 20 + ["b"] * 20)],
        "score": Column(text, [1] * 20 + [5] * 20),
        "weight": Column(text, [1] * 40),
        "new": [theme],
        "sources": [text] * 40,
        "heading": Heading(text, text, [text] * 40, True),
        "earlier": Earlier({1: 1}, 40, name=text),
    }
    cited = (Citation(0, 0, 5, text, (1,)),)
    lead = Lead(**vars(theme), score=1, sentences=cited * 4)
    return [
        report(study(result, question=text, **asked)),
        report(study(result, question="q", wording=text, noun="document", **asked)),
        summary_page(Summary(cited, (theme,), (theme,)), [text], text),
        mining_page(Mined(text, ((0, 0.5),), (lead,), (lead,), (lead,)), [text]),
    ]


def test_users_text_stays_text(show):
    for html in everywhere(f"{HOSTILE} \ud800\x00 مرحبا"):
        page = show(html)
        assert page.text_content("h1") == f"{HOSTILE} \ufffd\ufffd مرحبا"
        assert page.locator("img").count() == 0
        assert all(mark == page.text_content("h1") for mark in marks_of(page))


@pytest.mark.parametrize("before", ["", "x" * 10 + " ", "word " * 9, "word " * 57])
def test_emails_and_phone_numbers_are_nowhere_in_a_page_even_where_it_is_cut(before):
    result = make_result({1: before + PRIVATE}, [("a", {1: "a"})], {1: [before + PRIVATE]})
    for html in [*everywhere(before + PRIVATE), notebook_html(result)]:
        assert "•" * 17 in html or "•…" in html
        assert not any(part in html for part in ("guest", "example.com", "202-555", "555-0123"))


def test_the_footer_says_what_is_masked():
    text = "Dr Okafor came to 12 Acacia Avenue"
    html = report(study(make_result({1: "Visits"}, [(text, {1: "came"})]), question="q"))
    assert "Okafor" not in html and "Acacia" not in html
    assert "addresses and some names are shown as dots" in html


def test_the_policy_blocks_anything_put_into_a_page(browser):
    html = report(study(stay(), question="q"))
    page = browser.new_page(offline=True)
    page.set_content(html.replace("<main>", "<main><script>document.title = 'ran'</script>"))
    assert page.title() == "q"
    assert "default-src 'none'" in html
    page.close()


def test_findings_come_first_and_say_their_base(show, full):
    page = show(full)
    first = page.locator("main section").first.inner_text()
    for claim in ("is the largest", "where shop is", "came up more in", "lower stars", "herons"):
        assert claim in first
    assert "of 900 answers" in first
    assert "These are 21 of 30 segments" in page.inner_text("#by-1")
    assert page.locator("#by-1 td.higher [aria-label=higher]").count() >= 6
    assert page.locator("#themes article").count() == 250


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        ([30, 28, 27, 25], "No one theme stands clearly above the rest"),
        ([70, 65, 10, 5], "“theme 1” and “theme 2” are the largest themes"),
    ],
)
def test_a_theme_leads_only_by_more_than_noise(show, counts, said):
    page = show(report(study(from_marks(np.arange(100)[:, None] < counts), question="q")))
    assert page.locator("#findings li > b").first.inner_text() == said


@pytest.mark.parametrize(("media", "width"), [("screen", 320), ("screen", 740), ("print", 690)])
def test_nothing_is_wider_than_a_phone_or_a_sheet_of_paper(show, full, media, width):
    page = show(full)
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(media=media)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.is_visible("#search") == (media == "screen")
    # Sections that are collapsed on screen are shown in print.
    smaller = page.locator("#sizes details table")
    assert smaller.evaluate("node => node.checkVisibility()") == (media == "print")


@pytest.mark.parametrize(
    ("names", "rows", "said"),
    [
        ({}, [], "No themes in 0 answers"),
        ({}, [("odd", {}), ""], "No themes in 1 answer:"),
        ({1: "mine"}, ["n/a"], "No answer has any of the themes"),
    ],
)
def test_an_empty_result_is_said_plainly(show, names, rows, said):
    result, none = make_result(names, rows), Column("x", [None] * len(rows))
    asked = {"groups": [none], "date": none, "score": none, "earlier": Earlier({1: 0}, 0)}
    page = show(report(study(result, question="q", **asked)))
    assert said in page.inner_text("#findings")
    assert "answer" in notebook_html(result)


def test_a_document_shows_its_name_and_passages_only(show):
    filler = "Nothing to see. " * 50_000
    rows = [
        (f"{filler}😀 The dam burst. {filler}Rents rose.", {2: "Rents rose.", 1: "The dam burst."})
    ]
    result = make_result({1: "floods", 2: "housing"}, [*rows, (filler, {}), ""])
    html = report(study(result, question="q", noun="document", sources=["a.pdf", "b.pdf", "c"]))
    assert len(html) < 50_000
    page = show(html)
    assert marks_of(page) == ["The dam burst.", "Rents rose."]
    assert "answer" not in page.inner_text("body").lower()
    page.fill("#search", "b.pdf")
    assert page.locator("#list .where").all_text_contents() == ["b.pdf"]
    quotes = page.locator("#themes blockquote")
    assert quotes.locator("cite").all_text_contents() == ["a.pdf"] * quotes.count() != []


def test_a_summary_cites_its_sources_and_names_what_it_left_out(show):
    floods, rents = (
        Theme(n, name, n, (), (), (), ()) for n, name in enumerate(["floods", "rents"])
    )
    summary = Summary((Citation(1, 1200, 1214, "The dam burst.", (0,)),), (floods,), (rents,))
    page = show(summary_page(summary, ["a.txt", "b.txt"]))
    assert page.inner_text("cite") == "b.txt, characters 1,200 to 1,214"
    assert "rents" in page.inner_text("section:has-text('Themes left out')")
    assert "nothing to summarise" in show(summary_page(Summary((), (), ()), [])).inner_text("main")


def test_mining_parts_what_is_new_from_what_restates(show):
    old, new = (
        Lead(n, name, 1, (), (), (), (), 0.5, (Citation(0, 0, 4, name),))
        for n, name in enumerate(["dams", "rents"])
    )
    page = show(mining_page(Mined("dams", ((0, 0.8),), (old,), (new,)), ["a.txt"]))
    assert page.locator("h2, h3 bdi").all_text_contents() == [
        *("What adds something new", "rents", "What restates the query", "dams", "Documents found")
    ]
    repeated = Lead(1, "rents", 7, (), (), (), (), 0.5, new.sentences)
    card = show(mining_page(Mined("dams", ((0, 0.8),), (), (repeated,)), ["a"])).locator("article")
    assert "1 sentence, said 7 times" in card.inner_text()
    assert "No document bears" in show(mining_page(Mined("x", (), (), ()), ["a"])).inner_text(
        "main"
    )


def test_the_notebook_table_has_no_script(show):
    html = notebook_html(make_result({1: HOSTILE}, [("a", {1: "a"}), ("b", {})]))
    page = show(f"<meta charset=utf-8>{html}")
    assert page.locator("tbody td").all_text_contents()[:4] == ["1", HOSTILE, "1", "50.0%"]
    assert page.locator("script, img, style").count() == 0
