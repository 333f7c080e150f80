"""What is tried where the grammar fails, or gives a reading that the data makes doubtful."""

from collections.abc import Sequence

from negkb.facts import Facts
from negkb.language.cues import Cues
from negkb.language.gist import Gist, Gists
from negkb.language.lattice import Lattice
from negkb.language.pieces import AUXILIARIES, Piece, Tag
from negkb.language.plausibility import Plausibility
from negkb.language.stated import Stated
from negkb.language.topical import about_topic
from negkb.question import Question

# "Money in Italy" may be read as a list of this shape, but asks for Italy's currency.
_LOCATED = ({"P17", "P31"}, {"P131", "P31"}, {"P27", "P31"})


class Fallback:
    """For sentences without a negation, whose scope only the grammar can tell."""

    def __init__(self, facts: Facts, plausibility: Plausibility) -> None:
        self._stated = Stated(facts, plausibility)
        self._plausibility = plausibility
        self._gists = Gists(plausibility)

    def read(self, cues: Cues, pieces: Sequence[Piece]) -> tuple[Question | None, Gist | None]:
        """The question, if every word is accounted for, and else the nearest fact."""
        first = next((each for each in pieces if each.tag is not Tag.FILLER), pieces[0])
        gist = self._gists.find(cues)
        if first.tag in AUXILIARIES and not _offers_choice(pieces):
            return self._stated.find(cues), gist
        if first.tag is Tag.HOW_MANY:
            return None, gist
        if gist and gist.is_whole and first.tag is not Tag.AND:
            return gist.question(), gist
        return about_topic(cues, self._plausibility), gist

    def improve(self, question: Question, lattice: Lattice, pieces: Sequence[Piece]) -> Question:
        patterns = [pattern for each in question.conditions for pattern in each.any_of]
        if question.kind == "yes_no" and question.subject:
            is_stated = patterns[0].object in self._plausibility.values(
                question.subject, patterns[0].property
            )
            is_plain = not any(each.tag in (Tag.NOUN, Tag.CLASS) for each in pieces)
            if not patterns[1:] and (is_stated or is_plain):
                return question
            return self._stated.find(Cues(lattice)) or question
        if question.kind == "values" and question.subject:
            is_recorded = self._plausibility.has(question.subject, patterns[0].property)
            if is_recorded and not question.conditions[1:]:
                return question
            gist = self._gists.find(Cues(lattice))
            is_other = gist and gist.sense.property != patterns[0].property
            return gist.question() if gist and gist.is_whole and is_other else question
        if question.kind not in ("values", "list"):
            return question
        is_terse = not any(each.plural or each.tag is Tag.NAME for each in pieces)
        if is_terse and (question.kind == "list" or question.conditions[1:]):
            question = about_topic(Cues(lattice), self._plausibility) or question
        if question.kind == "values":
            return question
        held = self._plausibility.is_held
        is_sound = all(each.is_bounded() or (each.object and held(each)) for each in patterns)
        if is_sound and {each.property for each in patterns} not in _LOCATED:
            return question
        gist = self._gists.find(Cues(lattice))
        if not (gist and gist.is_whole):
            return question
        is_value = not (gist.sense.inverse or gist.kinds or gist.sense.property == "P17")
        return gist.question() if is_value or not is_sound else question


def _offers_choice(pieces: Sequence[Piece]) -> bool:
    """ "Is she male or female?" asks for a value."""
    return any(each.tag is Tag.NOUN and " or " in each.key for each in pieces)
