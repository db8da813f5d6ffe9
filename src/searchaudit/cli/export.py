"""searchaudit export"""

from pathlib import Path

import click

from searchaudit.cli import options


@click.command(short_help="Render a saved report in another format.")
@click.argument("report", type=options.PATH)
@options.formats
@click.option(
    "--out",
    type=options.PATH,
    metavar="PATH",
    help="A folder or file; by default, the report's folder.",
)
@options.history
@options.unused_config
def export(report: Path, formats: list[str], out: Path | None, history: Path | None) -> None:
    """Write REPORT again, from its saved files alone.

    \b
    searchaudit export reports/today --format xlsx,html
    """
    from searchaudit.cli.console import Console, tell
    from searchaudit.inputs.report_file import read_audit
    from searchaudit.workflow.history import earlier_reports, with_history
    from searchaudit.workflow.saving import export as export_audit

    if not formats:
        raise click.UsageError("Name a format with --format.")
    folder = report if report.is_dir() else report.parent
    with Console().progress("Reading the report"):
        saved, warnings = read_audit(report), list[str]()
    if history:
        saved = with_history(saved, earlier_reports(history, folder, warnings))
    tell(warnings=warnings)
    for path in export_audit(saved, formats, out or folder, Console()):
        click.echo(path)
