"""Questions about one subject: its values, and whether something is true of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from negkb.answer import Answer, AnswerKind, Item
from negkb.answering.evidence import Finding, latest_amounts
from negkb.answering.items import statement_of, value_item, verdict_sentences
from negkb.answering.reading import clause, reading, values_phrase
from negkb.answering.reasons import FOR_WORK, NOT_RECORDED
from negkb.answering.sparql import values_query
from negkb.answering.verdicts import Judge, Judgement
from negkb.entities import Quantity, Statement, Unspecified, Value
from negkb.knowledge.links import Strength
from negkb.knowledge.phrases import number, sentence
from negkb.knowledge.properties import traits
from negkb.knowledge.time import POINT_IN_TIME, START, qualifier_date
from negkb.question import Condition, Pattern, Question


def answer_yes_no(judge: Judge, question: Question, subject: str) -> Answer:
    conditions = question.conditions
    if all(each.negated for each in conditions):
        # The verdict speaks of the positive fact.
        conditions = (Condition(tuple(pattern for each in conditions for pattern in each.any_of)),)
    judgements = [_judge_condition(judge, subject, each) for each in conditions]
    judgement, deciding = _conjunction(judgements, conditions)
    opposite = Condition(deciding.any_of, not deciding.negated)
    headline = verdict_sentences(
        judgement,
        deciding.any_of[0],
        clause(judge.phrases, subject, (opposite,) if judgement.verdict == "no" else conditions),
    )
    if question.kind == "why_not":
        headline = _about_premise(judge, subject, deciding.any_of[0], judgement, headline)
    return _answer("yes_no", judge, question, headline, judgement)


def answer_values(judge: Judge, question: Question, subject: str, k: int, offset: int) -> Answer:
    asked, *narrowing = question.conditions
    patterns = [each.ever() for each in asked.any_of]
    pattern, phrases = patterns[0], judge.phrases
    judgement = judge.judge_any(subject, patterns)
    found = _values(judge, subject, asked.any_of) if judgement.verdict == "yes" else {}
    found = _narrow(judge, pattern, found, narrowing, question.excluded)
    is_one = len(found) == 1 and question.kind != "count" and not pattern.object
    title = values_phrase(phrases, subject, question.conditions, one=is_one)
    if found:
        headline = _values_headline(judge, question, subject, title, found)
    elif judgement.verdict == "yes" and (narrowing or question.excluded):
        judgement = Judgement("unknown", None, None, NOT_RECORDED)
        headline = f"I found no {title}. {NOT_RECORDED}"
    else:
        stated = phrases.statement(subject, pattern, negated=judgement.verdict == "no")
        headline = verdict_sentences(judgement, pattern, stated)
        if judgement.verdict == "yes":
            headline += " The data doesn't say who or what."
    page = list(found.items())[offset : offset + k]
    judge.facts.prefetch(value for value, _ in page if isinstance(value, str))
    items = tuple(_item(judge, subject, pattern, value, findings) for value, findings in page)
    answer = _answer("values", judge, question, headline, judgement)
    return replace(answer, items=items, total=len(found), offset=offset)


def _answer(
    kind: AnswerKind, judge: Judge, question: Question, headline: str, judgement: Judgement
) -> Answer:
    verdict, basis, confidence, why, peer_share = judgement[:5]
    understood = reading(judge.phrases, question, _query(judge, question))
    patterns = [pattern for each in question.conditions for pattern in each.any_of]
    statement = None if patterns[1:] else statement_of(question.subject or "", patterns[0])
    return Answer(
        kind,
        headline,
        understood,
        verdict,
        basis,
        confidence,
        why=why,
        peer_share=peer_share,
        statement=statement,
    )


def _query(judge: Judge, question: Question) -> str:
    """What an endpoint would be asked for the subject's values."""
    pattern = question.conditions[0].any_of[0]
    return values_query(question.subject or "", pattern.property, pattern.inverse)


def _judge_condition(judge: Judge, subject: str, condition: Condition) -> Judgement:
    judgement = judge.judge_any(subject, condition.any_of)
    if not condition.negated:
        return judgement
    confidence = None if judgement.confidence is None else round(1 - judgement.confidence, 4)
    if judgement.verdict == "unknown":
        return judgement._replace(confidence=confidence)
    return judgement._replace(
        verdict="no" if judgement.verdict == "yes" else "yes", confidence=confidence
    )


def _conjunction(
    judgements: Sequence[Judgement], conditions: Sequence[Condition]
) -> tuple[Judgement, Condition]:
    """The part most likely to fail decides the whole."""
    order = {"no": 2, "unknown": 1, "yes": 0}
    deciding, condition = max(
        zip(judgements, conditions, strict=True),
        key=lambda pair: (order[pair[0].verdict], pair[0].confidence or 0),
    )
    if deciding.verdict == "yes":
        deciding = deciding._replace(why=" ".join(dict.fromkeys(each.why for each in judgements)))
    return deciding, condition


def _about_premise(
    judge: Judge, subject: str, pattern: Pattern, judgement: Judgement, verdict: str
) -> str:
    if judgement.verdict == "yes":
        return verdict.replace("Yes:", "In fact,", 1)
    if near_miss := traits(pattern.property).near_miss:
        close = replace(pattern, property=near_miss)
        if any(each.counts for each in judge.findings(subject, close)):
            verdict += f" {sentence(judge.phrases.statement(subject, close))}"
    return f"{verdict} The data holds facts and not their causes, so I can't say why."


def _values(judge: Judge, subject: str, patterns: Sequence[Pattern]) -> dict[Value, list[Finding]]:
    """Each value with what shows it. For a property with a present, the current ones lead."""
    findings = [each for pattern in patterns for each in judge.findings(subject, pattern)]
    findings = [
        each for each in findings if each.counts and each.value is not Unspecified.SOME_VALUE
    ]
    pattern = patterns[0]
    known = traits(pattern.property)
    if known.nesting == "place" and not pattern.inverse:
        # Asked for its country, a town isn't answered with its district.
        findings = [
            each for each in findings if each.route.property == pattern.property
        ] or findings
    findings = latest_amounts(tuple(findings))
    if known.present:
        current = judge.current(subject, findings)
        if pattern.tense == "no_longer":
            findings = [each for each in findings if each.value not in {f.value for f in current}]
        elif pattern.tense == "now" and current:
            findings = current
        findings.sort(key=lambda each: (each in current, *_recency(each.statement)), reverse=True)
    found = defaultdict(list)
    for each in findings:
        found[each.value].append(each)
    for object, verdict in judge.corrections.get((subject, pattern.property), ()):
        is_asked = pattern.object is None or judge.denials.covers(
            pattern.property, pattern.object, object
        )
        if verdict == "yes" and object and is_asked and not pattern.inverse:
            found.setdefault(object, [])
    return found


def _recency(statement: Statement) -> tuple[int, int]:
    start = qualifier_date(statement, START)
    return statement.rank, start.year if start else 0


def _narrow(
    judge: Judge,
    pattern: Pattern,
    found: dict[Value, list[Finding]],
    conditions: Sequence[Condition],
    excluded: Sequence[str],
) -> dict[Value, list[Finding]]:
    def meets(value: Value) -> bool:
        return value not in excluded and all(
            isinstance(value, str) and _may_meet(judge, value, each) for each in conditions
        )

    if conditions:
        judge.facts.prefetch(value for value in found if isinstance(value, str))
    kept = {value: findings for value, findings in found.items() if meets(value)}
    if kept or pattern.inverse or traits(pattern.property).nesting != "place":
        return kept
    # "In which country was she born?" is answered by a place around her birthplace.
    return {
        place: findings
        for value, findings in found.items()
        if isinstance(value, str) and value not in excluded and conditions
        for place, link in judge.hierarchy.broader(pattern.property, value).items()
        if link.strength == Strength.SURE and meets(place)
    }


def _may_meet(judge: Judge, id: str, condition: Condition) -> bool:
    judgement = judge.judge_any(id, condition.any_of)
    return not judgement.suspected if condition.negated else judgement.verdict == "yes"


def _values_headline(
    judge: Judge, question: Question, subject: str, title: str, found: dict[Value, list[Finding]]
) -> str:
    pattern = question.conditions[0].any_of[0]
    is_whole = not (question.conditions[1:] or question.excluded or pattern.object)
    stated = judge.evidence.counted(subject, pattern) if is_whole else None
    note = ""
    if stated is not None and stated > len(found):
        note = f" ({len(found)} of {number(stated)} are recorded)"
    elif denial := judge.denials.stated(subject, pattern):
        note = f" (the data contradicts itself: {denial[0].lower()}{denial[1:-1]})"
    elif any(each.negated for each in question.conditions[1:]):
        note = " (going by what is recorded, which may be incomplete)"
    if question.kind != "count" or isinstance(next(iter(found)), Quantity):
        return sentence(title)[:-1] + f"{note}:"
    if stated is not None and stated >= len(found):
        return sentence(f"The number of {title} is {number(stated)}{note}")
    times = sum(map(_times, found.values()))
    is_complete = judge.denials.complete(subject, pattern)
    return (
        sentence(f"The number of {title} is {times:,}{note}")
        if is_complete
        else (sentence(f"The data records {times:,} of the {title}{note}") + " There may be more.")
    )


def _times(findings: Sequence[Finding]) -> int:
    """The same prize counts once for each year, or each work, that it was won for."""
    years = {date.year for f in findings if (date := qualifier_date(f.statement, POINT_IN_TIME))}
    works = {work for each in findings for work in each.statement.qualifiers.get(FOR_WORK, ())[:1]}
    return max(len(years), len(works), 1)


def _item(
    judge: Judge, subject: str, pattern: Pattern, value: Value, findings: list[Finding]
) -> Item:
    shown = replace(pattern, object=value if isinstance(value, str) else None)
    if not findings or findings[0].value != value:
        return value_item(judge, value, judge.judge(subject, shown), subject, shown)
    judgement = judge.shown(pattern, [each._replace(link=None) for each in findings])
    details = dict.fromkeys(filter(None, (judge.reasons.details(each) for each in findings)))
    return value_item(judge, value, judgement, subject, shown)._replace(
        detail="; ".join(details) or None
    )
