"""Adds negkb to another bot: its prefixed domain, examples and rules, without its small talk."""

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.training_data.structures import StoryGraph, StoryStep
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.shared.nlu.training_data.training_data import TrainingData
from rasa.shared.utils.io import read_yaml_file

from negkb_bot.model import DOMAIN, training_files
from negkb_bot.nlu import PREFIX


def _negkb_files() -> RasaFileImporter:
    return RasaFileImporter(None, str(DOMAIN), [str(path) for path in training_files()])


def _is_prefixed(step: StoryStep) -> bool:
    intents = [event.intent_name for event in step.events if isinstance(event, UserUttered)]
    return all((intent or "").startswith(PREFIX) for intent in intents)


class NegkbImporter(RasaFileImporter):
    """Reads the bot's own files as Rasa does, and then merges negkb's."""

    def get_domain(self) -> Domain:
        whole = read_yaml_file(DOMAIN)
        assert isinstance(whole, dict)
        # An intent is its name, or a mapping from its name to its options.
        intents = [each for each in whole["intents"] if PREFIX in str(each)]
        prefixed = {key: whole[key] for key in ("entities", "slots", "actions")}
        return super().get_domain().merge(Domain.from_dict(prefixed | {"intents": intents}))

    def get_nlu_data(self, language: str | None = "en") -> TrainingData:
        examples = _negkb_files().get_nlu_data().intent_examples
        prefixed = [each for each in examples if each.get("intent").startswith(PREFIX)]
        return super().get_nlu_data(language).merge(TrainingData(prefixed))

    def get_stories(self, exclusion_percentage: int | None = None) -> StoryGraph:
        prefixed = [step for step in _negkb_files().get_stories().story_steps if _is_prefixed(step)]
        return super().get_stories(exclusion_percentage).merge(StoryGraph(prefixed))
