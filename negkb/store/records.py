"""An entity as the compact JSON record that a store keeps."""

from typing import Any

import orjson

from negkb.entities import Date, Entity, Quantity, Rank, Statement, Text, Unspecified, Value

_LITERALS: dict[str, Any] = {"d": Date, "q": Quantity, "t": Text}
_TAGS = {kind: tag for tag, kind in _LITERALS.items()}


def encode(entity: Entity) -> bytes:
    claims = {
        property: kept
        for property, statements in entity.claims.items()
        if (kept := [_pack(each) for each in statements if each.rank != Rank.DEPRECATED])
    }
    return orjson.dumps(tuple(entity._replace(claims=claims)))  # type: ignore[arg-type]


def decode_entity(record: list[Any]) -> Entity:
    entity = Entity(*record)
    return entity._replace(
        aliases=tuple(entity.aliases),
        claims={property: decode_statements(record, property) for property in entity.claims},
        former_ids=tuple(entity.former_ids),
    )


def decode_statements(record: list[Any], property: str) -> tuple[Statement, ...]:
    return tuple(map(_unpack, record[4].get(property, ())))


def _pack(statement: Statement) -> Any:
    value, rank, qualifiers = statement
    if isinstance(value, str) and rank == Rank.NORMAL and not qualifiers:
        return value
    packed = {key: [_pack_value(each) for each in values] for key, values in qualifiers.items()}
    return _pack_value(value), rank, packed


def _unpack(packed: Any) -> Statement:
    if isinstance(packed, str):
        return Statement(packed)
    qualifiers = {key: tuple(map(_unpack_value, values)) for key, values in packed[2].items()}
    return Statement(_unpack_value(packed[0]), Rank(packed[1]), qualifiers)


def _pack_value(value: Value) -> Any:
    return value if isinstance(value, str | Unspecified) else (_TAGS[type(value)], *value)


def _unpack_value(packed: Any) -> Value:
    if isinstance(packed, str):
        return packed
    if isinstance(packed, int):
        return Unspecified(packed)
    literal: Value = _LITERALS[packed[0]](*packed[1:])
    return literal
