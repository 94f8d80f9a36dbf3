import csv

import slatersolve as ss


def test_the_proof_suite_is_proven_at_its_known_costs(shared_data):
    with (shared_data / "expected.csv").open() as table:
        known = {row["file"]: int(row["cost"]) for row in csv.DictReader(table)}
    for name in (shared_data / "proof_suite.txt").read_text().split():
        result = ss.solve(ss.read(shared_data / name), threads=1)
        assert (name, result.cost, result.status) == (name, known[name], "optimal")
