"""What the trained NLU components share: they keep what they learned as JSON."""

import json
from abc import abstractmethod
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

_FILE = "learned.json"


class TrainedComponent(GraphComponent):
    def __init__(self, storage: ModelStorage, resource: Resource) -> None:
        self._storage = storage
        self._resource = resource

    @abstractmethod
    def learn(self, examples: list[Message]) -> Any:
        """Return what `recall` gets when the model is loaded."""

    @abstractmethod
    def recall(self, learned: Any) -> None: ...

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "TrainedComponent":
        return cls(model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "TrainedComponent":
        component = cls(model_storage, resource)
        with model_storage.read_from(resource) as folder:
            component.recall(json.loads((folder / _FILE).read_bytes()))
        return component

    def train(self, training_data: TrainingData) -> Resource:
        # Rasa adds an example without text for each intent that a story names.
        examples = [each for each in training_data.intent_examples if each.get("text")]
        with self._storage.write_to(self._resource) as folder:
            (folder / _FILE).write_text(json.dumps(self.learn(examples)))
        return self._resource
