"""The paper's model and the default, each from an empty store, with a repeated extract."""

from tempfile import TemporaryDirectory

from harness import BOOKLENS, measure, parser_for, say_machine

corpus = parser_for(__doc__).parse_args().corpus
say_machine()
for plugins, method in (
    (("--plugins", "char5,rnn,vgg"), ("--method", "genre-attention")),
    ((), ()),
):
    with TemporaryDirectory() as store:
        extract = ("extract", *plugins, corpus, "--store", store)
        for command in (extract, extract, ("fuse", *method, corpus, "--store", store)):
            run = measure(*BOOKLENS, *command)
            print(f"{' '.join(command[:-3])}: {run}", flush=True)
        print(run.output)
for light in ("--help", "plugins"):
    print(f"{light}: {measure(*BOOKLENS, light)}")
