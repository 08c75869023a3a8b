"""The XML of a workbook (ECMA-376), apart from its rows."""

from collections.abc import Iterator, Mapping, Sequence

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_NUMBER_FORMATS = {
    "whole": "0",
    "share": "0.0%",
    "mean": "0.00",
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
    "time": "hh:mm:ss",
    "duration": "[h]:mm:ss",
}
_FORMAT_IDS = dict(enumerate(_NUMBER_FORMATS, 164))  # lower ids are those of built-in formats
_CELL_FORMATS = {
    "": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>',
    "heading": '<xf numFmtId="0" fontId="1" fillId="2" borderId="0" xfId="0" applyFont="1" '
    'applyFill="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>',
    "text": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>',
} | {
    name: f'<xf numFmtId="{id}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    for id, name in _FORMAT_IDS.items()
}
STYLES = {name: number for number, name in enumerate(_CELL_FORMATS)}
_WIDTHS = {"wide": 60, "name": 28}


def column_letters(column: int) -> str:
    """Return "A" for 0, and "AA" for 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def sheet_path(number: int) -> str:
    """Return where a sheet is in the archive. They count from 1."""
    return f"xl/worksheets/sheet{number}.xml"


def sheet_ends(styles: Sequence[str], rows: int) -> tuple[str, str]:
    """Return what stands before a sheet's rows and after them. Its first row is a fixed filter."""
    extent = f"A1:{column_letters(len(styles) - 1)}{rows}"
    columns = "".join(
        f'<col min="{n}" max="{n}" width="{_WIDTHS.get(style, 18)}.7" '
        f'style="{STYLES.get(style, 0)}" customWidth="1"/>'
        for n, style in enumerate(styles, 1)
    )
    return (
        f'{_HEAD}<worksheet {_MAIN}><dimension ref="{extent}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        '<selection pane="bottomLeft"/></sheetView></sheetViews>'
        f'<sheetFormatPr defaultRowHeight="15"/><cols>{columns}</cols><sheetData>',
        f'</sheetData><autoFilter ref="{extent}"/></worksheet>',
    )


def other_parts(sizes: Mapping[str, tuple[int, int]]) -> Iterator[tuple[str, str]]:
    """Yield the path and the XML of all but the sheets, given each sheet's columns and rows."""
    sheets = [(sheet_path(n), "worksheet") for n in range(1, len(sizes) + 1)]
    styles, book = ("xl/styles.xml", "styles"), "xl/workbook.xml"
    yield "[Content_Types].xml", _content_types([(book, "sheet.main"), *sheets, styles])
    yield "_rels/.rels", _relations([(book, "officeDocument")])
    yield "xl/_rels/workbook.xml.rels", _relations([*sheets, styles], "xl/")
    yield book, _workbook(sizes)
    yield styles[0], _styles()


def _content_types(parts: Sequence[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Override PartName="/{path}" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in parts
    )
    return (
        f'{_HEAD}<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{listed}</Types>'
    )


def _relations(parts: Sequence[tuple[str, str]], folder: str = "") -> str:
    listed = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATION}/{kind}" '
        f'Target="{path.removeprefix(folder)}"/>'
        for n, (path, kind) in enumerate(parts, 1)
    )
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return f'{_HEAD}<Relationships xmlns="{namespace}">{listed}</Relationships>'


def _workbook(sizes: Mapping[str, tuple[int, int]]) -> str:
    sheets = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(sizes, 1)
    )
    filters = "".join(
        f'<definedName name="_xlnm._FilterDatabase" localSheetId="{n}" hidden="1">'
        f"'{name}'!$A$1:${column_letters(columns - 1)}${rows}</definedName>"
        for n, (name, (columns, rows)) in enumerate(sizes.items())
    )
    return (
        f'{_HEAD}<workbook {_MAIN} xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{sheets}</sheets><definedNames>{filters}</definedNames></workbook>"
    )


def _styles() -> str:
    formats = "".join(
        f'<numFmt numFmtId="{id}" formatCode="{_NUMBER_FORMATS[name]}"/>'
        for id, name in _FORMAT_IDS.items()
    )
    font = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
    return (
        f'{_HEAD}<styleSheet {_MAIN}><numFmts count="{len(_FORMAT_IDS)}">{formats}</numFmts>'
        f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>'
        '<fills count="3"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill>'
        '<fill><patternFill patternType="solid"><fgColor rgb="FFE8EEF4"/></patternFill></fill>'
        '</fills><borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border>'
        '</borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
        f'</cellStyleXfs><cellXfs count="{len(STYLES)}">{"".join(_CELL_FORMATS.values())}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    )
