from collections.abc import Mapping

from .layer import Layer, LayerContext


class TasksLayer(Layer):
    def enter(self, context: LayerContext) -> LayerContext:
        return context

    def members(self, _core: object) -> Mapping[str, object]:
        return {}

    def async_members(self, _core: object) -> Mapping[str, object]:
        return {}
