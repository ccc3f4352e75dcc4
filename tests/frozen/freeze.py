"""Make a folder of saved files, and record what the installed textfeat reads from them.

For a new format version, run `python tests/frozen/freeze.py tests/frozen/vN` and commit the folder.
Older folders are never made again: they stand for the files that users already have.
The texts are cut from the model-written samples.
"""

import contextlib
import gzip
import json
import sys
from pathlib import Path

import pandas as pd
from textfeat.cli import run
from textfeat.corpora import sample_path

from textfeat import classify, load, read_corpus, save, vectorize

TABLE = "--with age --with town:category --with topics:tags --with sent:date --with title:words"
STEPS = (
    "--with age:log:raw:minmax:threshold=3:bins=2:quantile_bins=2:product=size:ratio=size "
    "--with town:hash=4:ordinal:count:count_rank:cross=title --with sent:parts:span"
)
FEW = "--max-features 30"

# A name starts with the language of its texts.
FEATURES = {
    "en_words": "--ngram 1-2 --max-features 80",
    "en_characters": "--char-ngram 2-3 --max-features 60 --weight sublinear",
    "en_both": f"{FEW} --ngram 1 --char-ngram 2 --weight bm25 --punctuation --keep-case",
    "en_hashed": "--ngram 1-2 --hash 32",
    "en_stems": f"{FEW} --stem --stop-words nltk --weight binary",
    "en_sklearn": "--tokenizer sklearn --min-df 2 --weight count",
    "en_pattern": f"{FEW} --token-pattern [a-z]{{3}}",
    "en_style": f"{FEW} --style full",
    "en_columns": f"{FEW} {TABLE}",
    "en_steps": f"{FEW} {STEPS}",
    "en_selected": f"{FEW} --scale minmax --select variance:10",
    "en_pca": f"{FEW} --reduce pca:3",
    "en_svd": f"{FEW} --reduce svd:3",
    "en_lda": f"{FEW} --reduce lda:3",
    "en_autoencoder": f"{FEW} --reduce autoencoder:3",
    "zh_words": "--lang zh --ngram 1-2 --max-features 80 --style basic",
    "zh_user_dict": "--user-dict words.txt --simplify",
    "ru_lemmas": "--lang ru --lemma --stop-words nltk",
}
MODELS = {
    "en_auto": "",
    "zh_auto": "--user-dict words.txt",
    "ru_auto": "--lemma",
    "en_auto_columns": f"{FEW} {TABLE}",
    "en_lr": f"--model lr {FEW} --ngram 1 --char-ngram 2 --style basic",
    "en_nb": "--model nb --hash 32 --weight count",
    "en_svm": "--model svm --select chi2:40",
    "en_knn": f"--model knn --param k=3 {FEW}",
    "en_delta": "--model delta --param words=30",
    "en_lightgbm": f"--model lightgbm --param min_child_samples=1 --param n_estimators=8 {TABLE}",
    "en_target": f"--model lr {FEW} --with town:target",
    "en_pca": f"--model lr {FEW} --scale minmax --reduce pca:3",
    "en_svd": f"--model lr {FEW} --reduce svd:3",
    "en_lda": f"--model lr {FEW} --reduce lda:3",
    "en_autoencoder": f"--model lr {FEW} --reduce autoencoder:3",
}


def new_rows(path, saved):
    return read_corpus(path.with_name(f"{path.name[:2]}_new.csv"), **saved.reading)


def feature_results(path, features):
    like = vectorize(new_rows(path, features), like=features)
    return {
        "exact": {key: getattr(features, key) for key in ("names", "ids", "labels", "groups")},
        "close": {
            "matrix": features.matrix.toarray().tolist(),
            "like": like.matrix.toarray().tolist(),
            **{unit: counts.toarray().tolist() for unit, counts in features.counted.blocks.items()},
        },
    }


def model_results(path, model):
    texts = new_rows(path, model).texts
    predictions = model.predictions(texts)
    return {
        "exact": {
            "classes": model.classes,
            "predictions": predictions.labels,
            "has_note": [bool(note) for note in predictions.remarks],
        },
        "close": {"probabilities": predictions.probabilities.tolist()},
    }


def results(path, saved):
    return (model_results if path.suffix == ".model" else feature_results)(path, saved)


def write_table(frame, name):
    rows = range(len(frame))
    frame.assign(
        age=[20 + 7 * row if row != 1 else "" for row in rows],
        size=[1 + row % 4 for row in rows],
        town=[("Ely", "Hull", "Rye")[row // 3 % 3] for row in rows],
        topics=[("rain|bees", "bread", "rain")[row % 3] for row in rows],
        sent=[f"2020-{1 + row:02}-15" for row in rows],
        title=[("A letter", "A short note")[row % 2] for row in rows],
    ).to_csv(name, index=False)


def write_inputs():
    for language, length in {"en": 56, "zh": 20, "ru": 32}.items():
        sample = pd.read_csv(sample_path(language))
        known = sample.groupby(["author", "work"]).head(1).groupby("author").head(3)
        known = known.assign(text=known.text.str[:length])
        write_table(known, f"{language}.csv")
        new = pd.read_csv(sample_path(f"{language}_unsigned"))
        other = "Кошки ловили мышей" if language == "zh" else "我的猫在家里睡觉"
        # So little training makes most new text look foreign, so some rows mix known texts.
        further = {f"mixed{row}": " ".join(known.text[row : row + 3]) for row in (1, 4)}
        further |= {"long": " ".join(sample.text[:12]), "empty": "", "foreign": other}
        further["no one"] = " ".join(sample.text[::6])
        further = pd.DataFrame(further.items(), columns=["id", "text"])
        write_table(pd.concat([new, further]), f"{language}_new.csv")
    first = pd.read_csv("zh.csv").text[0]
    Path("words.txt").write_text(f"{first[:3]} 100000\n", encoding="utf-8")


def freeze():
    write_inputs()
    for name, options in FEATURES.items():
        assert not run(f"vectorize {name[:2]}.csv {options} -o {name}.npz".split())
    for name, options in MODELS.items():
        assert not run(
            f"classify {name[:2]}.csv {options} --no-evaluate --save {name}.model".split()
        )
    assert not run(
        ["classify", "en_words.npz", "--no-evaluate", "--save", "en_from_features.model"]
    )
    save(
        vectorize(read_corpus("en.csv"), vocabulary=["the", "of the", "absent", "i"], ngram=(1, 2)),
        "en_listed.npz",
    )
    # Only longer works give a model its test for texts by none of its authors.
    works = read_corpus(sample_path("en"))
    save(
        classify(works, model="delta", params={"words": 30}, evaluate=False).model,
        "en_strangers.model",
    )
    assert not run(f"vectorize {sample_path('ru')} {FEW} --memory 1M -o ru_folder.shards".split())
    Path("words.txt").unlink()  # The files hold their word lists.
    paths = sorted(path for path in Path().iterdir() if path.suffix != ".csv")
    recorded = {path.name: results(path, load(path)) for path in paths}
    Path("recorded.json.gz").write_bytes(gzip.compress(json.dumps(recorded).encode(), mtime=0))


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    with contextlib.chdir(sys.argv[1]):
        freeze()
