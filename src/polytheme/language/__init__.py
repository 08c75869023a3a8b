"""Language analysis: sentences, words, the parse, statements and aspects."""
