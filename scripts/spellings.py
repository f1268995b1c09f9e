"""Make booklens/text/spellings.txt from SCOWL's word lists (version 2020.12.07).

    python scripts/spellings.py /usr/share/dict/scowl > booklens/text/spellings.txt

SCOWL says which words are British, and not how they pair up. So a word that American lists lack
is paired with the American word that a regular change makes of it.
"""

import re
import sys
from itertools import combinations
from pathlib import Path

CHANGES = """
    (?<=..)our(?![ng]):or  (?<=[iy])s(?=[eia]):z  re(?=s?$):er  red$:ered  ring$:ering
    (?<=[bgt])re(?=[a-z]):er  ae(?=..):e  oe(?![sdr]$|$|rs$):e  oeuvre(?=s?$):euver
    oeuvr(?=[eia].):euver  (?<=...)ll(?=[eioa]):l  (?<=[aeiou])l(?=s?$|ment|ful|ness):ll
    (?<=en)c(?=[ei]):s  (?<=practi)s(?=[ei]):c  ogue(?=s?$):og  ogu(?=[ei]):og  mme(?=s?$):m
    (?<=dg)e(?=ment):  (?<=[kvzlg])e(?=ab|ing):  moul:mol  plough:plow  ^sceptic:skeptic
    sulph:sulf  xion:ction  (?<=shi)pp:p  ette(?=s?$):et  (?<=[au])ss(?=[ei]):s  grey:gray
    ^cos(?=[yi]):coz  ^enquir:inquir  ^despatch:dispatch  ^gaol:jail  ^cypher:cipher
    ^syphon:siphon  ^waggon:wagon  ^moustach:mustach  ^pyjama:pajama  ^baulk:balk
    ^aeroplan:airplan  ^artefact:artifact  ^mollusc:mollusk  ^titbit:tidbit  ^pedlar:peddler
    ^verandah:veranda  ^draught(?=ie|y|s[mw]):draft  ^cheque(?=book):check  ^chequer(?=[ei]):checker
    ^liquorice:licorice  ^yoghurt:yogurt  ^behov:behoov  ^arsehole:asshole  ^rouble:ruble
    ^phoney:phony  ^miaow:meow  ^almanack:almanac  ^flautist:flutist  ^adaptor:adapter
""".split()
IRREGULAR = """
    aluminium:aluminum  jewellery:jewelry  drily:dryly  furore:furor  speciality:specialty
    specialities:specialties  carburettor:carburetor  carburettors:carburetors  whisky:whiskey
    learnt:learned  spelt:spelled  spoilt:spoiled  spilt:spilled  dreamt:dreamed  leapt:leaped
    burnt:burned  smelt:smelled  leant:leaned  misspelt:misspelled  axe:ax  chilli:chili
    gipsy:gypsy  gipsies:gypsies  disc:disk  discs:disks  fulness:fullness  dulness:dullness
    woollen:woolen  woollens:woolens
""".split()
# A change makes another word of these, such as meter or prize. None reaches tyre, cheque, storey,
# draught or kerb, which stay apart for the same reason.
APART = re.compile(
    r"(metres?|(re)?pris(e[sd]?|ing)|louvre|cancellous|costumire|fayre|matres|oecus)$"
)
LARGEST_SIZE = 60


def words_of(folder: Path, *lists: str) -> set[str]:
    files = (file for name in lists for file in folder.glob(f"{name}-words.*"))
    texts = (file.read_text("utf-8") for file in files if int(file.suffix[1:]) <= LARGEST_SIZE)
    return {word for text in texts for word in text.split() if re.fullmatch("[a-z]{3,}", word)}


def changed(word: str) -> list[str]:
    """What one change makes of it, then what two do."""
    edits = sorted(
        (*match.span(), new)
        for old, _, new in (change.rpartition(":") for change in CHANGES)
        for match in re.finditer(old, word)
    )
    once = [word[:start] + new + word[end:] for start, end, new in edits]
    twice = [
        word[:a] + first + word[b:c] + second + word[d:]
        for (a, b, first), (c, d, second) in combinations(edits, 2)
        if b <= c
    ]
    return once + twice


def pairs(folder: Path) -> dict[str, str]:
    american = words_of(folder, "english", "american")
    british = words_of(folder, "british", "british_z", "british_variant_1", "british_variant_2")
    found = dict(pair.split(":") for pair in IRREGULAR)
    for word in sorted(british - american):
        if not APART.match(word) and (fits := [new for new in changed(word) if new in american]):
            found.setdefault(word, fits[0])
    return found


if __name__ == "__main__":
    for pair in sorted(pairs(Path(sys.argv[1])).items()):
        sys.stdout.write(" ".join(pair) + "\n")
