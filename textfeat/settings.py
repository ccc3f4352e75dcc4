"""What describes a feature set. Commands, estimators and saved files all pass this one object."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any

from textfeat.errors import UsageError, unknown_name
from textfeat.steps import Column, parse_columns

TOKENIZERS = ("default", "sklearn", "jieba", "whitespace")
WEIGHTS = ("count", "binary", "tfidf", "sublinear", "bm25")
MODELS = ("auto", "lr", "nb", "svm", "knn", "delta", "lightgbm")
METRICS = ("log_loss", "accuracy", "macro_f1")
STOP_LISTS = ("nltk", "english")  # the second is scikit-learn's
STYLES = ("basic", "full")
SCALES = ("minmax",)
SELECTIONS = ("variance", "chi2", "mi", "l1", "trees", "rfe")
REDUCTIONS = ("pca", "svd", "lda", "autoencoder")
SHAPE_OPTIONS = ("scale", "select", "reduce")  # They act on weighted text features, in this order.
MAX_ORDER = 20
MAX_HASH = 2**26

Orders = tuple[int, int]


@dataclass(frozen=True)
class TokenSettings:
    """How text becomes tokens. docs/features.md explains each field."""

    lang: str = "auto"
    tokenizer: str | Callable[[str], list[str]] = "default"
    token_pattern: str | None = None
    preprocessor: Callable[[str], str] | None = None
    lowercase: bool = True
    strip_accents: str | None = None
    # Lists are held by value, so that a saved file or another process needs no other file.
    stop_words: str | tuple[str, ...] | None = None
    user_dict: tuple[str, ...] = ()
    lemma: bool = False
    stem: bool | str = False
    simplify: bool = False
    punctuation: bool = False
    fold_marks: bool = False

    def __post_init__(self) -> None:
        if not callable(self.tokenizer):
            _check_choice("tokenizer", self.tokenizer, TOKENIZERS)
        _check_choice("strip_accents", self.strip_accents, (None, "ascii", "unicode"))
        if isinstance(self.stop_words, str):
            _check_choice("stop-word list", self.stop_words, STOP_LISTS)
        if isinstance(self.stem, str) and self.stem != "nltk":
            raise UsageError(f'stem is True, False or "nltk", not {self.stem!r}.')
        if self.lemma and self.stem:
            raise UsageError("Choose --lemma or --stem, not both.")
        if self.token_pattern is not None:
            self._check_pattern(self.token_pattern)
        if not self.knows_chinese and (self.user_dict or self.punctuation):
            option = "--user-dict" if self.user_dict else "--punctuation"
            raise UsageError(f"{option} needs the default or the jieba tokenizer.")

    def _check_pattern(self, pattern: str) -> None:
        if self.tokenizer not in ("default", "sklearn"):
            raise UsageError("Give a token pattern or a tokenizer, not both.")
        try:
            groups = re.compile(pattern).groups
        except re.error as error:
            raise UsageError(f"The token pattern is no regular expression: {error}.") from None
        if groups > 1:
            raise UsageError("The token pattern may have one capturing group at most.")

    @property
    def knows_chinese(self) -> bool:
        return self.tokenizer in ("default", "jieba") and self.token_pattern is None

    @property
    def normalizes(self) -> bool:
        """Whether textfeat's own spelling rules apply. Other tokenizers see the text as it is."""
        return self.tokenizer == "default" and self.token_pattern is None

    def for_characters(self) -> "TokenSettings":
        """Without the options that only words have."""
        return replace(
            self, stop_words=None, user_dict=(), lemma=False, stem=False, punctuation=False
        )


@dataclass(frozen=True)
class Settings:
    """Which features are made of the tokens, and how they are weighted."""

    tokens: TokenSettings = field(default_factory=TokenSettings)
    ngram: Orders | None = (1, 1)
    char_ngram: Orders | None = None
    char_within_words: bool = False
    char_keep_case: bool = False
    mark_ends: bool = False  # a text's start and end are tokens, as language models need
    weight: str = "tfidf"
    idf: str | None = "auto"
    norm: str | None = "auto"
    # As in scikit-learn, an int is a number of texts and a float a share of them.
    min_df: int | float = 1
    max_df: int | float = 1.0
    min_count: int = 1
    max_features: int | None = None
    vocabulary: tuple[str, ...] | None = None
    hash: int | None = None
    alternate_sign: bool = False
    style: str | None = None
    scale: str | None = None
    select: str | None = None  # METHOD or METHOD:N, like the next
    reduce: str | None = None
    columns: tuple[Column, ...] = ()  # of the table, which join last

    def __post_init__(self) -> None:
        _check_choice("weight", self.weight, WEIGHTS)
        _check_choice("idf", self.idf, ("auto", "smooth", "plain", None))
        _check_choice("norm", self.norm, ("auto", "l1", "l2", None))
        _check_choice("style", self.style, (None, *STYLES))
        _check_choice("scale", self.scale, (None, *SCALES))
        _check_method("--select", self.select, SELECTIONS)
        _check_method("--reduce", self.reduce, REDUCTIONS)
        _check_orders("--ngram", self.ngram)
        _check_orders("--char-ngram", self.char_ngram)
        _check_frequency("--min-df", self.min_df)
        _check_frequency("--max-df", self.max_df)
        check_count("--min-count", self.min_count)
        for option, columns in ("--max-features", self.max_features), ("--hash", self.hash):
            if columns is not None:
                check_count(option, columns, least=max(len(self.orders), 1))
        if type(self.min_df) is type(self.max_df) and self.min_df > self.max_df:
            raise UsageError(f"--min-df {self.min_df} is above --max-df {self.max_df}.")
        if self.hash and self.hash > MAX_HASH:
            raise UsageError(f"--hash is at most {MAX_HASH:,}.")
        if self.hash and self.limits:
            raise UsageError(f"--hash keeps no vocabulary for {self.limits[0]} to filter.")
        if not self.orders and not self.style and (self.shapes_text or not self.columns):
            raise UsageError("No features were asked for. Give --ngram, --char-ngram or --style.")
        if self.char_ngram and not self.ngram and self.tokens != self.tokens.for_characters():
            raise UsageError(
                "Stop words, lemmas, stems, punctuation and user dictionaries apply to words, "
                "and only character n-grams were asked for. Add --ngram 1."
            )

    @property
    def orders(self) -> dict[str, Orders]:
        """The n-gram orders of each block of columns."""
        wanted = {"word": self.ngram, "char": self.char_ngram}
        return {unit: orders for unit, orders in wanted.items() if orders}

    @property
    def shapes_text(self) -> bool:
        return any(getattr(self, name) for name in SHAPE_OPTIONS)

    @property
    def shapes(self) -> bool:
        """Whether any step follows the weighting."""
        return self.shapes_text or bool(self.columns)

    @property
    def limits(self) -> list[str]:
        """The frequency limits in force, as options."""
        names = ("min_df", "max_df", "min_count", "max_features")
        return [
            f"--{name.replace('_', '-')} {value}"
            for name in names
            if repr(value := getattr(self, name)) != repr(getattr(Settings, name))
        ]

    def share_of(self, columns: int, unit: str) -> int:
        """One block's part of a number of columns that the blocks divide evenly."""
        return (columns + (unit == "word") * (len(self.orders) - 1)) // len(self.orders)

    @classmethod
    def of(cls, **options: Any) -> "Settings":
        """Settings from one flat list of token and feature options."""
        for name in options.keys() - {*TOKEN_OPTIONS, *FEATURE_OPTIONS}:
            raise unknown_name("option", name, (*TOKEN_OPTIONS, *FEATURE_OPTIONS))
        for name in "ngram", "char_ngram":
            if isinstance(options.get(name), int):
                options[name] = (options[name],) * 2
        # Stored settings always name `ngram`, so they are spared this check.
        if options.get("char_ngram") and "ngram" not in options:
            _check_no_word_splitting(options)
            options["ngram"] = None
        for name in options.keys() & set(SHAPE_OPTIONS):
            if isinstance(options[name], str):
                written = options[name].lower().replace(" ", "")
                options[name] = None if written == "none" else written
        if str(options.get("reduce")).startswith("lda"):
            options.setdefault("weight", "count")  # Topics are a model of counts.
        options["columns"] = parse_columns(options.get("columns"))
        options = {k: tuple(v) if isinstance(v, list) else v for k, v in options.items()}
        tokens = {name: options.pop(name) for name in TOKEN_OPTIONS if name in options}
        return cls(TokenSettings(**tokens), **options)

    def options(self) -> dict[str, Any]:
        """The flat options that `of` takes."""
        tokens = {name: getattr(self.tokens, name) for name in TOKEN_OPTIONS}
        return tokens | {name: getattr(self, name) for name in FEATURE_OPTIONS}


TOKEN_OPTIONS = tuple(option.name for option in fields(TokenSettings))
FEATURE_OPTIONS = tuple(option.name for option in fields(Settings) if option.name != "tokens")


def as_number(written: object) -> float:
    """NaN for anything else, which then fails every test of its range."""
    try:
        return float(str(written))
    except ValueError:
        return float("nan")


def method_and_count(written: str) -> tuple[str, int | None]:
    method, _, count = written.partition(":")
    return method, int(count) if count else None


def _check_no_word_splitting(options: dict[str, Any]) -> None:
    """The sklearn tokenizer has a use without words: it leaves the characters as written."""
    has_tokenizer = options.get("tokenizer") in ("jieba", "whitespace")
    if has_tokenizer or options.get("token_pattern") is not None:
        raise UsageError(
            f"{'--tokenizer' if has_tokenizer else '--token-pattern'} splits text into words, "
            "and only character n-grams were asked for. Add --ngram 1, or leave it out."
        )


def _check_method(option: str, written: object, methods: tuple[str, ...]) -> None:
    if written is None:
        return
    if not (isinstance(written, str) and re.fullmatch(r"[^:=]+(:[1-9]\d{0,8})?", written)):
        raise UsageError(
            f"{option} {written}: give a method, or a method and a number of features, "
            f"as in {methods[1]}:100."
        )
    _check_choice(f"{option} method", method_and_count(written)[0], methods)


def _check_choice(kind: str, value: object, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        raise unknown_name(kind, value, filter(None, choices))


def _check_orders(option: str, orders: Orders | None) -> None:
    if orders is None:
        return
    is_pair = isinstance(orders, tuple) and len(orders) == 2
    if not (is_pair and all(isinstance(n, Integral) for n in orders)):
        raise UsageError(f"{option} takes two whole numbers, not {orders!r}.")
    if not 1 <= orders[0] <= orders[1] <= MAX_ORDER:
        raise UsageError(
            f"{option} {orders[0]}-{orders[1]}: orders run from 1 to {MAX_ORDER}, the lower first."
        )


def _check_frequency(option: str, value: object) -> None:
    is_count = isinstance(value, Integral) and int(value) >= 1
    if not (is_count or (isinstance(value, Real) and 0 <= float(value) <= 1)):
        raise UsageError(f"{option} {value}: give a number of texts, or a share from 0.0 to 1.0.")


def check_count(option: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise UsageError(f"{option} {value}: give a whole number, {least} or more.")
