"""Puts a sentence into the plain order that the grammar expects."""

from collections.abc import Sequence

from negkb.language.pieces import AUXILIARIES, Piece, Tag, UnclearError
from negkb.language.wording import TERMS

_LONGEST_LIST = 100


def without_politeness(pieces: Sequence[Piece]) -> list[Piece]:
    kept = [each for each in pieces if each.tag is not Tag.FILLER]
    while len(kept) > 2 and kept[0].key in TERMS["courtesies"]:
        del kept[0]
    while len(kept) > 2 and kept[-1].key in TERMS["courtesies"]:
        del kept[-1]
    if not kept:
        raise UnclearError(pieces[0], pieces[-1])
    return kept


def question_word_first(pieces: list[Piece]) -> list[Piece]:
    """ "In which city was X born?" and "X was born in which city?" become "which city ... in?"."""
    asking = [index for index, each in enumerate(pieces) if each.tag in (Tag.WH, Tag.ASKER)]
    if len(asking) != 1 or asking[0] == 0:
        return pieces
    before, asked = pieces[: asking[0]], pieces[asking[0] :]
    if before[0].key in ("of", "among") and len(before) > 1 and before[-1].plural:
        # "Of all actors, which ..."
        return [asked[0], *before[1:], *asked[1:]]
    if len(before) == 1 and before[0].tag is Tag.PREPOSITION:
        return asked + before
    if before[0].tag is Tag.THE:
        del before[0]
    if not is_statement(before + asked) or any(
        e.tag not in (Tag.NOUN, Tag.CLASS) for e in asked[1:]
    ):
        return pieces
    name, first, *rest = before
    if first.tag is Tag.BE:
        return [*asked, first, name, *rest]
    return [*asked, Piece(Tag.DO, "did"), name, first, *rest]


def without_length(pieces: list[Piece]) -> list[Piece]:
    """In "name five actors" the number only says how many to show."""
    for index, piece in enumerate(pieces[:-1]):
        if piece.tag is Tag.BOUND and piece.low == piece.high and (piece.low or 0) <= _LONGEST_LIST:
            return pieces[:index] + pieces[index + 1 :]
        if piece.tag not in (Tag.WH, Tag.BE, Tag.THE):
            break
    return pieces


def is_statement(pieces: Sequence[Piece]) -> bool:
    """ "Einstein never won an Oscar?"."""
    if (
        len(pieces) < 3
        or pieces[1].tag is Tag.WH
        or pieces[0].tag not in (Tag.NAME, Tag.PRONOUN)
        or pieces[0].plural
    ):
        return False
    if pieces[1].tag is Tag.VERB:
        return pieces[1].before != "-" and not (pieces[2].tag is Tag.CLASS and pieces[2].plural)
    return pieces[1].tag in (*AUXILIARIES, Tag.NOT)
