"""Report to terminal, Markdown, XLSX, HTML, CSV and JUnit."""
