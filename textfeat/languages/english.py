"""English: Snowball stems, NLTK's stop words, syllables by spelling, and Flesch's formulas."""

import re

from textfeat.languages.language import Language

_FUNCTION_WORDS = {
    "pronoun": """
        i me mine myself you yours yourself yourselves he him himself she her hers herself it itself
        we us ours ourselves they them theirs themselves thou thee thine thyself ye who whom what
        which whoever whatever whichever someone somebody something anyone anybody anything everyone
        everybody everything i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's
        she'll she'd it's it'll we're we've we'll we'd they're they've they'll they'd that's what's
        who's""",
    "determiner": """
        the a an this that these those my your his its our their thy whose all another any both each
        either every few many more most much other several some such""",
    "preposition": """
        about above across after against along amid amidst among amongst around at before behind
        below beneath beside besides between beyond by despite during except for from in inside into
        near of on onto outside over per through throughout till to toward towards under underneath
        unto upon via with within without""",
    "conjunction": """
        and or but yet as because although though if lest since than unless until when whenever
        where whereas wherever whether while whilst""",
    "auxiliary": """
        be am is are was were been being have has had having hath do does did doth can could may
        might must ought shall should will would""",
    "particle": "up down out off away back forth",
    "negation": """
        not no nor neither never none nobody nothing nowhere cannot ain't aren't can't couldn't
        didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't needn't shan't shouldn't
        wasn't weren't won't wouldn't""",
    "adverb": """
        again almost already also always even ever hence here how however indeed just now often only
        perhaps quite rather so still then there there's therefore thus too very why""",
}

_ABBREVIATIONS = """
    mr mrs ms messrs mme mlle dr prof rev hon st sr jr esq capt col gen lt lieut maj sgt gov sen rep
    pres mt ft ave blvd rd inc ltd co corp bros dept univ vs etc viz cf al approx vol vols ch pp ed
    eds ph jan feb apr aug sep sept oct nov dec"""

_VOWELS = re.compile("[aeiouyà-æè-ïò-öù-ü]+")
_SILENT_E = re.compile(
    r"""(?: [^aeiouylr] | [aeiouylr]l | [aeiouyr]r | [gq]u ) e  # but table and acre
        (?: (?<![td]e)d | (?<![cgsxz]e)(?<![cs]he)s | ly | ments? | ful | fully | less | ness )? $
    | ^(?:some|there|where|fore|home|life|safe|care)(?=[^aeiouydsr])(?!ver)""",
    re.VERBOSE,
)
_EXTRA_SYLLABLE = re.compile(
    r"""[^cgst]i[ao](?!n) | [^cgst]ian | iat | iu | [^gq]u[ao] | [aeiouy]ing | ie(?:st|t|nc|rs?$)
    | [aeou]y[aeiou](?<!ye) | [aeo]yer | sms?$ | [^aeiouy]n't | ^idea | ^crea(?!m|k|s|tu)""",
    re.VERBOSE,
)


def _syllables(word: str) -> int:
    """Runs of vowels, less a silent e, plus the vowels in a run that are said apart."""
    word = word.removesuffix("'s")
    runs = len(_VOWELS.findall(word)) - len(_SILENT_E.findall(word))
    return max(runs, 1) + len(_EXTRA_SYLLABLE.findall(word))


LANGUAGE = Language(
    "en",
    "english",
    re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ']+"),
    stands_for_script=True,
    function_words=_FUNCTION_WORDS,
    abbreviations=_ABBREVIATIONS,
    syllables=_syllables,
    readability={
        "flesch_reading_ease": (206.835, -1.015, -84.6),
        "flesch_kincaid_grade": (-15.59, 0.39, 11.8),
    },
)
