"""What a new user asks first."""

import pytest


@pytest.mark.parametrize(
    ("question", "listed", "left_out"),
    [
        ("Actors with no Oscars", "Tom Cruise", "Brad Pitt"),
        ("Actors with no spouses", "Al Pacino", "Tom Hanks"),
        ("Film actors who are not film directors", "Brad Pitt", "Tom Hanks"),
        ("Football players with no Ballon d'Or", "Neymar", "Lionel Messi"),
        ("Politicians who are not lawyers", "Angela Merkel", "Margaret Thatcher"),
        (
            "British physicists born after 1900 who never won a Nobel",
            "Stephen Hawking",
            "Paul Dirac",
        ),
        ("NATO members not in the EU", "United Kingdom", "Finland"),
        ("Spielberg films without Tom Hanks", "Jaws", "The Terminal"),
        ("footballers who never won the World Cup", "Cristiano Ronaldo", "Pelé"),
    ],
)
def test_lists_open_with_sure_answers(sample_kb, question, listed, left_out):
    items = sample_kb.ask(question, k=500).items
    verdicts = {item.label: item.verdict for item in items}
    assert verdicts[listed] == "no"
    assert left_out not in verdicts
    assert {item.verdict for item in items[:5]} == {"no"}


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Children of Angela Merkel", "no"),
        ("Did Brad Pitt win an Oscar?", "yes"),
        ("Did Alfred Hitchcock win an Oscar?", "no"),
        # Each of these is true, or may be, and is left out of the sample.
        ("Did Jaws win Best Original Score?", "unknown"),
        ("Is Tom Hanks a novelist?", "unknown"),
        ("Is Vladimir Putin a lawyer?", "unknown"),
    ],
)
def test_only_what_is_stated_or_promised_is_denied(sample_kb, question, verdict):
    assert sample_kb.ask(question).verdict == verdict
