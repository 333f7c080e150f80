"""Which absences people care about."""

from negkb.knowledge.properties import traits

# Achievements and allegiances come first.
_APPEAL = {
    1.0: "P166 P39",
    0.8: "P106 P463 P26 P40",
    0.6: "P102 P69 P54 P1344 P607 P2522 P1303",
    0.45: "P1411 P108 P136 P135 P264 P161 P641 P3373",
    0.15: "P27",
    0.05: "P1412",
    0.0: "P1038 P53 P97 P511 P512 P1971 P6379 P6886 P462 P1552",
}
_APPEAL_OF = {id: appeal for appeal, ids in _APPEAL.items() for id in ids.split()}
_USUAL = 0.3
# Sharing a value of one of these makes a group, whose members can be compared.
GROUPING = ("P106", "P166", "P39", "P463", "P31")
# Holders of these follow one another.
SEQUENTIAL = ("P39", "P166")


def appeal(property: str) -> float:
    """From 0 to 1. Of what everyone has, only particular occupations and the like are listed."""
    known = traits(property)
    is_dull = known.everyone or known.single or known.housekeeping or known.private
    return _APPEAL_OF.get(property, 0 if is_dull else _USUAL)
