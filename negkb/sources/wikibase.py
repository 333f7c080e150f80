"""Wikibase's JSON for one entity, as dumps and the API give it."""

from typing import Any

from negkb.entities import Date, Entity, Quantity, Rank, Statement, Text, Unspecified, Value
from negkb.ids import is_id

_RANKS = {"deprecated": Rank.DEPRECATED, "normal": Rank.NORMAL, "preferred": Rank.PREFERRED}
_YEAR, _MONTH, _DAY = 9, 10, 11


def parse_entity(data: dict[str, Any]) -> Entity | None:
    """None for what isn't an item or a property, such as a lexeme."""
    if not is_id(data["id"]):
        return None
    # Wikibase writes an empty map as [].
    labels, aliases, descriptions, sitelinks, claims = (
        data.get(key) or {} for key in ("labels", "aliases", "descriptions", "sitelinks", "claims")
    )
    names = [labels[language]["value"] for language in ("en", "mul") if language in labels]
    other = [alias["value"] for language in ("en", "mul") for alias in aliases.get(language, ())]
    return Entity(
        id=data["id"],
        label=names[0] if names else None,
        description=descriptions["en"]["value"] if "en" in descriptions else None,
        aliases=tuple(dict.fromkeys(names[1:] + other)),
        claims={property: tuple(map(_statement, each)) for property, each in claims.items()},
        sitelinks=len(sitelinks),
        title=sitelinks["enwiki"]["title"] if "enwiki" in sitelinks else None,
        datatype=data.get("datatype"),
    )


def _statement(data: dict[str, Any]) -> Statement:
    qualifiers = {
        property: tuple(map(_value, snaks))
        for property, snaks in (data.get("qualifiers") or {}).items()
    }
    return Statement(_value(data["mainsnak"]), _RANKS[data["rank"]], qualifiers)


def _value(snak: dict[str, Any]) -> Value:
    if snak["snaktype"] != "value":
        return Unspecified.NO_VALUE if snak["snaktype"] == "novalue" else Unspecified.SOME_VALUE
    kind, value = snak["datavalue"]["type"], snak["datavalue"]["value"]
    if kind == "wikibase-entityid":
        letter = "P" if value["entity-type"] == "property" else "Q"
        id: str = value.get("id") or f"{letter}{value['numeric-id']}"
        return id if is_id(id) else Text(id)
    if kind == "time":
        year, month, day = map(int, value["time"].partition("T")[0].rsplit("-", 2))
        precision = value["precision"]
        return Date(
            year, month * (precision >= _MONTH), day * (precision >= _DAY), precision < _YEAR
        )
    if kind == "quantity":
        unit = value["unit"].rpartition("/")[2]
        return Quantity(float(value["amount"]), unit if is_id(unit) else None)
    if kind == "globecoordinate":
        return Text(f"{value['latitude']}, {value['longitude']}")
    return Text(value["text"] if kind == "monolingualtext" else str(value))
