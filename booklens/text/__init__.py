"""A book's text: cleaning, tokens, sentences and n-grams."""

# Part of every text feature's fingerprint. Raise it whenever cleaning, tokens, sentences or keys
# change their result, so that stores are extracted again.
TEXT_VERSION = 1
