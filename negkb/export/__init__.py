"""A store's negatives as a data set."""

from negkb.export.files import write
from negkb.export.missing import likely_missing
from negkb.export.records import Record, negatives

__all__ = ["Record", "likely_missing", "negatives", "write"]
