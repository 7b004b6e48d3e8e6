"""Model of `contextlib`. The evaluator's `with` knows `_managing_generator` and `_swallowed_classes`."""

from typing import Any


class ContextDecorator:
    def __call__(self, function: Any) -> Any:
        return function


class _GeneratorManager(ContextDecorator):
    def __init__(self, generator: Any) -> None:
        self._managing_generator = generator

    def __enter__(self) -> Any:
        return next(self._managing_generator)


def contextmanager(function: Any) -> Any:
    def make_manager(*arguments: Any, **keywords: Any) -> _GeneratorManager:
        return _GeneratorManager(function(*arguments, **keywords))

    return make_manager


class suppress:
    def __init__(self, *classes: Any) -> None:
        self._swallowed_classes = classes

    def __exit__(self, kind: Any, *details: Any) -> bool:
        return kind is not None and issubclass(kind, self._swallowed_classes)


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self._result = enter_result

    def __enter__(self) -> Any:
        return self._result


closing = nullcontext


class ExitStack:
    def __init__(self) -> None:
        self._managers: list[Any] = []

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def enter_context(self, manager: Any) -> Any:
        self._managers.append(manager)
        return manager.__enter__()

    def close(self) -> None:
        for manager in reversed(self._managers):
            manager.__exit__(None, None, None)
        self._managers = []
