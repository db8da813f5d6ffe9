"""Runs the command line as `python -m searchaudit`."""

from searchaudit.cli.main import main

main(prog_name="searchaudit")
