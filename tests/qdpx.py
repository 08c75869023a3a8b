"""Read a REFI-QDA project as an importer does, after checking it against the standard."""

import zipfile
from pathlib import Path
from typing import NamedTuple

from lxml import etree

SCHEMA = etree.XMLSchema(file=Path(__file__).parent / "schemas" / "Project.xsd")


class Imported(NamedTuple):
    codes: dict  # each code's parent and description
    texts: dict  # by the source's name
    codings: list  # (the source's name, the code's name, the words)
    cases: dict  # each case's variables
    types: dict  # of the variables


def read_qdpx(path):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    root = etree.fromstring(files["project.qde"])
    SCHEMA.assertValid(root)
    guids = root.xpath("//@guid")
    assert len(set(guids)) == len(guids)
    names = {element.get("guid"): element.get("name") for element in root.xpath("//*[@guid]")}
    codes = {
        code.get("name"): (code.getparent().get("name"), code.findtext("{*}Description"))
        for code in root.iter("{*}Code")
    }
    texts, codings, cases = {}, [], {}
    for source in root.iter("{*}TextSource"):
        member = source.get("plainTextPath").replace("internal://", "sources/")
        text = texts[source.get("name")] = files[member].decode()
        for span in source.iter("{*}PlainTextSelection"):
            words = text[int(span.get("startPosition")) : int(span.get("endPosition"))]
            refs = (ref.get("targetGUID") for ref in span.iter("{*}CodeRef"))
            codings += [(source.get("name"), names[guid], words) for guid in refs]
    for case in root.iter("{*}Case"):
        assert names[case.find("{*}SourceRef").get("targetGUID")] == case.get("name")
        values = case.iter("{*}VariableValue")
        cases[case.get("name")] = {names[ref.get("targetGUID")]: v.text for ref, v in values}
    types = {its.get("name"): its.get("typeOfVariable") for its in root.iter("{*}Variable")}
    return Imported(codes, texts, codings, cases, types)
