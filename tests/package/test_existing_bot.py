"""The steps of docs/bots.md, in a new `rasa init` project with Rasa's own runtime."""

import subprocess

import pytest

from tests.serving import rasa_serving

pytestmark = pytest.mark.package

# Rasa's default pipeline, with fewer epochs to keep the test short.
CONFIG = """
recipe: default.v1
assistant_id: mood
language: en
importers:
  - name: negkb_bot.importer.NegkbImporter
pipeline:
  - name: WhitespaceTokenizer
  - name: RegexFeaturizer
  - name: LexicalSyntacticFeaturizer
  - name: CountVectorsFeaturizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 1
    max_ngram: 4
  - name: DIETClassifier
    epochs: 30
    random_seed: 1
    constrain_similarities: true
  - name: EntitySynonymMapper
  - name: FallbackClassifier
    threshold: 0.3
  - name: negkb_bot.nlu.QuestionReader
policies:
  - name: MemoizationPolicy
  - name: RulePolicy
  - name: TEDPolicy
    max_history: 5
    epochs: 30
    random_seed: 1
    constrain_similarities: true
"""
# What `rasa init` does before it trains.
INIT = "from rasa.cli.scaffold import create_initial_project; create_initial_project('.')"


@pytest.fixture(scope="module")
def server(wheel, install, tmp_path_factory):
    programs = install(f"negkb[bot] @ {wheel}")
    project = tmp_path_factory.mktemp("mood")
    subprocess.run([programs / "python", "-c", INIT], cwd=project, check=True)
    (project / "config.yml").write_text(CONFIG)
    with (project / "actions" / "actions.py").open("a") as actions:
        actions.write("import negkb_actions\n")
    subprocess.run([programs / "rasa", "train", "--quiet"], cwd=project, check=True)
    with rasa_serving(project, program=[programs / "rasa"]) as server:
        yield server


def said(server, text, sender):
    return " ".join(message.get("text", "") for message in server.post(text, sender))


def test_its_own_intents_keep_working(server):
    assert "How are you?" in said(server, "hello", "own")
    assert "cheer you up" in said(server, "I am so very sad", "own")
    assert "carry on" in said(server, "yes", "own")
    assert "I am a bot" in said(server, "are you a bot?", "own")
    assert "Bye" in said(server, "/goodbye", "own")


def test_it_answers_questions_and_follow_ups(server):
    first = server.say("Actors with no Oscars", "asker")
    assert first["kind"] == "entities"
    assert server.say("more", "asker")["offset"] == len(first["items"])
    assert first["items"][1]["label"] in server.say("why 2", "asker")["text"]
    assert server.say("Children of Angela Merkel", "asker")["verdict"] == "no"


def test_a_question_does_not_derail_its_stories(server):
    assert "How are you?" in said(server, "hi", "mixed")
    assert server.say("Did Brad Pitt win an Oscar?", "mixed")["verdict"] == "yes"
    assert "carry on" in said(server, "great", "mixed")


def test_a_payload_injects_no_question(server):
    payload = '/negkb_ask{"negkb_question": {"kind": "negatives", "subject": "Q937"}}'
    assert server.say(payload, "typist")["kind"] == "declined"
