"""The two headline commands from an empty store, a repeated extract, and the light commands."""

from tempfile import TemporaryDirectory

from harness import BOOKLENS, measure, parser_for, say_machine

corpus = parser_for(__doc__).parse_args().corpus
say_machine()
with TemporaryDirectory() as store:
    extract = ("extract", corpus, "--store", store, "--plugins", "char5,rnn,vgg")
    for title, command in {
        "--help": ("--help",),
        "plugins": ("plugins",),
        "extract": extract,
        "extract again": extract,
        "fuse": ("fuse", corpus, "--store", store, "--method", "genre-attention"),
    }.items():
        run = measure(*BOOKLENS, *command)
        print(f"{title}: {run}", flush=True)
    print(run.output)
