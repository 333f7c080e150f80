"""The NLU component: it reads the question, and settles the intent with Rasa's classifier."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.training_data.message import Message

from negkb.answering.followups import read_position
from negkb.question import Question
from negkb_actions.conversation import POSITION, QUESTION, log_failure
from negkb_actions.knowledge import knowledge_base
from negkb_bot.component import TrainedComponent

PREFIX = "negkb_"
ASK = "negkb_ask"
ENTITY = "negkb_entity"


def _words(text: str) -> list[str]:
    """Lower case, without punctuation, and with one stand-in for every number."""
    return re.findall(r"\w+", re.sub(r"\d+(st|nd|rd|th)?", "0", re.sub("['’]", "", text.lower())))


@DefaultV1Recipe.register([DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER], is_trainable=True)
class QuestionReader(TrainedComponent):
    """Goes after the classifier. Its training is to remember the other intents' examples."""

    def learn(self, examples: list[Message]) -> dict[str, str]:
        # Where negkb and the bot that it was added to share an example, that bot's intent wins.
        ours_first = sorted(examples, key=lambda each: not each.get("intent").startswith(PREFIX))
        return {
            " ".join(_words(each.get("text"))): each.get("intent")
            for each in ours_first
            if each.get("intent") != ASK
        }

    def recall(self, learned: dict[str, str]) -> None:
        self._intent_of = learned
        self._vocabulary: dict[str, set[str]] = defaultdict(set)
        for example, intent in learned.items():
            self._vocabulary[intent].update(example.split())

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            # Rasa itself unpacks a payload, after the pipeline.
            if (text := message.get("text")) and not text.startswith("/"):
                self._annotate(message, text)
        return messages

    def _annotate(self, message: Message, text: str) -> None:
        words = _words(text)
        guess = message.get("intent", {}).get("name")
        if (intent := self._intent_of.get(" ".join(words))) is None:
            question = _read(text)
            intent = ASK if self._is_question(question, words, guess) else guess
            message.set(QUESTION, replace(question, mentions=()).to_json(), add_to_output=True)
            if intent == ASK:
                entities = message.get("entities", []) + _entities(question, text)
                message.set("entities", entities, add_to_output=True)
        if intent != guess:
            certain = {"name": intent, "confidence": 1.0}
            message.set("intent", certain, add_to_output=True)
            message.set("intent_ranking", [certain], add_to_output=True)
        if intent and intent != ASK and intent.startswith(PREFIX):
            message.set(POSITION, read_position(text), add_to_output=True)

    def _is_question(self, question: Question, words: list[str], guess: str | None) -> bool:
        unfamiliar = set(words) - self._vocabulary.get(guess or "", set())
        if question.kind not in ("declined", "failed"):
            # Nearly any greeting is also the title of a song.
            return bool(question.conditions or unfamiliar)
        # "Who was the second pharaoh of Egypt?" must not pick the second item of a list.
        return (guess or "").startswith(PREFIX) and len(unfamiliar) > 1


def _read(text: str) -> Question:
    try:
        return knowledge_base().read(text)
    except Exception as error:
        log_failure(error)
        return Question("failed", problem="an error on my side")


def _entities(question: Question, text: str) -> list[dict[str, Any]]:
    return [
        {
            "entity": ENTITY,
            "role": "negated" if mention.negated else "positive",
            "value": mention.id,
            "text": text[mention.start : mention.end],
            "start": mention.start,
            "end": mention.end,
            "extractor": QuestionReader.__name__,
        }
        for mention in question.mentions
    ]
