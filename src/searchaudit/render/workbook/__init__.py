"""The stakeholder workbook."""
