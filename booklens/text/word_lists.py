"""The English words that show where a sentence ends, who is speaking, and what is no name."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from booklens.text.ngrams import Keys, keys_of
from booklens.text.tokens import Flags


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# After a speech these are nearly always its tag. Those that are as often actions, such as
# "laughed" and "nodded", are left out.
SPEECH_VERBS = _words(
    """
    said says asked asks cried cries replied replies answered answers exclaimed exclaims shouted
    shouts whispered whispers demanded demands inquired enquired called calls muttered mutters
    murmured murmurs yelled yells snapped snaps screamed screams shrieked roared bellowed hollered
    barked growled snarled hissed gasped panted breathed stammered stuttered spluttered sputtered
    mumbled grumbled groaned moaned wailed whined whimpered sobbed squeaked squealed squawked
    croaked rasped thundered boomed blurted pleaded begged implored urged insisted protested
    objected retorted responded rejoined countered echoed repeated added adds continued continues
    interrupted interjected interposed queried questioned wondered suggested ventured offered
    remarked observed declared announced ordered commanded warned teased taunted sneered scoffed
    agreed admitted explained prompted persisted ejaculated chorused mused drawled quavered
    faltered screeched howled bawled scolded chided yelped bleated chirped crowed cooed purred
    grunted spat huffed wheezed gushed jeered quipped joked complained challenged guessed
    proposed reasoned argued coaxed entreated lamented marvelled marveled raged fumed
    """
)
PRONOUNS = _words("i he she they we someone somebody everyone")
FIRST_PERSON = _words("i i'm i'd i'll i've")

# With a capital, these begin a sentence: they are no part of a name.
OPENERS = _words(
    """
    he she they we it you his her their our its my your the this that these those there then but
    and yet so when what why how who where if as at in on for after before now no not nobody
    nothing someone somebody everyone one an he'd she'd they'd he's she's it's that's there's
    """
)
# No sentence is complete that stops at one of these.
DANGLERS = _words(
    """
    a an the is was are were am be it's that's he's she's and but or of to with for from at by my
    your our their than called named about like
    """
)

ABBREVIATIONS = _words(
    """
    mr mrs ms mx messrs dr drs st mt ft prof rev fr capt col gen lieut lt sgt cpl pvt maj adm cmdr
    gov sen rep pres supt insp det hon mme mlle mons jr sr esq bros co inc ltd ave rd blvd dept
    vol pp ch chap fig
    """
)
CONNECTIVES = _words("vs viz cf")  # abbreviations that never end a sentence
BEFORE_NUMBERS = _words(
    """
    no nos p op art sec ext apt rt rte rm hwy approx ca est jan feb mar apr jun jul aug sep sept oct
    nov dec
    """
)
AFTER_TIMES = _words(
    """
    monday tuesday wednesday thursday friday saturday sunday january february march april june july
    august september october november december christmas easter gmt utc est edt cst pst pdt
    eastern central pacific greenwich
    """
)

ELISIONS = _words(
    """
    tis twas twere twill twould twasn't tisn't tain't twon't em cause cos til till bout round n
    neath tween twixt gainst mid mongst fore scuse spect member nuff nother e im er ere ave ad
    ow oo appen ello ullo alf ome ouse eard ead eart ope ardly e's e'd e'll ere's
    """
)

# These often have a capital and seldom lack one, yet are no names.
TITLES = _words(
    """
    mr mrs ms mx miss messrs dr st sir madam madame mme mlle monsieur mademoiselle lady lord
    captain capt colonel col major general doctor professor prof aunt uncle father mother mamma
    mama papa mum mom dad daddy grandma grandpa king queen prince princess chapter
    """
)
INTERJECTIONS = _words(
    """
    oh ah aha ha eh hey hi hello hullo hallo huh hm hmm um uh er yes yeah yep nope nay aye ay okay
    ok well alas lo hush hark pshaw humph gee wow ugh meanwhile besides however nevertheless
    moreover presently suddenly perhaps maybe anyway thanks please enter exit exeunt tis twas
    """
)


@cache
def _keys(words: Sequence[str]) -> Keys:
    return np.sort(keys_of(words))


def is_listed(keys: Keys, words: tuple[str, ...]) -> Flags:
    """For each token's key, whether it is one of the words."""
    listed = _keys(words)
    return np.asarray(listed.take(np.searchsorted(listed, keys), mode="clip") == keys)
