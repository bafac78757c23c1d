"""The commands that put a question to the chains' models. Each module here is one of them.

`--help` imports them all, so they import the simulator only for its types: an `Inquiry` brings it.
"""

import importlib
import pkgutil
from functools import cache

from pqcinblock.questions.question import Question


@cache
def questions() -> dict[str, type[Question]]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return {question.name: question for question in Question.__subclasses__()}
