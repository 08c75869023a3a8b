import ctypes

import docx
import pypdfium2
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdfium2 import raw
from samples import saved

from polytheme import InputError
from polytheme.reading.inputs import read_input


def texts(path, **options):
    given = read_input([path], **options)
    assert given.table.columns == ["file", "text"] and given.questions == [1]
    return given.table.column(1)


def pdf(path, *pages):
    """Save pages of (left, bottom, text), drawn in that order."""
    document = pypdfium2.PdfDocument.new()
    for lines in pages:
        page = document.new_page(600, 800)
        for left, bottom, text in lines:
            item = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 10)
            letters = (ctypes.c_ushort * (len(text) + 1))(*map(ord, text))
            raw.FPDFText_SetText(item, letters)
            raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, left, bottom)
            raw.FPDFPage_InsertObject(page, item)
        page.gen_content()
    document.save(path / "a.pdf")
    return path / "a.pdf"


def column(left, *lines):
    return [(left, 700 - 12 * n, line) for n, line in enumerate(lines) if line]


def test_markdown(tmp_path):
    content = (
        "---\ntitle: Notes\n---\n# The *stay*\n\nA [cold](https://x.example) room\nand `wifi`.\n\n"
        "```py\nprint(1)\n```\n\n- one\n- two\n\n| a | b |\n|---|---|\n| R&D | 1 < 2 |\n"
    )
    path = saved(tmp_path / "a.md", content)
    expected = ["The stay", "A cold room and wifi.", "one", "two", "a", "b", "R&D", "1 < 2"]
    assert texts(path) == expected
    assert texts(path, whole=True) == ["\n\n".join(expected)]


def test_html(tmp_path):
    content = (
        "<!doctype html><meta charset=windows-1252><title>Inn</title><nav>Home</nav>"
        "<div>Caf\xe9 <b>clo</b>sed<!-- x --> &amp;\n cold<script>var a</script> too<p>One<br>two"
        "</p>After<br> <br>Last</div><p hidden>No</p><footer>Contact us</footer>"
    )
    path = saved(tmp_path / "a.html", content.encode("cp1252"))
    assert texts(path) == ["Café closed & cold too", "One\ntwo", "After", "Last"]


def test_word_with_a_table_a_text_box_and_tracked_changes(tmp_path):
    document = docx.Document()
    document.add_paragraph("First\tpart")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Merged"
    table.cell(1, 1).text = "In a cell"
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent>"
    document.add_paragraph("Around ")._p.append(
        parse_xml(
            f'<w:ins {nsdecls("w")} xmlns:mc="urn:mc"><w:r><mc:Choice>{box}</mc:Choice>'
            f"<mc:Fallback>{box}</mc:Fallback><w:t>it</w:t></w:r>"
            "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:ins>"
        )
    )
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["First part", "Merged", "In a cell", "Around it", "Boxed"]


@pytest.mark.parametrize("interleaved", [False, True])
def test_pdf_in_two_columns_with_headers_and_hyphens(tmp_path, interleaved):
    left = column(
        50,
        "The well-kept pool and the break-",
        "fast room were both very well-",
        "kept in all of the weeks",
    )
    right = column(
        320,
        "that we spent at the inn.",
        "Parking was far too dear for",
        "anyone who came by car or",
    )
    first = sorted(left + right, key=lambda line: -line[1]) if interleaved else left + right
    second = column(50, "by van in the summer.", "", "The staff were kind.")
    pages = [
        [(50, 770, f"Guest report, part {n}"), *lines, (300, 30, str(n))]
        for n, lines in enumerate([first, second], 1)
    ]
    assert texts(pdf(tmp_path, *pages)) == [
        "The well-kept pool and the breakfast room were both very well-kept in all of the weeks "
        "that we spent at the inn.",
        "Parking was far too dear for anyone who came by car or by van in the summer.",
        "The staff were kind.",
    ]


def test_a_scan_says_that_it_has_no_text(tmp_path):
    with pytest.raises(InputError, match=r"no text.*OCR"):
        texts(pdf(tmp_path, []))


def test_scanned_pages_among_others_are_named(tmp_path):
    pages = [column(50, "The staff were kind."), [], []]
    with pypdfium2.PdfDocument(pdf(tmp_path, *pages).read_bytes()) as document:
        page, picture = document[1], pypdfium2.PdfImage.new(document)
        picture.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, raw.FPDFBitmap_Gray))
        page.insert_obj(picture)
        page.gen_content()
        document.save(tmp_path / "b.pdf")
    assert texts(tmp_path / "b.pdf") == ["The staff were kind."]
    assert "1 page: 2. If they are scans" in read_input([tmp_path / "b.pdf"]).notices[0]
    assert "scans" not in " ".join(read_input([tmp_path / "a.pdf"]).notices)


def vtt(*cues):
    timed = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n" for n, cue in enumerate(cues))
    return "\n".join(["WEBVTT\nKind: captions\n", *timed])


@pytest.mark.parametrize(
    ("cues", "turns"),
    [
        (["<v Ann>It was", "<v Ann>cold.", "<v Bo>Yes &amp; no."], ["It was cold.", "Yes & no."]),
        (
            ["Ann Lee: It was", "Ann Lee: cold.", "Bo: No.", "Ann Lee: No."],
            ["It was cold.", "No.", "No."],
        ),
        (["- Cold?\n- Very.", "[Music]", ">> <i>Next</i> one"], ["Cold?", "Very.", "Next one"]),
        (
            [" \nso it", "so it\nwas<00:01.500><c> cold</c>", "was cold\n ", "was cold again"],
            ["so it was cold again"],
        ),
    ],
)
def test_captions_are_joined_into_turns(tmp_path, cues, turns):
    assert texts(saved(tmp_path / "a.vtt", vtt(*cues))) == turns


def test_srt_is_parted_at_pauses(tmp_path):
    cues = [(1, "It was\r\nvery"), (2, "cold."), (8, "We left.")]
    content = "".join(f"{n} \r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{t}\r\n \r\n" for n, t in cues)
    assert texts(saved(tmp_path / "a.srt", content)) == ["It was very cold.", "We left."]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.docx", "a.pdf", "a.vtt"])
def test_an_empty_document_is_one_blank_row(tmp_path, name):
    assert texts(saved(tmp_path / name, ""), whole=True) == [""]


def word(path, body, styles="", **parts):
    """Save a document from the XML of its body, its further styles and parts such as footnotes."""
    document = docx.Document()
    for element in parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"):
        document.element.body.insert(-1, element)
    document.styles.element.extend(parse_xml(f"<w:styles {nsdecls('w')}>{styles}</w:styles>"))
    for name, xml in parts.items():
        kind = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{name}+xml"
        blob = f"<w:{name} {nsdecls('w')}>{xml}</w:{name}>".encode()
        part = Part(PackURI(f"/word/{name}.xml"), kind, blob, document.part.package)
        document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, name.upper()))
    document.save(path / "a.docx")
    return path / "a.docx"


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def test_word_notes_follow_their_paragraph_and_comments_are_named(tmp_path):
    def mark(kind, id):
        return f"<w:r><w:{kind}Reference w:id='{id}'/></w:r>"

    def note(kind, id, text):
        return f"<w:{kind} w:id='{id}'><w:p>{run(text)}</w:p></w:{kind}>"

    path = word(
        tmp_path,
        f"<w:p>{run('Cold')}{mark('footnote', 2)}{run(' room')}{mark('endnote', 2)}</w:p>"
        f"<w:p>{run('Kind staff')}<w:del>{mark('footnote', 3)}</w:del></w:p>",
        footnotes=note("footnote", 2, " At night") + note("footnote", 3, "Deleted"),
        endnotes=note("endnote", 2, "Number nine"),
        comments=note("comment", 0, "Is this so?"),
    )
    assert texts(path) == ["Cold room", "At night", "Number nine", "Kind staff"]
    assert f"{path}: did not read the comments" in read_input([path]).notices


def test_word_placeholders_are_no_answers(tmp_path):
    def control(text, mark=""):
        content = f"<w:sdtContent><w:p>{run(text)}</w:p></w:sdtContent>"
        return f"<w:sdt><w:sdtPr>{mark}</w:sdtPr>{content}</w:sdt>"

    body = control("Ihre Antwort", "<w:showingPlcHdr/>") + control("Cold room")
    path = word(tmp_path, body + f"<w:p>{run('Click or tap here to enter text.')}</w:p>")
    assert texts(path) == ["Cold room"] and len(read_input([path]).notices) == 1


def test_hidden_word_text_is_left_out(tmp_path):
    styles = "".join(
        f"<w:style w:type='{kind}' w:styleId='{id}'>{content}</w:style>"
        for kind, id, content in [
            ("character", "Quiet", "<w:rPr><w:vanish/></w:rPr>"),
            ("paragraph", "Aside", "<w:rPr><w:vanish/></w:rPr>"),
            ("paragraph", "Memo", "<w:basedOn w:val='Aside'/>"),
            ("paragraph", "Loop", "<w:basedOn w:val='Loop'/>"),
        ]
    )
    path = word(
        tmp_path,
        f"<w:p>{run('Cold')}{run(' secret', '<w:vanish/>')}{run(' room')}</w:p>"
        f"<w:p>{run('secret', '<w:rStyle w:val="Quiet"/>')}</w:p>"
        f"<w:p><w:pPr><w:pStyle w:val='Memo'/></w:pPr>{run('secret')}"
        f"{run('Shown', '<w:vanish w:val="0"/>')}</w:p>"
        f"<w:p><w:pPr><w:pStyle w:val='Loop'/><w:rPr><w:vanish/></w:rPr></w:pPr>{run('Too')}</w:p>",
        styles,
    )
    assert texts(path) == ["Cold room", "Shown", "Too"]
    assert f"{path}: did not read the hidden text" in read_input([path]).notices


@pytest.mark.parametrize("listed", [True, False])
def test_what_was_typed_onto_a_pdf(tmp_path, listed):
    typed = "Café ½\rtoo dear".encode("utf-16-be").hex()
    field = "/Subtype/Widget/FT/Tx"
    annotations = [
        (500, f"{field}/T(b)/V<feff{typed}>"),
        (600, f"{field}/T(a)/V(Cold room)"),
        (400, "/Subtype/FreeText/Contents(Kind staff)"),
        (300, "/Subtype/Widget/Parent 4 0 R"),
        (290, "/Subtype/Widget/Parent 4 0 R"),
        (200, f"{field}/T(empty)"),
        (190, f"{field}/T(hidden)/F 2/V(secret)"),
        (180, "/Subtype/Widget/FT/Btn/T(tick)/V/Yes"),
        (170, "/Subtype/Text/Contents(Is this so?)"),
    ]
    refs = [f"{n + 5} 0 R" for n in range(len(annotations))]
    fields = " ".join(["4 0 R", *refs[:2], *refs[5:8]])
    objects = [
        "/Type/Catalog/Pages 2 0 R" + f"/AcroForm<</Fields[{fields}]>>" * listed,
        "/Type/Pages/Count 1/Kids[3 0 R]",
        f"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Annots[{' '.join(refs)}]",
        f"/FT/Tx/T(twice)/V(No lift)/Kids[{refs[3]} {refs[4]}]",
        *(f"/Type/Annot/Rect[50 {y} 300 {y + 9}]{entries}" for y, entries in annotations),
    ]
    body = "".join(f"{n} 0 obj<<{entries}>>endobj\n" for n, entries in enumerate(objects, 1))
    path = saved(tmp_path / "a.pdf", f"%PDF-1.7\n{body}trailer<</Root 1 0 R>>\n%%EOF")
    assert texts(path) == ["Cold room", "Café ½\ntoo dear", "Kind staff", *["No lift"] * listed]
    assert f"{path}: did not read the comments" in read_input([path]).notices
