"""Records in an Excel workbook, whose sheets are read as their CSV exports would be."""

import csv
import io
from collections.abc import Iterator

from wordkin.readers.pages.converting import fetch, naming_faults
from wordkin.readers.pages.limits import left_out
from wordkin.readers.records.csv_rows import csv_records
from wordkin.readers.records.fields import Fields, Record, bare
from wordkin.readers.sources import Source


def excel_records(source: Source, fields: Fields) -> Iterator[Record]:
    from wordkin.readers.pages.office.xlsx import read_sheets

    with naming_faults(file := fetch(source, "xlsx")):
        sheets, warnings = read_sheets(file.content)
    wanted = set(map(bare, fields.text))
    tables = [rows for rows in sheets if any(wanted & set(map(bare, row)) for row in rows[:20])]
    tables = tables or sheets[:1]  # for the message that lists its columns
    warnings += left_out(
        len(sheets) - len(tables), "a sheet without the text field", "sheets without the text field"
    )
    for rows in tables:
        csv.writer(export := io.StringIO(), lineterminator="\n").writerows(rows)
        export.seek(0)
        for id, document in csv_records(export, file.name, "csv", fields):
            yield id, document._replace(warnings=(*warnings, *document.warnings))
            if document.text:
                warnings = []
