"""The tables of English wording, read from the files beside this one."""

from collections.abc import Iterator
from configparser import ConfigParser
from importlib.resources import files

from negkb.language.lookup import Candidate, Match
from negkb.language.pieces import Meaning, Piece, Sense, Tag
from negkb.language.text import name_key, stem_key

# Each of a word's senses weighs this much less than the one before.
_DECAY, _LEAST_WEIGHT = 0.8, 0.35

_TABLES = ConfigParser(delimiters="=", interpolation=None)
_TABLES.optionxform = str  # type: ignore[assignment,method-assign]
for _name in ("grammar", "relations", "adjectives"):
    _TABLES.read_string((files(__package__) / "english" / f"{_name}.txt").read_text("utf-8"))


def _phrases(listed: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in listed.split(",")]


def _by_right(table: str) -> dict[str, str]:
    return {phrase: key for key, listed in _TABLES[table].items() for phrase in _phrases(listed)}


def _by_left(table: str) -> Iterator[tuple[str, str]]:
    return ((phrase, value) for key, value in _TABLES[table].items() for phrase in _phrases(key))


def _meanings(table: str, *, inverse: bool = False) -> dict[str, Meaning]:
    def senses(listed: str) -> list[Sense]:
        ids = [id for id in listed.split() if id != "*"]
        return [Sense(id.lstrip("~"), id.startswith("~") != inverse) for id in ids]

    meanings = {}
    for phrases, value in _TABLES[table].items():
        named, _, accepted = value.partition("|")
        meaning = Meaning(
            {sense: max(_DECAY**rank, _LEAST_WEIGHT) for rank, sense in enumerate(senses(named))},
            {sense: 0.7 * max(0.93**rank, 0.4) for rank, sense in enumerate(senses(accepted))},
            light="*" in accepted,
        )
        meanings.update(dict.fromkeys(_phrases(phrases), meaning))
    return meanings


def _condition(phrase: str, value: str) -> Piece:
    property, *objects = value.removeprefix("not ").split()
    return Piece(
        Tag.ADJECTIVE,
        phrase,
        meaning=Meaning({Sense(property): 1.0}, {}),
        candidates=tuple(Candidate(id, Match.LABEL, 0) for id in objects),
        negated=value.startswith("not "),
    )


NOUNS = _meanings("nouns", inverse=True)
VERBS = {stem_key(phrase): meaning for phrase, meaning in _meanings("verbs").items()}
PREPOSITIONS = _meanings("prepositions")
IMPLIED = _meanings("implied")
KINDS = _meanings("kinds")
DATATYPES = {id: datatype for datatype, ids in _TABLES["literals"].items() for id in ids.split()}
TERMS = {name: frozenset(_phrases(listed)) for name, listed in _TABLES["terms"].items()}
NICKNAMES = {phrase: name_key(name) for phrase, name in _by_right("nicknames").items()}
SEXES = _by_right("sexes")
CONDITIONS = {phrase: _condition(phrase, value) for phrase, value in _by_left("conditions")}
# For each adjective, the name of what it refers to and how it may be related to that.
REFERENTS = {
    phrase: (name_key(name), IMPLIED[implied])
    for table, implied in (("demonyms", "demonym"), ("beliefs", "belief"))
    for phrase, name in _by_right(table).items()
}


def _small_words() -> dict[str, list[tuple[Piece, ...]]]:
    """For each phrase, the ways to read it."""
    words: dict[str, list[tuple[Piece, ...]]] = {}
    for tag, table in ((Tag.PREPOSITION, PREPOSITIONS), (Tag.ASKER, _meanings("askers"))):
        for phrase, meaning in table.items():
            words[phrase] = [(Piece(tag, phrase, meaning=meaning),)]
    for name, listed in _TABLES["tags"].items():
        for phrase in _phrases(listed):
            words.setdefault(phrase, []).append((Piece(Tag[name.upper()], phrase),))
    for phrase, plain in _by_right("rewrites").items():
        pieces = (
            words[part][0][0] if part in words else Piece(Tag.VERB, part, meaning=VERBS[part])
            for part in plain.split()
        )
        words.setdefault(phrase, []).append(tuple(pieces))
    return words


SMALL_WORDS = _small_words()
