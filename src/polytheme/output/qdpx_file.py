"""Write `coded.qdpx`: a project in the exchange format of qualitative software, REFI-QDA 1.0."""

import hashlib
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lxml import etree
from lxml.builder import E

from polytheme import __version__
from polytheme.findings import Study, wording
from polytheme.findings.outcomes import Subject
from polytheme.model.tones import LABELS
from polytheme.output.archive import Archive
from polytheme.output.qdpx_sources import (
    Attribute,
    Source,
    attributes,
    safe,
    source_names,
    source_of,
)
from polytheme.output.unique_names import Names
from polytheme.reading.table import Table

_NAMESPACE = "urn:QDA-XML:project:1.0"
_COLOURS = ("#56B4E9", "#E69F00", "#009E73", "#CC79A7", "#F0E442", "#0072B2", "#D55E00")
_TONE_COLOURS = dict(zip(LABELS, ("#F4A582", "#D9D9D9", "#92C5DE", "#C2A5CF"), strict=True))


def write_qdpx(path: Path, table: Table, study: Study) -> None:
    """Write each answer as a source with its coded spans, and as a case with its variables."""
    project, names, variables = _Project(study), source_names(study), [*attributes(table, study)]
    with Archive(path) as archive, archive.scratch() as body:

        def sources() -> Iterator[Any]:
            for row, name in names.items():
                source = source_of(study, row, name)
                archive.add(f"sources/{project.guid('source', row)}.txt", source.text)
                yield project.source(source)

        lists = {
            "Variables": (project.variable(*numbered) for numbered in enumerate(variables)),
            "Cases": (project.case(row, name, variables) for row, name in names.items()),
            "Sources": sources(),
        }
        with etree.xmlfile(body, encoding="utf-8") as xml:
            xml.write_declaration()
            # The elements inherit this namespace, so none of them needs to declare it again.
            with xml.element("Project", project.about(), xmlns=_NAMESPACE):
                xml.write(E.Users(E.User(guid=project.user, name="Polytheme")), pretty_print=True)
                # The standard allows no empty list.
                if codes := [*project.codes()]:
                    xml.write(E.CodeBook(E.Codes(*codes)), pretty_print=True)
                for tag, elements in lists.items() if names else ():
                    with xml.element(tag):
                        for element in elements:
                            xml.write(element, "\n")
                xml.write(E.Description(safe(wording.methods_note(study))))
        archive.add("project.qde", body)


class _Project:
    """Makes the elements. The same answers get the same GUIDs in every export."""

    def __init__(self, study: Study) -> None:
        self._study, self._names = study, Names()
        content = hashlib.sha256()
        for text in (study.question, *study.result.texts):
            content.update(f"{text}\0".encode(errors="replace"))
        self._root = uuid.UUID(bytes=content.digest()[:16])
        self._shared: dict[tuple[object, ...], str] = {}
        self.user = self.guid("user")

    def guid(self, *key: object) -> str:
        return str(uuid.uuid5(self._root, ascii(key)))

    def _shared_guid(self, *key: object) -> str:
        """Return the GUID of a code or a variable, which every row asks for again."""
        return self._shared.get(key) or self._shared.setdefault(key, self.guid(*key))

    def about(self) -> Mapping[str, str]:
        study = self._study
        return {
            "name": safe(study.heading.title or study.wording or study.question),
            "origin": f"Polytheme {__version__}",
            "creatingUserGUID": self.user,
        }

    def codes(self) -> Iterator[Any]:
        """Yield the nets with their themes, the other themes, and then the tones."""
        study = self._study
        # QualCoder needs every code's name to differ, and the themes have first pick.
        names = {subject: self._names.take(safe(subject.name)) for subject in study.subjects}
        for n, (top, members) in enumerate(study.outline):
            colour = _COLOURS[n % len(_COLOURS)]
            themes = [self._theme(theme, names[theme], colour) for theme in members or [top]]
            is_net = top.id is None
            yield self._heading(top.name, names[top], themes) if is_net else themes[0]
        if study.opinions:
            tones = [
                self._code(tone, self._names.take(tone.capitalize()), colour)
                for tone, colour in _TONE_COLOURS.items()
            ]
            yield self._heading(None, self._names.take("Sentiment"), tones)

    def _theme(self, subject: Subject, name: str, colour: str) -> Any:
        assert subject.id is not None
        result = self._study.result
        quotes = result.themes[result.codeframe.place(subject.id)].examples[:3]
        examples = "\n".join(["For example:", *quotes]) if quotes else ""
        description = result.codeframe.brief(subject.id).description or examples
        return self._code(subject.id, name, colour, description)

    def _code(self, key: int | str, name: str, colour: str, description: str = "") -> Any:
        guid = self._shared_guid("code", key)
        return E.Code(
            *_described(description), guid=guid, name=name, isCodable="true", color=colour
        )

    def _heading(self, net: str | None, name: str, codes: Sequence[Any]) -> Any:
        return E.Code(*codes, guid=self.guid("net", net), name=name, isCodable="false")

    def variable(self, number: int, attribute: Attribute) -> Any:
        return E.Variable(
            *_described(attribute.description),
            guid=self._shared_guid("variable", number),
            name=attribute.name,
            typeOfVariable=attribute.type,
        )

    def case(self, row: int, name: str, variables: Sequence[Attribute]) -> Any:
        case = etree.Element("Case", guid=self.guid("case", row), name=name)
        for number, variable in enumerate(variables):
            if (value := variable.values[row]) is not None:
                pair = etree.SubElement(case, "VariableValue")
                target = self._shared_guid("variable", number)
                etree.SubElement(pair, "VariableRef", targetGUID=target)
                etree.SubElement(pair, f"{variable.type}Value").text = value
        etree.SubElement(case, "SourceRef", targetGUID=self.guid("source", row))
        return case

    def source(self, source: Source) -> Any:
        guid, by = self.guid("source", source.row), {"creatingUser": self.user}
        path = f"internal://{guid}.txt"
        element = etree.Element("TextSource", by, guid=guid, name=source.name, plainTextPath=path)
        for (start, end), codes in sorted(source.spans.items()):
            key = source.row, start, end
            span = {"startPosition": str(start), "endPosition": str(end), **by}
            selection = etree.SubElement(element, "PlainTextSelection", span, guid=self.guid(*key))
            for code in dict.fromkeys(codes):
                coding = etree.SubElement(selection, "Coding", by, guid=self.guid(*key, code))
                etree.SubElement(coding, "CodeRef", targetGUID=self._shared_guid("code", code))
        return element


def _described(text: str) -> list[Any]:
    return [E.Description(safe(text))] if text else []
