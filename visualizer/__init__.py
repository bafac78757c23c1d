"""Charts, tables and the report. All are made from a results folder's tables alone."""
