"""Finding a model's phrases in a text."""

from collections.abc import Container

from wordkin.text.tokenizer import Token

LONGEST_PHRASE = 3


def merge_phrases(
    text: str, tokens: list[Token], entries: Container[str], longest: int = LONGEST_PHRASE
) -> list[Token]:
    """Join neighbours that spell an entry, longest first. Punctuation keeps them apart."""
    merged, position = [], 0
    while position < len(tokens):
        best = run = tokens[position]
        taken = 1
        for length, token in enumerate(tokens[position + 1 : position + longest], 2):
            if text[run.end : token.start].strip():
                break
            run = Token(f"{run.word} {token.word}", run.start, token.end)
            if run.word in entries:
                best, taken = run, length
        merged.append(best)
        position += taken
    return merged
