"""The demo: write the made-up shop's files, then audit them as any user's would be."""

from pathlib import Path

from searchaudit.demo.files import shop_files
from searchaudit.model.observer import Observer
from searchaudit.model.report import Audit
from searchaudit.workflow.auditing import Job, run
from searchaudit.workflow.configuration import SETTINGS_FILE, load_settings
from searchaudit.workflow.files import check_folder, write_files

SHOP_FOLDER = "demo-shop"


def run_demo(out: Path, offline: bool, observer: Observer) -> Audit:
    check_folder(out)
    folder = out / SHOP_FOLDER
    write_files({folder / name: content for name, content in shop_files().items()})
    settings = load_settings(folder / SETTINGS_FILE)
    if offline:
        settings = settings.model_copy(update={"run": ["keyword"]})
    return run(Job(settings, out), observer)
