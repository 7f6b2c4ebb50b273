import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from mlprops import CouldNotCheck
from mlprops.own_data import table
from tests.faults.knn_classifier import ExpandsSquaredDistance, SkipsNearestRow
from tests.variants.knn_classifier import LastWinsKNeighborsClassifier
from tests.variants.pca import PopulationPCA

HEADER = "length,width,species\n"
ROWS = "5.1,3.5,setosa\n4.9,3,setosa\n7,3.2,versicolor\n6.3,3.3,virginica\n"
CLEAN = HEADER + ROWS


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode(encoding))
    return [column.tolist() for column in table.load(path, None)[0].values()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        ROWS + "\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ","),
        ROWS.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "  "),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",,\n") + ",,,,\n",
        "Iris flowers\n\n" + CLEAN,
        "Iris flowers,,\nMeasured in 1935,,\n" + ROWS,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("setosa", '"setosa"'),
        "," + HEADER + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS.split())),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == [
        [5.1, 4.9, 7, 6.3],
        [3.5, 3, 3.2, 3.3],
        ["setosa", "setosa", "versicolor", "virginica"],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (CLEAN.replace("4.9", ""), "line 3 has '' in column 'length'"),
        (CLEAN.replace("4.9", "n/a"), "line 3 has 'n/a'"),
        (CLEAN + "1,2,a,b\n", "line 6 has 4 values"),
        (ROWS.replace("5.1,3.5,setosa", "5.1,3.5"), "line 1 has 2 values"),
        ("a;b\n1,234;1\n2,500;2\n", "decimals or thousands"),
        (CLEAN.replace("width", "length"), "two columns are named"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, cause):
    with pytest.raises(CouldNotCheck, match=cause):
        read(tmp_path, text)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(CouldNotCheck, match="not UTF-8"):
        read(tmp_path, CLEAN, "utf-16")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(table.MOST_BYTES + 1)
    with pytest.raises(CouldNotCheck, match="past the limit"):
        table.load(tmp_path / "huge.csv", None)


def test_every_form_of_a_table_gives_the_same_verdicts(check, tmp_path):
    X, y = load_iris(return_X_y=True)
    frame = pd.DataFrame(X, columns=list("abcd")).assign(species=y)
    frame.to_csv(tmp_path / "iris.csv", index=False)
    np.savez(tmp_path / "iris.npz", X=X, y=y)
    results = [
        check(LastWinsKNeighborsClassifier, effort="quick", data=data, label=label)
        for data, label in [
            ((X, y), None),
            (frame, "species"),
            (tmp_path / "iris.csv", -1),
            (tmp_path / "iris.npz", None),
        ]
    ]
    assert (results[0].error, results[0].violations) == ("", [])
    assert all(result.invariants == results[0].invariants for result in results)
    assert "--label" in check(LastWinsKNeighborsClassifier, data=X).error


def test_a_lone_column_of_text_is_the_labels(check, tmp_path):
    (tmp_path / "iris.data").write_text(ROWS)
    for target in (PopulationPCA, LastWinsKNeighborsClassifier):
        assert not check(target, effort="quick", data=tmp_path / "iris.data").error


def test_a_failure_shrinks_to_a_few_of_the_users_rows(check):
    X, y = load_iris(return_X_y=True)
    result = check(SkipsNearestRow, kind="knn-classifier", data=(X, y))
    rows = np.array(result.violations[0].counterexample["inputs"]["X"])
    assert len(rows) <= 6
    assert np.isin(rows, X).all()


def test_timestamps_count_under_numerics(check):
    X, y = load_iris(return_X_y=True)
    result = check(
        ExpandsSquaredDistance, kind="knn-classifier", data=(X + 1.7e9, y), effort="quick"
    )
    assert {verdict.group for verdict in result.violations} == {"numerics"}
