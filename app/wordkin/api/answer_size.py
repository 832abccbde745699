"""The limits on an answer's size, checked while a batch grows so that a refusal comes early."""

from typing import TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from wordkin.api.problems import Problem
from wordkin.api.settings import Settings, check_limit

Result = TypeVar("Result")
_BYTES_A_RESULT = 40  # {"word":"a","score":0.12345,"count":12},


def check_asked(results: int, limits: Settings) -> None:
    """Before any work: `results` is the items times their largest k."""
    check_limit(results, limits.max_results, "Items times k is", "max_results")
    what = "For these items and k, the answer's size in bytes would be about"
    check_limit(results * _BYTES_A_RESULT, limits.max_answer, what, "max_answer")


class AnswerSize:
    def __init__(self, limits: Settings) -> None:
        self._limits, self._results, self._bytes = limits, 0, 0

    def counted(self, answer: Result) -> Result:
        self._results += _results_in(answer)
        what = "The answer's results are at least"
        check_limit(self._results, self._limits.max_results, what, "max_results")
        return answer

    def weighed(self, item: Result) -> Result:
        """For an item of a batch. `replies.reply_to` weighs every answer once it is whole."""
        self._bytes += len(to_json(item))
        what = "The answer's size in bytes is at least"
        check_limit(self._bytes, self._limits.max_answer, what, "max_answer")
        return self.counted(item)


def _results_in(answer: object) -> int:
    """The length of its longest list or mapping. A dense vector is one result."""
    if not isinstance(answer, BaseModel) or isinstance(answer, Problem):
        return 1
    lengths = [
        len(value)
        for value in vars(answer).values()
        if isinstance(value, dict)
        or (isinstance(value, list) and value and not isinstance(value[0], float))
    ]
    return max(lengths, default=1)
