"""spaCy's English tokenizer, which needs no trained model. Rasa's SpacyNLP insists on one."""

from threading import Lock
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.nlu.tokenizers.tokenizer import Token, Tokenizer
from rasa.shared.nlu.training_data.message import Message
from spacy.lang.en import English


@DefaultV1Recipe.register([DefaultV1Recipe.ComponentType.MESSAGE_TOKENIZER], is_trainable=False)
class EnglishTokenizer(Tokenizer):
    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"intent_tokenization_flag": False, "intent_split_symbol": "_"}

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._english = English()
        self._one_zone = Lock()

    def tokenize(self, message: Message, attribute: str) -> list[Token]:
        text = message.get(attribute)
        # Outside a memory zone, spaCy keeps every word that it has ever seen.
        with self._one_zone, self._english.memory_zone():
            # The classifier counts the norms, in which "didn't" and "didnt" are both "do not".
            tokens = [
                Token(token.text, token.idx, lemma=token.norm_)
                for token in self._english.make_doc(text)
                if not (token.is_punct or token.is_space)
            ]
        return tokens or [Token(text, 0)]
