"""Each step of a table column, against scikit-learn and pandas."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import load_npz
from sklearn import preprocessing
from sklearn.feature_extraction import FeatureHasher
from sklearn.impute import SimpleImputer

from textfeat import UsageError, load, read_corpus, save, vectorize


def table(rows, seed):
    generator = np.random.default_rng(seed)
    start = pd.Timestamp("1960-01-01") + pd.to_timedelta(generator.integers(10**6, size=rows), "h")
    return pd.DataFrame(
        {
            "text": "word",
            "a": generator.lognormal(size=rows),
            "b": generator.normal(5, size=rows),
            "gaps": np.where(np.arange(rows) % 7, generator.normal(size=rows), np.nan),
            "town": generator.choice(["ely", "rye", "york"], rows, p=[0.2, 0.5, 0.3]),
            "size": generator.choice(["s", "l"], rows),
            "start": start,
            "end": start + pd.to_timedelta(generator.integers(99, size=rows), "D"),
        }
    )


OLD, NEW = table(200, 0), table(50, 1)


def encoded(column, *steps, old=OLD, new=NEW):
    """The new rows, by steps that were fitted on the old."""
    fitted = vectorize(read_corpus(old, columns={column: list(steps)}))
    result = vectorize(read_corpus(new, **fitted.reading), like=fitted)
    names = [name.removeprefix("column:") for name in result.names[1:]]
    return pd.DataFrame(result.matrix.toarray()[:, 1:], columns=names)


def binner(strategy):
    return preprocessing.KBinsDiscretizer(4, encode="onehot-dense", strategy=strategy)


@pytest.mark.parametrize(
    ("column", "steps", "reference"),
    [
        ("a", ["standard"], preprocessing.StandardScaler()),
        ("a", ["minmax"], preprocessing.MinMaxScaler(clip=True)),
        ("a", ["log", "raw"], preprocessing.FunctionTransformer(np.log1p)),
        ("a", ["threshold=1.5"], preprocessing.Binarizer(threshold=1.5)),
        ("a", ["bins=4"], binner("uniform")),
        ("town", ["ordinal"], preprocessing.OrdinalEncoder()),
        ("gaps", ["impute=mean", "raw"], SimpleImputer()),
        ("gaps", ["impute=-9", "raw"], SimpleImputer(strategy="constant", fill_value=-9)),
    ],
)
def test_like_scikit_learn(column, steps, reference):
    found = encoded(column, *steps).drop(columns="gaps missing", errors="ignore")
    np.testing.assert_allclose(found, reference.fit(OLD[[column]]).transform(NEW[[column]]))


def test_by_default_a_number_is_clipped_and_standardized():
    limits = OLD.a.quantile([0.01, 0.99])
    old = OLD.a.clip(*limits)
    np.testing.assert_allclose(encoded("a").a, (NEW.a.clip(*limits) - old.mean()) / old.std(ddof=0))


def test_clipping_spares_a_rare_flag():
    rare = OLD.assign(a=np.arange(200) == 0).astype({"a": int})
    assert encoded("a", old=rare, new=rare).a.nunique() == 2


def test_quantile_bins_products_and_ratios():
    bins = encoded("a", "quantile_bins=4", new=OLD).to_numpy().argmax(axis=1)
    np.testing.assert_array_equal(bins, pd.qcut(OLD.a, 4, labels=False))
    found = encoded("a", "product=b", "ratio=b", new=NEW.assign(b=[0, *NEW.b[1:]]))
    np.testing.assert_allclose(found["a*b"], [0, *(NEW.a * NEW.b)[1:]])
    np.testing.assert_allclose(found["a/b"], [(OLD.a / OLD.b).median(), *(NEW.a / NEW.b)[1:]])


def test_rare_and_new_categories_are_pooled():
    old = pd.DataFrame({"text": "word", "c": ["Ely", "ely ", "Rye", "", "N/A"]})
    new = pd.DataFrame({"text": "word", "c": ["ELY.", "Rye", "Bath", None]})
    assert encoded("c", old=old, new=new).to_dict("list") == {
        "c=(missing)": [0, 0, 0, 1],
        "c=ely": [1, 0, 0, 0],
        "c=(other)": [0, 1, 1, 0],
    }


def test_counts_ranks_orders_hashes_and_crosses():
    found = encoded("town", "count", "count_rank", "ordinal=York|Ely|Rye", "hash=8", "cross=size")
    counts = OLD.town.value_counts()
    np.testing.assert_array_equal(found["town count"], NEW.town.map(counts))
    ranks = counts.rank(ascending=False)
    np.testing.assert_array_equal(found["town count rank"], NEW.town.map(ranks))
    assert list(found["town ordinal"]) == list(NEW.town.map(["york", "ely", "rye"].index))
    hasher = FeatureHasher(8, input_type="string", alternate_sign=False)
    hashed = hasher.transform([[town] for town in NEW.town]).toarray()
    np.testing.assert_array_equal(found.filter(like="hash"), hashed)
    both = (NEW.town == "rye") & (NEW["size"] == "s")
    np.testing.assert_array_equal(found["town & size=rye & s"], both)


def test_tags():
    rows = pd.DataFrame({"text": "word", "g": ["rock|pop", "Pop; jazz", "rock | pop|pop"]})
    expected = {"g=pop": [1, 1, 1], "g=rock": [1, 0, 1], "g=(other)": [0, 1, 0]}
    assert encoded("g", old=rows, new=rows).to_dict("list") == expected
    rows["g"] = ["a,b/c", "a,b", "c"]
    assert list(encoded("g", "separator=/", old=rows, new=rows)) == ["g=a,b", "g=c", "g=(other)"]


def test_dates():
    found = encoded("end", "parts=year|month|day|weekday|hour", "cyclical=month", "span=start")
    for part in "year", "month", "day", "weekday", "hour":
        np.testing.assert_array_equal(
            found[f"end {part}"], getattr(NEW.end.dt, part.replace("weekday", "day_of_week"))
        )
    np.testing.assert_allclose(found["end month sin"], np.sin(NEW.end.dt.month * np.pi / 6))
    np.testing.assert_allclose(found["end days since start"], (NEW.end - NEW.start).dt.days)


def test_a_feature_file_keeps_steps_and_values(tmp_path):
    columns = ["a", "gaps", "town", "start"]
    fitted = vectorize(read_corpus(OLD, columns=columns))
    save(fitted, tmp_path / "old.npz")
    loaded, new = load(tmp_path / "old.npz"), read_corpus(NEW, columns=columns)
    assert loaded.names == fitted.names
    assert (load_npz(tmp_path / "old.npz") != fitted.matrix).nnz == 0
    assert (vectorize(new, like=loaded).matrix != vectorize(new, like=fitted).matrix).nnz == 0


@pytest.mark.parametrize("options", [{"columns": "town:target"}, {"select": "chi2"}])
def test_a_feature_file_never_sees_labels(options):
    with pytest.raises(UsageError, match="looks at the labels"):
        vectorize(read_corpus(OLD, label="size", columns="town"), **options)
