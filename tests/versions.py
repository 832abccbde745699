"""Making and spoiling versions of a model, for tests of reloading and maintenance."""

import json
import shutil

from wordkin.store import catalog


def copy_version(source, models, name, version, *, current=True):
    """Publish a copy of the version in the folder `source`."""
    folder = shutil.copytree(source, models / name / version, copy_function=shutil.copyfile)
    if current:
        catalog.make_current(folder)
    return folder


def _largest(folder):
    return max(folder.glob("*.npy"), key=lambda path: path.stat().st_size)


def flip_a_byte(folder):
    content = bytearray(_largest(folder).read_bytes())
    content[-1] ^= 1
    _largest(folder).write_bytes(content)


def cut_short(folder):
    _largest(folder).write_bytes(_largest(folder).read_bytes()[:200])


def lose_a_file(folder):
    _largest(folder).unlink()


def cut_the_manifest(folder):
    (folder / "manifest.json").write_text('{"format_version": 1, "par')


def make_newer(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))


DAMAGE = {
    flip_a_byte: "checksum",
    cut_short: "bytes of",
    lose_a_file: "cannot be read",
    cut_the_manifest: "not a whole manifest",
    make_newer: "Upgrade wordkin",
}
