"""How statements are put in English. A property that isn't listed is worded from its label."""

from typing import NamedTuple


class Wording(NamedTuple):
    """Verb phrases about one subject. {o} is the object, {a} is "a" and it, {n} its bare name."""

    does: str
    does_not: str
    # For "none at all", where "has no LABEL" won't do.
    none: str | None = None
    # What its values are called, where the label's plural won't do.
    plural: str | None = None


def _be(rest: str, verb: str = "is", none: str | None = None, plural: str | None = None) -> Wording:
    return Wording(f"{verb} {rest}", f"{verb} not {rest}", none, plural)


WORDINGS = {
    "P6": Wording("has {o} as head of government", "does not have {o} as head of government"),
    "P17": _be("in {o}"),
    "P19": _be("born in {o}", "was"),
    "P20": Wording("died in {o}", "did not die in {o}"),
    "P21": _be("{o}"),
    "P22": _be("a child of {o}"),
    "P25": _be("a child of {o}"),
    "P26": Wording("married {o}", "never married {o}", "has no spouse"),
    "P27": _be("a citizen of {o}", plural="citizenships"),
    "P30": _be("in {o}"),
    "P31": _be("{a}", plural="classes"),
    "P36": Wording("has {o} as its capital", "does not have {o} as its capital"),
    "P39": Wording(
        "has held the office of {n}",
        "never held the office of {n}",
        "never held an office",
        "offices",
    ),
    "P40": _be("a parent of {o}", none="has no children", plural="children"),
    "P47": Wording("borders {o}", "does not border {o}", "has no neighbours", "neighbours"),
    "P50": _be("written by {o}", "was"),
    "P54": Wording("has played for {o}", "never played for {o}", "played for no team", "teams"),
    "P57": _be("directed by {o}", "was"),
    "P58": Wording("has a screenplay by {o}", "has no screenplay by {o}"),
    "P69": Wording("studied at {o}", "did not study at {o}", "attended no school", "schools"),
    "P86": Wording("has music by {o}", "has no music by {o}"),
    "P101": Wording("has worked in {o}", "has not worked in {o}"),
    "P102": _be("a member of {o}", none="belongs to no party", plural="parties"),
    "P103": _be("a native speaker of {o}"),
    "P106": _be("{a}"),
    "P108": Wording("has worked for {o}", "has not worked for {o}"),
    "P112": _be("founded by {o}", "was", plural="founders"),
    "P119": _be("buried in {o}"),
    "P127": _be("owned by {o}", plural="owners"),
    "P131": _be("in {o}", plural="locations"),
    "P136": Wording("is known for the genre {o}", "is not known for the genre {o}"),
    "P140": Wording("has followed {o}", "does not follow {o}"),
    "P159": _be("based in {o}", plural="headquarters"),
    "P161": Wording("features {o}", "does not feature {o}"),
    "P162": _be("produced by {o}", "was"),
    "P166": Wording("has received {o}", "has not received {o}", "has no awards", "awards"),
    "P175": _be("performed by {o}"),
    "P179": _be("in the series {o}", none="is in no series"),
    "P241": Wording("served in {o}", "did not serve in {o}", "served in no armed force"),
    "P264": Wording("has recorded for {o}", "has not recorded for {o}"),
    "P276": _be("in {o}"),
    "P279": _be("a kind of {o}", plural="broader classes"),
    "P361": _be("part of {o}", none="is part of nothing", plural="wholes"),
    "P364": _be("in {o}", plural="original languages"),
    "P410": Wording("held the rank of {n}", "never held the rank of {n}", "held no military rank"),
    "P421": _be("in the time zone {o}", plural="time zones"),
    "P463": _be("a member of {o}", none="belongs to no organisation", plural="memberships"),
    "P495": Wording("comes from {o}", "does not come from {o}"),
    "P509": Wording("died of {o}", "did not die of {o}"),
    "P527": Wording("includes {o}", "does not include {o}", "has no parts", "parts"),
    "P530": Wording("has diplomatic relations with {o}", "has no diplomatic relations with {o}"),
    "P551": Wording("has lived in {o}", "has not lived in {o}"),
    "P569": _be("born {o}", "was"),
    "P570": Wording("died {o}", "did not die {o}", "has not died"),
    "P571": _be("founded {o}", "was"),
    "P577": Wording("came out {o}", "did not come out {o}"),
    "P607": Wording("fought in {o}", "did not fight in {o}", "fought in no conflict"),
    "P641": Wording("takes part in {o}", "does not take part in {o}"),
    "P737": _be("influenced by {o}", "was", "was influenced by nobody", "influences"),
    "P800": _be("known for {o}"),
    "P840": _be("set in {o}"),
    "P915": _be("filmed in {o}", "was"),
    "P937": Wording("has worked in {o}", "has not worked in {o}"),
    "P1303": Wording("plays the {o}", "does not play the {o}", "plays no instrument"),
    "P1344": Wording(
        "took part in {o}", "did not take part in {o}", "took part in no event", "events"
    ),
    "P1346": _be("won by {o}", "was"),
    "P1376": _be("the capital of {o}", none="is no capital"),
    "P1411": _be("nominated for {o}", "was", "has no nominations", "nominations"),
    "P1412": Wording("speaks {o}", "does not speak {o}", plural="languages"),
    "P1622": Wording("drives on the {n}", "does not drive on the {n}"),
    "P2522": Wording("has won {o}", "has not won {o}", "has won no competition", "victories"),
    "P2936": Wording("uses {o}", "does not use {o}", plural="languages"),
    "P3373": _be("a sibling of {o}", none="has no siblings"),
}
