"""A book's text: cleaning, tokens, sentences and n-grams."""

# Raise it whenever reading or cleaning can give another text. Stores and models stay usable, and
# `extract` redoes the books whose text changed. For what is derived from an unchanged text, such as
# sentence ends, raise the `revision` of the modalities that use it.
TEXT_VERSION = 2

# What a file means that records no version. Fingerprints hold it for good, so that they stay valid.
FIRST_TEXT_VERSION = 1
