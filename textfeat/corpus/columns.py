"""Which row is the header, and which column holds what."""

import logging
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

from textfeat.corpus.listing import listing
from textfeat.corpus.options import Options
from textfeat.corpus.table import Table
from textfeat.errors import InputError

log = logging.getLogger(__name__)

# The earlier name wins: `label` over `category`, `text` over `content`.
_USUAL = {
    "text": """text texts текст тексты 文本 正文 full_text review_text body content contents lyrics
        passage excerpt sentence paragraph review comment comment_text message tweet document
        содержание содержимое отрывок предложение отзыв комментарий сообщение
        内容 內容 文本内容 评论内容 评论 評論 句子 段落 歌词 歌詞""",
    "label": """author автор 作者 label метка 标签 標籤 authors labels author_name writer писатель
        作家 class класс 类别 類別 category категория 分类 分類 target sentiment тональность""",
    "group": """work произведение 作品 book книга 书名 書名 novel group группа 分组 分組""",
    "id": """id ид идентификатор 编号 編號 doc_id document_id text_id 序号 序號 номер №""",
}
ROLES = tuple(_USUAL)
HEADER_ROWS = 30
_HINT_CHARACTERS = 2**24  # of a table, read to suggest its text column


def fold(name: str) -> str:
    """What is left of a column's name without letter case, width, spaces and joiners."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name).casefold())


_FOLDED = {role: [fold(name) for name in names.split()] for role, names in _USUAL.items()}


def _wanted(role: str, options: Options) -> list[str]:
    given = getattr(options, role)
    return _FOLDED[role] if given is None else [fold(given)]


def roles_named(row: Iterable[str], options: Options) -> list[str]:
    """The roles that this row would fill as a header."""
    names = {fold(cell) for cell in row if len(cell) < 200}
    return [role for role in ROLES if names.intersection(_wanted(role, options))]


def find_header(rows: Sequence[Sequence[str]], options: Options) -> int:
    """The position of the header among the top rows, which may begin with titles and notes."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]

    def evidence(at: int) -> int:
        roles = roles_named(rows[at], options)
        # One usual word could be a cell of data, unless the row also looks like a table's start.
        starts = at == 0 or widths[at - 1] == 0 or widths[at] > max(widths[:at])
        return len(roles) if "text" in roles and (starts or len(roles) > 1) else 0

    # With no text column anywhere, take the first row of several cells, for the error to list.
    return max(range(len(rows)), key=lambda at: (evidence(at), min(widths[at], 2)))


def note_titles(name: str, count: int) -> None:
    if count:
        log.info("%s: skipped %d row(s) above the header.", name, count)


def pick_columns(table: Table, options: Options, used: Iterable[int] = ()) -> dict[str, int]:
    """The column of each role that the table fills.

    Columns that are `used` as features are not guessed to be the text or the label.
    """
    picked: dict[str, int] = {}
    folded = [fold(name) for name in table.header]
    given = {role: name for role in ROLES if (name := getattr(options, role)) is not None}
    for role, name in given.items():
        if role == "text" or fold(name) != "none" or "none" in folded:
            picked[role] = find_column(table, name, f"--{role}")
    for role in ROLES:
        # A column that was named for one role is not guessed for another, except that works
        # stay groups when they also serve as ids.
        taken = {at for other, at in picked.items() if (other, role) != ("id", "group")}
        taken.update(used if role in ("text", "label") else ())
        free = [name for at, name in enumerate(folded) if at not in taken]
        usual = next((name for name in _FOLDED[role] if name in free), None)
        if role not in given and usual is not None:
            picked[role] = _only(table, [at for at, n in enumerate(folded) if n == usual], role)
    for role in ("text", "label"):
        if role not in picked and role not in given:
            _explain_taken(
                table, role, {other: picked[other] for other in given if other in picked}
            )
    return {role: picked[role] for role in ROLES if role in picked}


def _explain_taken(table: Table, role: str, named: dict[str, int]) -> None:
    """Say so where a role is empty only because an option took its usual column."""
    for option, at in named.items():
        if fold(table.header[at]) not in _FOLDED[role]:
            continue
        taken = f"{table.name}: --{option} takes the column {table.header[at]!r}, which leaves"
        if role == "text":
            raise InputError(
                f"{taken} none for the texts (found: {listing(table.header)}). "
                f"Give --{option} another column, or name the texts with --text."
            )
        hint = " --group names the works that texts come from." if option == "group" else ""
        log.info("%s no labels; name any with --label.%s", taken, hint)


def find_column(table: Table, name: str, option: str) -> int:
    """The column of exactly this name, or else of this name in another case or spacing."""
    matches = [at for at, other in enumerate(table.header) if other == name] or [
        at for at, other in enumerate(table.header) if fold(other) == fold(name)
    ]
    if not matches:
        nearest = get_close_matches(name, table.header, n=1)
        hint = f" Did you mean {nearest[0]}?" if nearest else ""
        raise InputError(
            f"{table.name} has no column {name!r} for {option} "
            f"(found: {listing(table.header)}).{hint}"
        )
    return _only(table, matches, option.lstrip("-"))


def _only(table: Table, matches: list[int], option: str) -> int:
    if len(matches) > 1:
        raise InputError(
            f"{table.name} has {len(matches)} columns named {table.header[matches[0]]!r}. "
            f"Rename all but one, or name another with --{option}."
        )
    return matches[0]


def no_text_column(table: Table, rows: Iterable[Table], taken: Collection[int]) -> InputError:
    """Suggests the column with the most in its `rows`, of those that have no other role."""
    if not any(table.header):
        return InputError(f"{table.name} holds no texts.")
    lengths = dict.fromkeys(range(len(table.header)), 0)
    for run in rows:
        for at in lengths:
            lengths[at] += sum(map(len, run.cells(at)))
        if sum(lengths.values()) > _HINT_CHARACTERS:
            break
    longest = max(lengths, key=lambda at: (at not in taken, lengths[at]))
    name = listing([table.header[longest]]) or "COLUMN"
    example = name if re.fullmatch(r"[\w.-]+", name) else f'"{name}"'
    return InputError(
        f"{table.name} has no text column (found: {listing(table.header)}). "
        f"Name one with --text {example}, or add a header row if there is none."
    )
