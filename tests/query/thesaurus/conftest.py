import pytest

import wordkin
from tests.corpora import themed_text

DEFINED = "They parked the off-road vehicle (ORV) there.\nAn ORV is an off-road vehicle.\n" * 4
GLOSSARY = """\
term,other,relation
cat,tea,synonym
dog,wolf,none
bus,truck,opposite
cello,violin,sibling
moggy,cat,synonym
big rig,truck,synonym
tame goat
"""


@pytest.fixture(scope="package")
def corrected(tmp_path_factory):
    """The themes with one abbreviation, and a glossary that goes against their vectors."""
    folder = tmp_path_factory.mktemp("corrected")
    (folder / "text.txt").write_text(f"{themed_text()}\n{DEFINED}")
    (folder / "glossary.csv").write_text(GLOSSARY)
    options = {"glossary": folder / "glossary.csv", "updatable": True, "phrase_threshold": 1}
    return wordkin.build(folder / "text.txt", "corrected", folder / "models", dim=16, **options)
