"""Standings as CSV."""

from __future__ import annotations

import csv
import io
from dataclasses import astuple, fields

from cardref_server.tournament.standings import Row, Standings

# With their full-width forms, which spreadsheets in East Asian settings also take for a formula.
_FORMULA_STARTS = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")


def standings_csv(standings: Standings) -> bytes:
    """UTF-8 with the byte order mark, without which Excel misreads names."""
    text = io.StringIO()
    # Quoted text stays in one cell even where the spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(text).writerow(field.name for field in fields(Row))
    writer.writerows([_cell(value) for value in astuple(row)] for row in standings.rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return round(value, 6) if isinstance(value, float) else value
