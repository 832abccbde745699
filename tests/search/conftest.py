import pytest

import wordkin

PAGES = {
    "billing.md": "# Billing\n\nRun `sendLateReminders` nightly. It raises `LedgerLockedError`.",
    "march.md": "# March\n\nRelease v2.9.14 mends the import.",
    "april.md": "# April\n\nRelease 2.14.9 mends the export.",
    "may.md": "# May\n\nRelease 5.2.3 mends the printer.",
    "desk.md": "# Help desk\n\nThe IT rules cover laptops, phones and cables for everyone here.",
    "travel.md": "# Travel\n\nThese rules cover trains. It is wise to read them.",
    "wells.md": "# Wells\n\nDig until you reach the water\n   table. The pump draws from it.",
    "supper.md": "# Supper\n\nServe table water at every table. Water costs nothing.\n\n"
    "## Afterwards\n\nWash the glasses.",
    "hosting.md": "# Hosting\n\nThe shop runs on Kubernetes.",
    "pass.md": "---\ntitle: A lost pass\ndescription: If your fob is stolen\n"
    "keywords: [wristband]\n---\n\nAsk at reception.",
    "heater-guarantee.txt": "It lasts five years from the day of purchase.",
    "shell.md": "# Finding files\n\nUse `find -name` to match a file.",
    "names.md": "# Names\n\nTo find a role, list them. A role that does not exist is an error.",
    "create-table.md": "# CREATE TABLE\n\nDefines a new relation.",
    "create-table-as.md": "# CREATE TABLE AS\n\nCreate table rows: create a table from a table.",
    "do.md": "# DO\n\nRuns a block.",
    "chores.md": "# Chores\n\nDo this, do that, and do it now.",
    "settings.md": "# Settings\n\n## max_guests\n\nHow many guests may stay. "
    "The default is 100.\n\n## spare_beds\n\nBeds kept free, out of max_guests. "
    "The default value is three.",
}


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    """A model of `PAGES`, not to be changed."""
    folder = tmp_path_factory.mktemp("office")
    (folder / "pages").mkdir()
    for name, text in PAGES.items():
        (folder / "pages" / name).write_text(text, encoding="utf-8")
    options = {"keep_documents": True, "min_count": 1}
    return wordkin.build(folder / "pages", "office", folder / "models", **options)
