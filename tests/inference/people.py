"""Invented crowds. Q1000 and up are people, and lower ids are what they have."""

import random

NAMES = (
    "Q5 human",
    "Q10 chemist",
    "Q11 painter",
    "Q12 pilot",
    "Q20 Great Prize",
    "Q21 Great Prize for Theory | P31 Q20",
    "Q22 Great Prize for Practice | P31 Q20",
    "Q23 Small Medal",
    "Q30 Royal Academy",
    "Q31 North College",
    "Q40 mayor",
)


def crowd(size, extras=lambda n: (), *, occupation="Q10", first=1000):
    """`extras` gives the further statements of the nth person."""
    dice = random.Random(first)
    for n in range(size):
        usual = [f"{p} Q{dice.randrange(100, 110)}" for p in ("P19", "P27", "P1412", "P551")]
        name = f"Q{first + n} Person {first + n}"
        yield " | ".join((name, "P31 Q5", f"P106 {occupation}", *usual, *extras(n)))


def found(inference, subject):
    return {(each.property, each.object): each for each in inference.negatives(subject)}
