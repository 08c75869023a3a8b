"""Every figure of the report leads to its answers, in Chromium and in Firefox."""

import re
from datetime import date

import pytest
from commands import run, write_csv
from firefox import open_firefox
from playwright.sync_api import expect
from synthetic import make_result

from polytheme.findings import Column, Earlier, study
from polytheme.findings.studies import Heading
from polytheme.model.theme import Net
from polytheme.output.pages import themes_page

LONG = "Grand Riverside Hotel and Conference Centre, Northern Quarter, the wing by the river, "
BRANCHES = [f"{LONG}building A"] * 60 + [f"{LONG}building B"] * 56 + ["Tiny lodge"] * 4
TEXTS = [
    *("I lost my card", "Lost cards, twice", "The price rose", "Cold rice", "It didn’t charge"),
    *("Charging is slow", "A cardboard box got lost", "早餐很好吃", "No care taken", "My car"),
]


def report(studied):
    return "".join(themes_page(studied))


@pytest.fixture(scope="module")
def branches():
    def mentions(n):
        staff = {1: "awful" if n % 3 else "superb"} if n < 50 or n % 10 == 0 else {}
        return staff | ({2: "superb"} if n % 2 else {})

    result = make_result(
        {1: "Staff", 2: "Food"}, [(f"awful superb {n}", mentions(n)) for n in range(120)]
    )
    studied = study(
        result,
        question="Why?",
        nets=[Net("Visit", (1, 2), 0)],
        groups=[Column("branch", BRANCHES)],
        date=Column("day", [date(2026, 1 + n % 3, 9) for n in range(120)]),
        score=Column(
            "stars", [2 + n % 2 if mentions(n).get(1) == "awful" else 5 for n in range(120)]
        ),
        earlier=Earlier({1: 57, 2: 60}, 120, name="may.csv"),
        heading=Heading("Spring survey", "june.csv"),
    )
    return report(studied)


@pytest.fixture(scope="module")
def words():
    rows = [(text, {1: text} if text == "My car" else {}) for text in TEXTS]
    return report(study(make_result({1: "Parking"}, rows), question="q"))


def found(page):
    return int((re.search(r"of ([\d,]+)", page.inner_text("#tally")) or [0, 0])[1])


def test_the_report_opens_with_praise_and_what_to_fix(show, branches):
    page = show(branches)
    assert page.inner_text("h1") == "Spring survey"
    assert f"june.csv · {date.today().day} " in page.inner_text("header")
    praise, fix = page.locator(".sides ol").all()
    assert praise.locator("a").all_text_contents() == ["Food", "Staff"]
    assert "lower on stars" in fix.inner_text()
    opening = page.inner_text("#findings")
    assert "No theme moved by more than chance would give, from may.csv to june.csv" in opening
    assert not re.search("interval|kappa|more than one theme|difference", opening)
    assert page.locator("#sizes tbody bdi").all_text_contents() == ["Visit", "Food", "Staff"]
    assert "codebook.csv" in page.inner_text("#fixing + p")


def test_every_count_leads_to_that_many_answers(show, branches):
    page = show(branches)
    links = page.locator("main a[href^='#answers?']:visible")
    counted = [
        (link, int(number[1]))
        for link in links.all()
        if (
            number := re.fullmatch(
                r"(?:Read all |Praise |Complaints )?(\d+)(?: answers)?", link.inner_text()
            )
        )
    ]
    assert len(counted) > 20
    for link, count in counted:
        link.dispatch_event("click")
        expect(page.locator("#tally")).to_contain_text(f"of {count} ·" if count else "Nothing")


def test_a_finding_and_a_cell_lead_to_their_segment(show, branches):
    page = show(branches)
    page.get_by_role("link", name=re.compile("comes up more where")).first.click()
    expect(page.locator("#tally")).to_have_text(f"1 to 20 of 51 · Staff · {LONG}building A")
    page.locator("#by-1 tbody tr:has-text('Staff') a.negative").first.click()
    expect(page.locator("#tally")).to_contain_text("of 34 · Staff · Complaints")
    page.select_option("[name=by2]", index=2)
    assert found(page) == 17


def test_a_view_survives_a_reload_and_all_answers_clears_it(show, branches):
    page = show(branches)
    page.select_option("#filter", "2")
    page.fill("#search", "superb")
    page.click("#next")
    before = page.inner_text("#reader")
    page.reload()
    assert page.inner_text("#reader") == before and "21 to 40 of 60" in before
    page.get_by_role("link", name="All answers").click()
    expect(page.locator("#tally")).to_have_text("1 to 20 of 120")
    page.goto(f"{page.url}?theme=99&page=900&by1=<b>")
    expect(page.locator("#tally")).to_have_text("101 to 120 of 120")


def test_a_segment_of_under_five_people_is_nowhere_in_the_page(branches):
    assert "Tiny lodge" not in branches


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("lost cards", [0, 1]),
        ("lost card", [0, 1]),
        ("rice", [3]),
        ("didn't", [4]),
        ("DIDNT", [4]),
        ("“lost card”", [1]),
        ("cards, lost", [0, 1]),
        ("charged", [4, 5]),
        ("cardb", [6]),
        ("care", [8]),
        ("car", [9]),
        ("parking", [9]),
        ("早餐", [7]),
        ("(.*", list(range(10))),
    ],
)
def test_search_finds_whole_words_in_any_form(show, words, typed, rows):
    page = show(words)
    page.fill("#search", typed)
    assert page.locator("#list .where").all_text_contents() == [f"Row {n + 1}" for n in rows]


def test_matches_are_highlighted(show, words):
    page = show(words)
    page.fill("#search", "lost card")
    assert page.locator(".hit").all_text_contents() == ["lost", "card", "Lost", "cards"]


def test_a_printout_holds_all_the_chosen_answers(show, branches):
    page = show(branches)
    page.select_option("#filter", "2")
    page.evaluate("addEventListener('beforeprint', () => (window.printed = list.children.length))")
    page.pdf()
    assert page.evaluate("printed") == 60 and page.locator("#list li").count() == 20


def test_on_a_phone_rows_keep_their_names_and_the_top_is_in_reach(show, branches):
    page = show(branches)
    page.set_viewport_size({"width": 320, "height": 600})
    table = page.locator("#by-1 .scroll")
    table.evaluate("node => { node.scrollIntoView(); node.scrollLeft = 999 }")
    assert table.evaluate("node => node.scrollLeft") > 0
    assert table.locator("tbody th").first.bounding_box()["x"] >= 0
    assert len({*table.locator("thead bdi").all_text_contents()}) == 2
    page.click(".top")
    assert page.evaluate("scrollY") == 0


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize(("options", "shown"), [([], "Row 5"), (["--id", "ref"], "R1")])
def test_an_answer_shows_its_true_row_or_the_users_id(show, answers, tmp_path, options, shown):
    texts = ["Two\nlines on parking", "We saw a heron", *answers]
    rows = [[f"R{n}", text, "hunter2"] for n, text in enumerate(texts)]
    write_csv("in.csv", [["Spring survey"], [], ["ref", "comment", "secret"], *rows])
    run("themes", "in.csv", "--out", "out", *options)
    html = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    page = show(html)
    page.fill("#search", "heron")
    assert page.locator("#list .where").all_text_contents() == [shown]
    assert "hunter2" not in html and ("R17" in html) == bool(options)


def test_firefox_follows_a_link_searches_and_reloads(branches, tmp_path):
    (tmp_path / "page.html").write_text(branches, encoding="utf-8")
    with open_firefox(tmp_path) as firefox:
        firefox.send(
            "browsingContext.navigate", url=(tmp_path / "page.html").as_uri(), wait="complete"
        )
        firefox.run("document.querySelector('.sides h3.negative + ol a').click()")
        firefox.wait_for("#tally", "1 to 20 of 38 · Staff · Complaints")
        firefox.run("document.getElementById('search').focus()")
        firefox.type("“superbs 7”")
        firefox.send("browsingContext.reload", wait="complete")
        firefox.wait_for("#tally", '1 to 1 of 1 · "“superbs 7”" · Staff · Complaints')
        firefox.wait_for("#list .tone", "negative")


def test_an_answer_is_found_under_each_of_its_segments(show):
    result = make_result({1: "Staff"}, [(f"staff {n}", {1: "staff"}) for n in range(30)])
    groups = [("App", "Web")] * 6 + ["Web"] * 14 + ["App"] * 7 + [("App", "Fax")] + [None] * 2
    page = show(report(study(result, question="q", groups=[Column("channel", groups)])))
    assert "the segments overlap" in page.inner_text("#by-1") and "Fax" not in page.content()
    for place, rows in enumerate([20, 14]):
        page.select_option("[name=by1]", str(place))
        assert found(page) == rows
