"""Reading pairwise data as people keep it, and writing relations and results."""

from slatersolve.formats.dispatch import read, read_all, read_table
from slatersolve.formats.options import ReadOptions
from slatersolve.formats.output import check_output, csv_text, write_atomically, write_results
from slatersolve.formats.reading import Reading
from slatersolve.formats.source import Source, load
from slatersolve.formats.table import Table
from slatersolve.formats.writers import relation_text, write

__all__ = [
    "ReadOptions",
    "Reading",
    "Source",
    "Table",
    "check_output",
    "csv_text",
    "load",
    "read",
    "read_all",
    "read_table",
    "relation_text",
    "write",
    "write_atomically",
    "write_results",
]
