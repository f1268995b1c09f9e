"""What the shell offers when Tab is pressed."""

from collections.abc import Iterable


def _last_of_list(typed: str, names: Iterable[str]) -> list[str]:
    done = typed[: max(map(typed.rfind, ",+=")) + 1]
    return [done + name for name in names if (done + name).startswith(typed)]


def modalities(incomplete: str) -> list[str]:
    from booklens.plugin.registry import registry

    return _last_of_list(incomplete, [*registry().modalities.offers, "all"])


def methods(incomplete: str) -> list[str]:
    from booklens.plugin.registry import registry

    return _last_of_list(incomplete, registry().methods.offers)


def components(incomplete: str) -> list[str]:
    return [name for name in modalities(incomplete) + methods(incomplete) if name != "all"]
