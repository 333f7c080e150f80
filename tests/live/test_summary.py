from negkb.api import KnowledgeBase


def test_a_summary_needs_only_live_wikidata(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("NEGKB_CACHE", str(tmp_path))
    answer = KnowledgeBase(settings).summarize("Q567")
    assert [item.verdict for item in answer.items[:8]] == ["yes"] * 7 + ["no"], answer.text
    assert answer.items[7].text == "Angela Merkel has no children."
