"""What commit 3807f8e stored still opens, and the codec loses nothing."""

import json
from pathlib import Path

import pytest

import clusteraudit
from clusteraudit.results.audit_record import audit_from, audit_json
from clusteraudit.results.codec import Place

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("file", sorted(STORED.glob("*.json")), ids=lambda file: file.stem)
def test_witnesses_of_measures_failures_and_noise_still_stand(cli, file):
    assert cli("replay", file)[0] == 1


def test_an_audit_comes_back_as_it_was_stored(samples, tmp_path):
    laws = "scale-invariance,k-richness,permutation-invariance,hierarchy"
    audit = clusteraudit.check("constant", samples / "cities.csv", k=3, laws=laws, trials=10, jobs=1).audit
    stored = json.dumps(audit_json(audit, Place(tmp_path)))
    assert (
        json.dumps(audit_json(audit_from(json.loads(stored), audit.subject, tmp_path), Place(tmp_path)))
        == stored
    )
