import json

import pytest

from mlprops import Report, kinds

SCALER = """
import numpy as np

class MyStandardScaler:
    def fit(self, X):
        self.mean_, self.spread = X.mean(axis=0, dtype=float), X.std(axis=0, dtype=float)
        self.spread[(X == X[0]).all(axis=0)] = 1

    def transform(self, X):
        return (X - self.mean_) / self.spread
"""
BROKEN = SCALER.replace("X.std(", "X.var(")
QUICKLY = ("--effort", "quick")


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(SCALER)
    return path


@pytest.mark.parametrize("target", ["mine.py", "mine", "mine.py:MyStandardScaler"])
def test_a_correct_class_exits_0_and_leaves_nothing_behind(cli, mine, target):
    done = cli("check", target, *QUICKLY)
    assert done.returncode == 0, done.stdout
    assert "divisor=n" in done.stdout
    assert "More could be checked with: inverse_transform" in done.stdout
    assert {path.name for path in mine.parent.iterdir()} <= {"mine.py", "__pycache__"}


def test_a_violation_exits_1_with_a_counterexample_in_every_format(cli, mine):
    mine.write_text(BROKEN)
    done = cli("check", "mine.py", "--json", "r.json", "--html", "r.html", "--scripts", "bugs")
    assert done.returncode == 1
    assert "model = MyStandardScaler()" in done.stdout
    saved = json.loads(mine.with_name("r.json").read_text())
    assert (saved["format"], saved["seed"]) == (1, 0)
    assert "mlprops" in saved["versions"]
    (result,) = saved["results"]
    assert (result["kind"], result["conventions"]) == ("standard-scaler", {"divisor": "n"})
    violated = [entry for entry in result["invariants"] if entry["status"] == "violated"]
    assert len(violated[0]["counterexample"]["inputs"]["X"]) <= 3
    assert len(list(mine.with_name("bugs").iterdir())) == len(violated)
    assert "data:image/svg+xml" in mine.with_name("r.html").read_text()


def test_replay_fails_until_the_bug_is_fixed(cli, mine):
    mine.write_text(BROKEN)
    cli("check", "mine.py", "--json", "r.json", *QUICKLY)
    assert cli("replay", "r.json").returncode == 1
    mine.write_text(SCALER + "\n")
    assert cli("replay", "r.json").returncode == 0


def test_a_known_failure_is_accepted_and_flagged_once_fixed(cli, mine):
    mine.write_text(SCALER.replace("/ self.spread", "/ (self.spread + 1e-15)"))
    assert cli("check", "mine.py", "--json", "known.json").returncode == 1
    names = {verdict.name for verdict in Report.load(mine.with_name("known.json")).violations}
    entry = (
        '[[tool.mlprops.known]]\ninvariant = "{}"\nreason = "tiny data"\nreport = "known.json"\n'
    )
    config = '[tool.mlprops]\ntargets = ["mine.py"]\n' + "".join(map(entry.format, names))
    mine.with_name("pyproject.toml").write_text(config)

    accepted = cli("check")
    assert (accepted.returncode, "known to fail: tiny data" in accepted.stdout) == (0, True)
    mine.write_text(SCALER)
    assert "no longer fails" in cli("check").stdout
    mine.write_text(BROKEN)
    assert cli("check").returncode == 1
    mine.with_name("pyproject.toml").write_text(config.replace('reason = "tiny data"', ""))
    assert "needs its reason" in cli("check").stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("check mime.py", "'mine.py'"),
        ("check mnie:MyStandardScaler", "'mine'"),
        ("check mine:MyStandardScalar", "'MyStandardScaler'"),
        ("check mine:MyStandardScaler --as standard-scalar", "'standard-scaler'"),
        ("check mine --param with_meen=True", "'with_mean'"),
        ("check mine --param with_mean", "NAME=VALUE"),
        ("check mine --convention divisior=n", "'divisor'"),
        ("check mine --convention divisor=n-2", "'n-1'"),
        ("check mine --only numerix", "'numerics'"),
        ("check mine --python no-such-python", "Cannot run"),
        ("check mine --data nothing.csv", "No data file"),
        ("check json:loads", "--as KIND"),
        ("check", "Nothing to check"),
        ("list pac", "'pca'"),
        ("replay mine.py", "not an mlprops report"),
    ],
)
def test_a_mistake_gets_one_line_and_exits_2(cli, mine, arguments, advice):
    done = cli(*arguments.split())
    said = (done.stdout + done.stderr).strip()
    assert (done.returncode, len(said.splitlines())) == (2, 1), said
    assert advice in said


def test_text_from_the_target_stays_text(cli, mine):
    hostile = "<script>alert(1)</script> \x1b[2J [bold] ''' \"\"\"\nimport os; os.abort()"
    mine.write_text(
        SCALER.replace("        return", f"        assert len(X) < 3, {hostile!r}\n        return")
    )
    done = cli("check", "mine.py", "--html", "r.html", "--json", "r.json", *QUICKLY)
    assert "\\x1b[2J [bold]" in done.stdout
    assert "<script>" not in mine.with_name("r.html").read_text()
    for verdict in Report.load(mine.with_name("r.json")).violations:
        assert "abort" not in compile(verdict.script, "script", "exec").co_names


def test_jobs_do_not_change_the_verdicts(cli, mine):
    mine.write_text(BROKEN)
    for jobs in (1, 3):
        cli("check", "mine.py", "--jobs", jobs, "--json", f"{jobs}.json")
    one, three = (Report.load(mine.with_name(f"{jobs}.json")).results[0] for jobs in (1, 3))
    assert one.invariants == three.invariants


def test_list_shows_the_kinds_and_one_kind(cli):
    assert [line.split()[0] for line in cli("list").stdout.splitlines()] == list(kinds.files())
    shown = cli("list", "pca").stdout
    assert all(word in shown for word in ("variance_ordering", "whiten", "components_", "divisor"))
