"""Stop lists: the English closed-class words, or a user's file."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from wordkin.errors import InputError
from wordkin.text.files.sources import read_text

_BY_CLASS = {
    "determiners": "a an the this that these those each every either neither some any no all both"
    " few many much more most less least several such other another enough own same",
    "pronouns": "i me my mine myself we us our ours ourselves you your yours yourself yourselves"
    " he him his himself she her hers herself it its itself they them their theirs themselves"
    " anybody anyone anything everybody everyone everything nobody none nothing somebody someone"
    " something",
    "question words": "who whom whose which what when where why how whoever whatever whichever"
    " whenever wherever",
    "prepositions": "about above across after against along amid among around as at before behind"
    " below beneath beside besides between beyond by despite down during except for from in inside"
    " into of off on onto out outside over per since through throughout till to toward towards"
    " under until up upon via with within without",
    "conjunctions": "and but or nor so yet although though because if unless whereas whether while"
    " than",
    "auxiliaries": "am is are was were be been being do does did doing have has had having can"
    " cannot could may might must shall should will would ought",
    "contractions": "aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't"
    " shouldn't wasn't weren't won't wouldn't i'm i've i'd i'll you're you've you'd you'll he's"
    " she's it's we're we've we'll they're they've they'll that's there's what's let's",
    "adverbs": "not also again ever here there then thus therefore however just only too very",
}

ENGLISH = frozenset(word for words in _BY_CLASS.values() for word in words.split())

_COMMENT = re.compile(r"(?m)(^[ \t]*[#|]|\s[#|]\s).*")  # Snowball's lists comment with a bar
_WORD = re.compile(r'[^\s,;|"“”\[\]]+')
_IN_SINGLE_QUOTES = re.compile(r"^['‘](.+)['’]$")
_IN_BRACKETS = re.compile(r"(?s)^[({](\w.*)[)}]$")
# Brackets before a quoted word, as in `frozenset({'a`, or an assignment.
_OPENS_AS_CODE = re.compile(r"""\s*(?:(?:\w*[(\[{]\s*)+u?['"‘“]\S|\w[\w:\[\] ]*= *\S)""")


def read_stop_words(path: Path, encoding: str | None = None) -> list[str]:
    """Words between spaces, commas, semicolons or line ends, or a list as Python or JSON has it."""
    text = read_text(path, encoding or "utf-8")
    uncommented = _COMMENT.sub("", text)
    if _OPENS_AS_CODE.match(uncommented):
        words = _from_code(text, path)
    else:
        listed = _IN_BRACKETS.sub(r"\1", uncommented.strip())
        words = [_IN_SINGLE_QUOTES.sub(r"\1", word) for word in _WORD.findall(listed)]
    if not words:
        raise InputError(f"{path} holds no stop words. To drop none, use --stop-words none.")
    return words


def _from_code(text: str, path: Path) -> list[str]:
    """A word processor may have curled the quotes, and JSON spells an emoji as two escapes."""
    for source in (text, re.sub("[“”]", '"', re.sub(r"‘|’(?!\w)", "'", text))):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            words = _strings(ast.parse(source.strip()))
            return [word.encode("utf-16", "surrogatepass").decode("utf-16") for word in words]
    raise InputError(
        f"{path} looks like Python or JSON, but is not one list, set or tuple of quoted words. "
        "Save it with one word on each line."
    )


def _strings(node: ast.AST) -> list[str]:
    match node:
        case (
            ast.Module(body=[ast.Expr(inner) | ast.Assign(value=inner)])
            | ast.Module(body=[ast.AnnAssign(value=ast.expr() as inner)])
            | ast.Call(ast.Name("set" | "frozenset" | "list" | "tuple"), [inner])
        ):
            return _strings(inner)
        case ast.List(items) | ast.Set(items) | ast.Tuple(items):
            return [word for item in items for word in _strings(item)]
        case ast.Constant(str(words)):
            return words.split()
    raise ValueError("not a collection of strings")
