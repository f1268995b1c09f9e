"""The modalities that `booklens extract` takes when none are named."""

import booklens


@booklens.hookimpl
def booklens_default_modalities() -> list[str]:
    return ["unigram", "bigram", "char5"]
