import json

import pytest
from samples import as_csv, chosen, saved

from polytheme.reading.inputs import read_input

PLAIN = ["The room was cold", "Staff were kind to us", "We waited for the bill"]
WRITTEN = {
    "cp1250": ["Śniadanie było zimne, a łóżko twarde", "Obsługa była bardzo miła i pomocna"],
    "cp1251": ["В номере было очень холодно", "Завтрак был вкусный, но дорогой"],
    "cp932": ["部屋がとても寒かったです", "朝食はおいしかったですが、高いです"],
    "gbk": ["房间很冷，服务也很慢", "早餐很好吃，但是价格太贵了"],
    "mac_roman": ["Le petit déjeuner était très cher", "La chambre était à côté de la fenêtre"],
    "cp850": ["Das Frühstück war schön", "Die Tür war für Gäste zu schwer"],
    "utf-16-le": ["The café was closed", "It took 2½ hours"],
}


def table(texts):
    return as_csv([["id", "comment"], *enumerate(texts)])


@pytest.mark.parametrize("copies", [1, 2000])
@pytest.mark.parametrize("encoding", WRITTEN)
def test_encodings_of_spreadsheets(tmp_path, encoding, copies):
    texts = WRITTEN[encoding] * copies
    given = read_input([saved(tmp_path / "a.csv", table(texts).encode(encoding))])
    assert chosen(given) == {"comment": texts}
    assert ("read as" in given.notices[-1]) == (encoding != "utf-16-le")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("copies", [1, 5000])
@pytest.mark.parametrize("text", ["Only ½ a portion", "It took 2½ hours", "Paid £20", "€15 a day"])
def test_one_symbol_at_the_end_of_english_text(tmp_path, text, copies, encoding):
    texts = [*PLAIN * copies, text]
    given = read_input([saved(tmp_path / "a.csv", table(texts).encode(encoding))])
    assert chosen(given) == {"comment": texts}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.jsonl"])
def test_a_cut_character_spoils_only_itself(tmp_path, name, encoding):
    texts = ["The café was closed"] * 21
    lines = [json.dumps({"text": text}, ensure_ascii=False) for text in texts]
    text = {"a.csv": table(texts), "a.txt": "\n".join(texts), "a.jsonl": "\n".join(lines)}[name]
    before, _, after = text.encode(encoding).rpartition(b"\xa9")
    given = read_input([saved(tmp_path / name, before + after)])
    assert [*chosen(given).values()] == [[*texts[1:], "The caf\ufffd was closed"]]
    line = 21 + (name == "a.csv")
    assert f"damaged characters are read as \ufffd, in line {line}." in " ".join(given.notices)


def test_the_documents_of_a_folder_share_a_notice(tmp_path):
    for n in range(3):
        saved(tmp_path / f"{n}.txt", "The café wasn’t open".encode("cp1252"))
    (notice,) = (line for line in read_input([tmp_path]).notices if "read as" in line)
    assert notice.startswith(f"{tmp_path / '0.txt'} and 2 other files: read as Windows-1252")
