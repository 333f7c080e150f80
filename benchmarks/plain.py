"""Peer-based inference as the paper gives it, with json and dictionaries: the peer to beat."""

import gzip
import json
import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

# A property with an object, or with None for any value.
Held = tuple[str, str | None]
_PEERS = 30


def read_people(dump: Path) -> dict[str, set[Held]]:
    """The humans that have a label and an occupation."""
    people = {}
    with gzip.open(dump) as lines:
        for entity in (json.loads(line.rstrip(b",\n")) for line in lines if line.startswith(b"{")):
            claims = entity["claims"] or {}
            if entity["labels"] and "P106" in claims:
                held: set[Held] = {(property, None) for property in claims}
                for property, statements in claims.items():
                    for statement in statements:
                        value = statement["mainsnak"].get("datavalue", {}).get("value")
                        if isinstance(value, dict) and "numeric-id" in value:
                            held.add((property, f"Q{value['numeric-id']}"))
                if ("P31", "Q5") in held:
                    people[entity["id"]] = held
    return people


def read_views(path: Path) -> dict[str, float]:
    rows = gzip.decompress(path.read_bytes()).decode().split()[1:]
    return {id: float(count) for id, count in (row.split(",") for row in rows)}


def mine(
    people: Mapping[str, set[Held]], views: Mapping[str, float], subjects: Iterable[str], k: int
) -> dict[str, list[tuple[Held, float]]]:
    groups: dict[Held, list[str]] = defaultdict(list)
    for person in sorted(people, key=lambda id: views.get(id, 0)):
        for property, occupation in people[person]:
            if property == "P106" and occupation:
                groups[property, occupation].append(person)
    sample, negatives = random.Random(0).sample, {}
    for subject in subjects:
        best: dict[Held, int] = {}
        for group in (groups[held] for held in people[subject] if held in groups):
            first = bisect_left(group, views.get(subject, 0) / 4, key=lambda id: views.get(id, 0))
            drawn = sample(range(first, len(group)), min(_PEERS + 1, len(group) - first))
            peers = [group[index] for index in drawn if group[index] != subject][:_PEERS]
            for held, count in Counter(held for peer in peers for held in people[peer]).items():
                best[held] = max(best.get(held, 0), count)
        absent = [(held, n / _PEERS) for held, n in best.items() if held not in people[subject]]
        negatives[subject] = sorted(absent, key=lambda pair: -pair[1])[:k]
    return negatives
