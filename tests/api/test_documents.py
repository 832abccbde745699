import base64
import gzip
import io
import shutil
import zipfile

import pytest

from tests.serving import client

WRITER, READER = ({"Authorization": f"Bearer {key}"} for key in ("writer", "reader"))


@pytest.fixture(scope="module")
def http(models, tmp_path_factory):
    own = shutil.copytree(models, tmp_path_factory.mktemp("documents") / "models")
    with client(own, api_keys=["reader"], write_keys=["writer"], max_text=1000) as http:
        http.headers.update(WRITER)
        yield http


def put(http, *documents, **options):
    return http.put("/documents", json={"documents": documents}, **options)


def upload(name, content, **more):
    return {"name": name, "content": base64.b64encode(content).decode(), **more}


def test_a_document_is_put_fetched_replaced_and_deleted(http):
    sent = {"id": "a/ü b?", "title": "T", "text": " One.\r\n\r\nTwo. ", "metadata": {"n": [1]}}
    asked = {"params": {"id": sent["id"]}}
    statuses = [put(http, one).json()["documents"][0]["status"] for one in (sent, sent)]
    assert statuses == ["added", "unchanged"]
    fetched = http.get("/documents", headers=READER, **asked).json()
    assert {field: fetched[field] for field in sent} == sent
    assert [sent["text"][b["start"] : b["end"]] for b in fetched["blocks"]] == ["One.", "Two."]
    assert put(http, sent | {"metadata": {}}).json()["documents"][0]["status"] == "replaced"
    assert http.get("/models/themes").json()["collection"]["drift"]["share"] == 1
    assert [http.delete("/documents", **asked).status_code for _ in range(2)] == [200, 404]
    assert http.get("/documents", **asked).json()["code"] == "unknown_document"


def test_files_are_read_as_a_build_reads_them(http):
    page = upload("p.html", b"<title>Tea</title><h2 id=pot>Pot</h2><p>Clay.", metadata={"n": 1})
    table = upload("t.csv", b"key;text;team\n7;Seven;2\n8;Eight;3\n", id_field="key")
    written = put(http, page, table).json()["documents"]
    assert [one["id"] for one in written] == ["p.html", "7", "8"]
    fetched = http.get("/documents?id=p.html").json()
    assert (fetched["title"], fetched["metadata"]) == ("Tea", {"n": 1})
    assert (fetched["blocks"][-1]["headings"], fetched["blocks"][-1]["anchor"]) == (["Pot"], "pot")
    assert http.get("/documents?id=8").json()["metadata"]["team"] == 3


def test_an_archive_gives_its_files(http):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in ("site/a.md", "site/deep/b.txt", "site/logo.png"):
            archive.writestr(name, f"The text of {name}")
    written = put(http, upload("site.zip", packed.getvalue(), id="v2")).json()["documents"]
    assert [one["id"] for one in written] == ["v2/a.md", "v2/deep/b.txt"]
    assert http.get("/documents?id=v2/a.md").json()["text"] == "The text of site/a.md"


def test_pages_give_each_document_once(http):
    ids, listed, after = [f"page/{n}" for n in range(5)], [], ""
    put(http, *({"id": id, "text": ""} for id in [*ids, "page", "page0"]))
    while after is not None:
        page = http.get("/documents", params={"prefix": "page/", "limit": 2, "after": after}).json()
        listed, after = listed + [one["id"] for one in page["documents"]], page["next"]
    assert listed == ids


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"id": "good", "text": "again"}, "Two documents"),
        ({"id": "", "text": "a"}, "id"),
        ({"id": "a"}, "give id and text"),
        ({"id": "a", "text": "a", "meta": {}}, "meta"),
        ({"id": "a", "text": "a" * 1001}, "WORDKIN_MAX_TEXT"),
        ({"name": "a.txt", "content": "%"}, "base64"),
        (upload("a.zip", b"no archive"), "a.zip is damaged"),
        (upload("a.pdf", b"no PDF"), "a.pdf"),
        (upload("a.txt.gz", gzip.compress(b"word\n" * 10**6)), "WORDKIN_MAX_TEXT"),
    ],
)
def test_one_bad_document_keeps_all_out(http, bad, cause):
    answer = put(http, {"id": "good", "text": "fine"}, bad)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)
    assert http.get("/documents?id=good").status_code == 404


def test_only_a_write_key_writes(http, models):
    for headers, status in [(READER, 403), ({"Authorization": "Bearer other"}, 401)]:
        assert put(http, {"id": "k", "text": "a"}, headers=headers).status_code == status
        assert http.delete("/documents?id=k", headers=headers).status_code == status
    with client(models) as unset:
        refusal = put(unset, {"id": "k", "text": "a"}, headers=WRITER)
    assert (refusal.status_code, "WORDKIN_WRITE_KEYS" in refusal.text) == (403, True)
    with client(models, write_keys=["writer"]) as open_to_readers:
        assert put(open_to_readers, {"id": "k", "text": "a"}).status_code == 401
