from dataclasses import asdict

from typer import Exit

import booklens
from booklens.cli.options import AsJson
from booklens.cli.output import complain, say, say_json, say_table, working


def plugins(as_json: AsJson = False) -> None:
    """List the installed modalities, methods and readers."""
    with working():
        installed = booklens.list_plugins()
    if as_json:
        say_json(asdict(installed))
    else:
        listings = installed.modalities + installed.methods + installed.readers
        rows = [
            (each.name, each.kind, each.version, each.package, each.summary) for each in listings
        ]
        say_table([("name", "kind", "version", "package", "what it is"), *rows])
        say("\nOptions, for --set NAME.OPTION=VALUE:")
        for each in (each for each in listings if each.options):
            defaults = (f"{name}={about['default']}" for name, about in each.options.items())
            say(f"  {each.name}: {' '.join(defaults)}")
        if lacking := [each for each in listings if each.missing_resources]:
            say("\nFetched on first use, or by 'booklens resources get':")
            for each in lacking:
                say(f"  {each.name}: {', '.join(each.missing_resources)}")
        for error in installed.load_errors:
            say(f"\n{error}")
    for clash in installed.clashes:
        complain(f"Error: {clash}")
    if installed.clashes:
        raise Exit(1)
