import pytest

from wordkin.errors import InputError
from wordkin.readers.glossary import read_glossaries
from wordkin.text.tokenizer import Tokenizer

CLEAN = "term,other,relation\nrow,tuple,synonym\nuser,superuser,none\nfill factor\n"
ROWS = [("row", "tuple", "synonym"), ("user", "superuser", "none"), ("fill factor", None, None)]


def read(folder, *texts):
    files = [folder / f"{number}.csv" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_glossaries(files, Tokenizer()))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.partition("\n")[2],
        "\ufeff" + CLEAN.replace("\n", "\r\n").replace(",", ";"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.upper().replace(",", " , "),
        "Our glossary,,\n,,\n" + CLEAN.replace("\n", "\n,,\n"),
        "note,Relation,Term,Other\nsure,synonyms,row,tuple\n,none,user,superuser\n,,fill factor,",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rows(tmp_path, saved):
    assert read(tmp_path, saved) == ROWS


def test_a_later_file_overrules_an_earlier(tmp_path):
    assert read(tmp_path, CLEAN, "tuple,row,none")[-1] == ("tuple", "row", "none")
    assert len(read(tmp_path, CLEAN, "tuple,row,none")) == len(ROWS)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN + "a,b,synonim", "line 5 has the relation 'synonim'"),
        (CLEAN + "a,b", "line 5 has no relation"),
        (CLEAN + "tuple,row,none", "line 5 .* and line 2 synonym"),
        (CLEAN + "?!,b,none", "holds no word"),
        ("term,relation\na,none", "names other 0 times"),
        (CLEAN.encode() + "café,bar,synonym".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_an_unclear_row_is_refused_with_its_line(tmp_path, saved, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, saved)
