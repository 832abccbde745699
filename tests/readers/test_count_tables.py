import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordkin.errors import InputError
from wordkin.readers.count_tables import read_counts

CLEAN = [("tea", "hot", 1200), ("café", "new york", 3), ("1984", "tea", 4)]
BODY = "tea,hot,1200\ncafé,new york,3\n1984,tea,4\n"
HEADED = f"word,context,count\n{BODY}"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "counts.csv"
        path.write_bytes(text.encode(encoding))
        return list(read_counts(str(path), encoding))

    return read


AS_SAVED = {
    "header": HEADED,
    "no header": BODY,
    "tabs": HEADED.replace(",", "\t"),
    "semicolons": BODY.replace(",", ";"),
    "bars": HEADED.replace(",", "|"),
    "spaces": 'tea  hot 1200\ncafé "new york" 3\n 1984 tea 4\n',
    "space after the comma": HEADED.replace(",", ", "),
    "mark and CRLF": "\ufeff" + HEADED.replace("\n", "\r\n"),
    "CR": HEADED.replace("\n", "\r"),
    "no last newline": BODY.rstrip(),
    "capitals": f"Word ,CONTEXT,Count\n{BODY}",
    "other names": f"Wort,Kontext,Anzahl\n{BODY}",
    "other order": "count,context,word\n1200,hot,tea\n3,new york,café\n4,tea,1984\n",
    "commented header": "# freq,context,word\n1200,hot,tea\n3,new york,café\n4,tea,1984\n",
    "target and word": f"target,word,freq\n{BODY}",
    "uniq -c": "1200\ttea\thot\n3\tcafé\tnew york\n4\t1984\ttea\n",
    "index and notes": ',word,context,count,note\n0,tea,hot,1200,"a,\nb"\n1,café,new york,3\n'
    "2,1984,tea,4,7\n",
    "title": f"My counts,,\n,,\n{HEADED}",
    "title with a comma": f"Counts, by word\n\n{BODY}",
    "two header rows": f"Pair,,Figures\n{HEADED}",
    "separator line": "sep=;\n" + HEADED.replace(",", ";"),
    "comments": f"# Exported: May 4, 2020, at 9\n{BODY}# the end\n",
    "empty rows": HEADED.replace("\n", "\n\n  \n,,\n"),
    "empty columns": "".join(f",{line},\n" for line in BODY.splitlines()),
    "quotes": '"tea","hot","1200"\n"café","new york","3"\n"1984","tea","4"\n',
    "quotes and tabs": '"tea"\t"hot"\t"1200"\n"café"\t"new york"\t3\n1984\ttea\t4\n',
    "totals": f"{HEADED}Total,,1207\n",
    "joined files": HEADED.replace("1984", "\ufeffword,context,count\n1984"),
    "decimals": "tea;hot;1.2E+03\ncafé;new york;3,0\n1984;tea;4.00\n",
    "spaced thousands": BODY.replace("1200", "1\u00a0200"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_tables_as_people_save_them_give_the_clean_result(read, text):
    assert read(text) == CLEAN


def test_encoding_and_compression(read, tmp_path):
    assert read(HEADED.replace(",", "\t"), "utf-16") == read(HEADED, "cp1252") == CLEAN
    (tmp_path / "counts.csv.gz").write_bytes(gzip.compress(HEADED.encode()))
    assert list(read_counts(str(tmp_path / "counts.csv.gz"), "utf-8")) == CLEAN


def test_words_that_look_like_syntax_are_words(read):
    rows = [('"', "the", 5), ('"', '"', 3), ("#", "1", 2), ("#tag", ",", 1), ("total", "sum", 9)]
    rows += [("word", "context", 7), ("nan", "null", 1)]
    assert read("".join(f"{a}\t{b}\t{n}\n" for a, b, n in rows)) == rows


def test_thousands_that_cannot_be_decimals(read):
    assert read('a,b,"1,234,567"\nc,d,1.234.567\n') == [("a", "b", 1234567), ("c", "d", 1234567)]


@pytest.mark.parametrize("count", ["n/a", "NaN", "inf", "#DIV/0!", "about 3", "-1", "2.5", "1e99"])
@pytest.mark.parametrize("line", [1, 4])
def test_a_bad_count_names_its_line_even_where_a_header_might_stand(read, count, line):
    row = f"milk,cold,{count}\n"
    with pytest.raises(InputError, match=rf"counts.csv, line {line} has the count '{count}'"):
        read(row + BODY if line == 1 else BODY + row)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BODY + 'a,b,"1,200"\n', "line 4 .* thousands or decimals"),
        (BODY + "a,b,25.000\n", "line 4 .* thousands or decimals"),
        (BODY + "a,b,1,200\n", "line 4 has 4 cells"),
        ("tea,cold,many\n" + BODY, "line 1 has the count 'many'"),
        ("milk,cold,\n" + BODY, "line 1 should hold word, context and count"),
        (BODY + "a,,2\n", "line 4 should hold"),
        ("a, b, 1\nc, d, 2\ne, f 3\n", "line 3 should hold"),
        (BODY + 'a,"b,2\nc,d,3\n', "line 4 is not valid CSV"),
        (BODY + '",b,2\n",d,3\n', "line 4 should hold .* on one line"),
        ('"a\nb"\tc\t2\nd\te\t3\n', "line 1 ends inside quotation marks"),
        ("0,a,b,1\n1,c,d,2\n", "line 1 has 4 columns"),
        ("word,context,count,count\na,b,1,2\n", "names two columns count"),
        ("word,context,count\n", "holds no rows"),
        ("", "holds no rows"),
    ],
)
def test_what_is_broken_or_ambiguous_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_rows_beyond_the_sample_are_read_and_checked(read):
    long = "".join(f"w{n},c,{n}\n" for n in range(500))
    assert read(long) == [(f"w{n}", "c", n) for n in range(500)]
    with pytest.raises(InputError, match="line 501"):
        read(f"{long}w,c,?\n")


_words = st.from_regex(r"[a-zé'.][a-z ,;\"'é-]{0,5}[a-z\"]", fullmatch=True)


@given(
    st.lists(st.tuples(_words, _words, st.integers(0, 10**12)), min_size=1), st.sampled_from(",;\t")
)
def test_what_the_csv_module_writes_is_read_back(read, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("word", "context", "count"), *rows])
    assert read(text.getvalue()) == rows


def test_a_saved_table_builds_the_clean_tables_model(build_text):
    options = {"suffix": ".csv", "context": "table", "dim": "none"}
    clean, saved = (build_text(t, **options) for t in (BODY, AS_SAVED["other order"].upper()))
    assert clean.stored.vocabulary.words == ["tea", "1984", "café"]
    assert clean.stored.manifest.space_id == saved.stored.manifest.space_id
