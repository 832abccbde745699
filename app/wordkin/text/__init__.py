"""Words and languages. Start at `tokenizer` and `language`."""
