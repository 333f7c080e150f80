"""An intent classifier: logistic regression on words, pairs of words and pieces of words.

Rasa's count vectors and LogisticRegressionClassifier learn the same, but take 2 s longer to
load and 2 ms longer a message, and can't be made sure enough of a short one.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import sqrt
from typing import Any

import numpy as np
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.nlu.tokenizers.tokenizer import Tokenizer
from rasa.shared.nlu.training_data.message import Message

from negkb_bot.component import TrainedComponent

_RANKING_LENGTH = 3
_PIECE_LENGTHS = (3, 4)
# Words say more than their pieces, which are many and serve for typos and endings.
_PIECE_WEIGHT = 0.4
_INVERSE_PENALTY = 100


def _pieces(word: str) -> Iterator[str]:
    padded = f"<{word}>"
    for length in _PIECE_LENGTHS:
        yield from (
            f"#{padded[start : start + length]}" for start in range(len(padded) - length + 1)
        )


def _features(message: Message) -> dict[str, float]:
    """Of length 1 with the unknown ones counted in, so that strange text gets no confidence."""
    words = [
        "0" if token.text.isdigit() else token.lemma.lower()
        for token in message.get("text_tokens", [])
    ]
    pairs = map(" ".join, pairwise(["<", *words, ">"]))
    features = {piece: _PIECE_WEIGHT for word in words for piece in _pieces(word)}
    features |= dict.fromkeys([*words, *pairs], 1.0)
    length = sqrt(sum(weight**2 for weight in features.values()))
    return {name: weight / length for name, weight in features.items()}


@DefaultV1Recipe.register([DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER], is_trainable=True)
class WordClassifier(IntentClassifier, TrainedComponent):
    @classmethod
    def required_components(cls) -> list[type]:
        return [Tokenizer]

    def learn(self, examples: list[Message]) -> Any:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        vectorizer = DictVectorizer()
        features = vectorizer.fit_transform(map(_features, examples))
        model = LogisticRegression(
            C=_INVERSE_PENALTY, fit_intercept=False, max_iter=500, multi_class="multinomial"
        )
        model.fit(features, [example.get("intent") for example in examples])
        return {
            "intents": model.classes_.tolist(),
            "features": vectorizer.feature_names_,
            "weights": model.coef_.T.round(3).tolist(),
        }

    def recall(self, learned: Any) -> None:
        self._intents: list[str] = learned["intents"]
        self._rows = {name: row for row, name in enumerate(learned["features"])}
        self._weights = np.array(learned["weights"])

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            known = {
                self._rows[name]: weight
                for name, weight in _features(message).items()
                if name in self._rows
            }
            odds = np.exp(np.array(list(known.values())) @ self._weights[list(known)])
            ranking = [
                {"name": self._intents[index], "confidence": float(odds[index] / odds.sum())}
                for index in np.argsort(-odds)[:_RANKING_LENGTH]
            ]
            message.set("intent", ranking[0], add_to_output=True)
            message.set("intent_ranking", ranking, add_to_output=True)
        return messages
