"""The report on a brand: what it says, and its two forms, a page and a workbook."""
