"""From a user's file to a report.

Reading:  read, then text or workbook, layout, totals, tidy and spelling.
Fitting:  fit, then prepare, columns, dates and features.
Showing:  report, then account and plots.
"""

from .columns import usable_columns
from .fit import fit_table
from .read import SUFFIXES, read_table
from .report import Report

__all__ = ["SUFFIXES", "Report", "fit_table", "read_table", "usable_columns"]
