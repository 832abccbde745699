"""Markdown, MDX and reStructuredText."""

import re

import pytest

from tests.readers.files import blocks, outline, page
from wordkin.readers.sources import Source
from wordkin.readers.texts import read_file_text

MARKDOWN = """---
title: "Tides: a guide"
layout: post
---
# High *water*

See the [tide
table](https://example.org/tables "hover"), [the moon][moon] and `a_b`.[^1] ![chart](c.png)

| spring | neap |
| --- | --- |

```python
wait()
```

[moon]: ../astronomy/luna.md
[^1]: Twice <b class="loud">daily</b>.
"""
RST = """
High *water*
============

.. contents::
.. _label:
.. a comment

See the `tide table <https://example.org/tables>`_, :func:`~wait` and :ref:`the
moon <luna>`.\\ [1]_

.. toctree::

   hidden/page

.. include:: secret.txt

.. function:: wait(hours)
   :noindex:

   Blocks until **slack**.

.. code-block:: python
   :linenos:

   wait(**hours)

.. [1] Twice daily.
"""


def test_markdown_loses_its_markup_and_targets():
    assert page("md", MARKDOWN).title == "Tides: a guide"
    assert blocks("md", MARKDOWN) == [
        *("High water", "See the tide table, the moon and a_b.", "spring\tneap", "wait()"),
        "Twice daily.",
    ]


def test_a_tag_that_markdown_only_mentions_is_text():
    assert blocks("md", "A <script> <i>tag</i><br>\n\nruns") == ["A <script> tag", "runs"]


def test_rst_loses_its_markup_and_keeps_what_sphinx_would_show(tmp_path, monkeypatch):
    (tmp_path / "secret.txt").write_text("included")
    monkeypatch.chdir(tmp_path)
    assert page("rst", RST).title == "High water"
    assert blocks("rst", RST) == [
        *("High water", "See the tide table, wait and the moon.", "wait(hours)"),
        *("Blocks until slack.", "wait(**hours)", "Twice daily."),
    ]


def test_markdown_as_one_text_keeps_its_offsets(tmp_path):
    (tmp_path / "a.md").write_text(MARKDOWN)
    found = read_file_text(Source(str(tmp_path / "a.md"), "a.md"))
    assert found.text == MARKDOWN
    assert all(shown in (own, " ") for own, shown in zip(found.text, found.prose, strict=True))
    assert " ".join(re.findall(r"\w+", found.prose)) == (
        "High water See the tide table the moon and a_b chart spring neap python wait Twice daily"
    )


@pytest.mark.parametrize("tag", ['<script src="a.js">', "<style>", "<textarea>", "<!--"])
@pytest.mark.parametrize("before", ["", "Add "])
def test_an_unclosed_tag_in_markdown_swallows_nothing(tag, before):
    assert blocks("md", f"{before}{tag} here\n\nthe *rest*") == [f"{before}{tag} here", "the rest"]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: >-\n  Tide\n  tables\nms.date: 2024-05-01\nv: 1.10\n...\n",
        "\ufeff---\r\ntitle: Tide tables\r\nms.date: 2024-05-01\r\nv: 1.10\r\n---\r\n",
        '+++\ntitle = "Tide tables"\n"ms.date" = 2024-05-01\nv = "1.10"\n+++\n',
    ],
)
def test_front_matter_is_metadata(front):
    document = page("md", f"{front}\nSpring.\n\n---\n\nNeap.")
    assert document[:2] == ("Tide tables", "Spring.\n\nNeap.")
    assert document.metadata == {"ms.date": "2024-05-01", "v": "1.10"}


def test_prose_between_rules_is_kept_and_broken_front_matter_is_named():
    assert blocks("md", "---\n\nSpring tides.\n\n---\n\nNeap.") == ["Spring tides.", "Neap."]
    document = page("md", "---\ntitle: [open\n---\nNeap.")
    assert document.text == "Neap." and "front matter" in document.warnings[0]


def test_mdx_loses_its_code_and_keeps_its_components_text():
    markup = """import Tabs from '@theme/Tabs'

{/* x */}
<Tabs values={[{a: 1}]}>
    <Tab label="Linux">
    Retry *twice*.
    </Tab>
</Tabs>

```js
import a from 'b'
```"""
    assert blocks("mdx", markup) == ["Linux", "Retry twice.", "import a from 'b'"]


def test_markdown_has_githubs_anchors_or_its_own():
    document = page("md", "# High water!\n## Use\n## Use\n## Ebb {#low}\nSlack\n: No flow.")
    assert [block.anchor for block in document.blocks[:4]] == ["high-water", "use", "use-1", "low"]
    assert outline(document)[-1][:2] == ("prose", ("High water!", "Ebb", "Slack"))
