import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests import texts
from tests.server import ROOT


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.tsv").write_text(texts.tsv(80))
    (tmp_path / "in.tsv").write_text("form\tpos\neyn\t_\nhvnd\tNE\nlacht\t_\ne\u0301\t_\n")


def rows(path):
    header, *lines = (line.split("\t") for line in path.read_text().splitlines())
    return [dict(zip(header, line, strict=True)) for line in lines]


def test_tag_fills_and_marks_every_layer_and_touches_no_data_folder(tmp_path):
    environment = os.environ | {
        "GLOSSATOR_DATA": str(tmp_path / "data"),
        "DJANGO_SETTINGS_MODULE": "annotator.settings",
    }
    subprocess.run(
        [sys.executable, ROOT / "manage.py", "tag", "in.tsv", "-o", "out.tsv", "--train", "train.tsv"],
        env=environment,
        check=True,
    )
    first, second, third, last = rows(tmp_path / "out.tsv")
    assert list(first) == [
        "form",
        "norm",
        "norm_conf",
        "pos",
        "pos_conf",
        "lemma",
        "lemma_conf",
        "morph",
        "morph_conf",
    ]
    assert (first["norm"], third["lemma"], third["morph"], last["form"]) == (
        "ein",
        "lachen",
        "3.Sg",
        "e\u0301",
    )
    assert (second["pos"], second["pos_conf"], float(first["pos_conf"]) > 0.5) == ("NE", "_", True)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("convert missing.tsv -o out.tsv", "missing.tsv: No such file"),
        ("convert in.tsv -o out.what", "out.what: the ending"),
        ("convert in.tsv -o nowhere/out.tsv", "nowhere/out.tsv: No such file"),
        ("convert in.tsv -o out.tsv --from conllu", "in.tsv: line 1"),
        ("convert in.tsv -o out.tsv --encoding klingon", "not a known encoding"),
        ("tag in.tsv -o out.tsv", "nothing to learn from"),
        ("tag in.tsv -o out.tsv --train train.tsv --method magic", "no method 'magic'"),
        ("tag in.tsv -o out.tsv --starter in.tsv", "in.tsv: this is not a starter"),
        ("starter build in.tsv -o out.starter", "at least 100"),
        ("reproduce .", "no folder 'bench'"),
    ],
)
def test_mistake_gets_one_line_and_leaves_no_output(tmp_path, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command(*arguments.split())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.tsv", "train.tsv"]


def test_built_starter_tags_without_gold(tmp_path):
    call_command("starter", "build", "train.tsv", "-o", "own.starter")
    call_command("tag", "in.tsv", "-o", "out.tsv", "--starter", "own.starter")
    assert [rows(tmp_path / "out.tsv")[2][layer] for layer in texts.LAYERS] == [
        "lacht",
        "VVFIN",
        "lachen",
        "3.Sg",
    ]


@pytest.mark.parametrize("queue", ["read", "teach", "sweep", "audit"])
def test_simulation_reports_its_curve_and_plots_it(tmp_path, capsys, queue):
    call_command(
        "simulate", "train.tsv", "--tokens", "270", "--json", "--queue", queue, "--plot", "curve.svg"
    )
    first, last = json.loads(capsys.readouterr().out)["curve"]
    assert (250 <= first["tokens"] < 260, last["tokens"], last["accuracy"] > 0.95) == (True, 270, True)
    assert 0 < first["corrections"] <= last["corrections"] < 60
    assert "<path" in (tmp_path / "curve.svg").read_text()


def test_reproduce_prints_what_it_can_and_says_why_not_the_rest(tmp_path, capsys):
    (folder := tmp_path / "bench" / "anselm-tagged").mkdir(parents=True)
    for part in "train", "test":
        (folder / f"berlin.{part}.tsv").write_text(texts.tsv(5, ["norm", "pos"]))
    call_command("reproduce", ".", "--table", "b3", "--table", "sk3")
    output = capsys.readouterr().out
    assert "87.1" in output
    assert "It cannot be run: bench/apollonius/set0.train.tsv" in output
