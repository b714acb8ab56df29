"""Stage 6: marks written out as tables, gradebooks and reports."""
