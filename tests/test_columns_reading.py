"""Table columns from files, frames and dicts: their kinds, and cells as people write them."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from textfeat import InputError, UsageError, read_corpus, vectorize


def features(cells, steps):
    """What a column x with these cells becomes, by feature name."""
    corpus = read_corpus([{"text": "word", "x": cell} for cell in cells], columns={"x": steps})
    result = vectorize(corpus)
    names = [name.removeprefix("column:") for name in result.names]
    return dict(zip(names[1:], result.matrix.toarray().T[1:].tolist(), strict=True))


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "0.25", "-7", "2000"],
        ["1234,5", "0,25", "-7", "2000"],
        ["1,234.5", ".25", "−7", "2,000"],
        ["1.234,5", "0,25", "(7)", "2.000"],
        [" 1 234,5 ", "25%", "-7,0", "2\xa0000"],
        ["$1'234.50", "2.5E-1", "-$7", "２０００"],
        [1234.5, 0.25, -7, 2000],
    ],
)
def test_numbers_in_any_spelling(cells):
    assert features(cells, ["raw"]) == {"x raw": [1234.5, 0.25, -7, 2000]}


@pytest.mark.parametrize("mark", ["", " ", "NA", "n/a", "#N/A", "null", "None", "-", "нет", None])
def test_missing_marks_get_the_median_and_a_flag(mark):
    found = features(["1", mark, "2", "9"], ["raw"])
    assert found == {"x missing": [0, 1, 0, 0], "x raw": [1, 2, 2, 9]}


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2023-12-25"],
        ["01.02.2024", "25.12.2023"],
        ["2/1/24", "12/25/23"],
        ["2024/2/1 9:30 PM", "2023-12-25T08:00:00Z"],
        ["1 Feb 2024", "December 25th, 2023"],
        ["01-Feb-24", "25-Dec-23"],
        ["1 февраля 2024 г.", "25 дек. 2023"],
        ["2024年2月1日", "2023年12月25日"],
        [date(2024, 2, 1), pd.Timestamp("2023-12-25 10:00")],
        ["2024-02", "20231225"],
        ["45323", "45285,5"],
    ],
)
def test_dates_in_any_spelling(cells):
    expected = {"x year": [2024, 2023], "x month": [2, 12], "x day": [1, 25], "x weekday": [3, 0]}
    assert features(cells, ["parts"]) == expected


@pytest.mark.parametrize(
    ("cells", "words", "step", "feature", "value"),
    [
        (["7", "1,234"], "row 2, column x: '1,234' may have", "thousands=,", "x raw", 1234),
        (["7", "1,234"], "x:decimal=,", "decimal=,", "x raw", 1.234),
        (["3/3/2024", "01/02/2024"], "row 2.*2024-02-01 or 2024-01-02", "order=dmy", "x day", 1),
        (["3/3/2024", "01/02/2024"], "x:order=mdy", "order=mdy", "x day", 2),
    ],
)
def test_a_doubt_gets_a_message_whose_fix_works(cells, words, step, feature, value):
    with pytest.raises(InputError, match=words):
        features(cells, [])
    assert features(cells, [step, "raw" if "raw" in feature else "parts"])[feature][1] == value


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1", "2", "3O"], "row 3, column x: '3O' is not a number"),
        (["1", "2", "1,2,3"], "is not a number"),
        (["1", "2", "1e999"], "too large"),
        (["2024-01-01", "2024-01-02", "2024-13-01"], "row 3.*is not a date"),
        (["13/01/2024", "01/13/2024", "01/02/2024"], "both orders"),
    ],
)
def test_a_slip_is_named_and_does_not_change_the_kind(cells, words):
    with pytest.raises(InputError, match=words):
        features(cells, [])


def test_kinds_come_from_the_cells_or_the_steps():
    frame = pd.DataFrame(
        {
            "text": ["a", "b"],
            "n": [1.125, None],
            "c": ["x", "y"],
            "t": [["rock", "pop"], ["pop"]],
            "d": ["1999", "2001-05-06"],
            "zip": [101, 102],
            "dc:type": ["1", "2"],
        }
    )
    corpus = read_corpus(frame, columns=["n", "c", "t", "d", "zip:count", "dc:type:category"])
    kinds = ["number", "category", "tags", "date", "category", "category"]
    assert [column.kind for column in corpus.columns] == kinds
    assert vectorize(read_corpus(frame)).names == ["a", "b"]  # none is used unless named


@pytest.mark.parametrize(
    ("columns", "error", "words"),
    [
        ("age:numbr", UsageError, "Did you mean number"),
        ("age:int", UsageError, "Choices: number, category"),
        ({"age": ["standart"]}, UsageError, "Did you mean standard"),
        ({"age": ["bins=1"]}, UsageError, "bins takes a whole number"),
        ({"age": ["log=2"]}, UsageError, "log takes no value"),
        ({"age": ["raw", "log"]}, UsageError, "Put them first"),
        ({"age:date": ["onehot"]}, UsageError, "disagree"),
        ({"age": ["ratio=size"]}, InputError, "no column 'size'"),
        ("agee", InputError, "Did you mean age"),
        ("author", UsageError, "is the label"),
    ],
)
def test_wrong_names_and_steps(columns, error, words):
    with pytest.raises(error, match=words):
        read_corpus([{"text": "a", "author": "b", "age": 1}], label="author", columns=columns)


def test_several_texts_are_joined():
    rows = [{"Title": "Good", "Body": "Fits well"}, {"Title": None, "Body": "Too long"}]
    assert read_corpus(rows, text=["title", "body"]).texts == ["Good\n\nFits well", "Too long"]


def test_rows_left_out_by_where_are_not_read_and_keep_their_numbers():
    rows = [{"text": "a", "keep": k, "x": x} for k, x in [("n", "oops"), ("y", "1"), ("y", "bad")]]
    with pytest.raises(InputError, match="row 3"):
        read_corpus(rows, where="keep=y", columns="x:number")


def test_a_profile_pools_texts_and_values():
    frame = pd.DataFrame(
        {
            "text": ["a b", "c", "a"],
            "author": ["Poe", "Eliot", "poe"],
            "age": [20, 50, 31],
            "moods": ["dark|odd", "calm", "sad"],
            "shelf": ["x", "x", "y"],
        }
    )
    corpus = read_corpus(frame, columns=["age:raw", "moods:onehot=1"], profile="author")
    assert corpus.ids == corpus.labels == ["Poe", "Eliot"]
    result = vectorize(corpus, weight="count")
    expected = [[2, 1, 0, 25.5, 0, 1, 1, 1, 0], [0, 0, 1, 50, 1, 0, 0, 0, 0]]
    np.testing.assert_array_equal(result.matrix.toarray(), expected)
    with pytest.raises(InputError, match="shelf=x have several labels"):
        read_corpus(frame, profile="shelf")
