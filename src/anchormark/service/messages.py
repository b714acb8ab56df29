"""What the service takes and gives, as its OpenAPI page shows it."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from anchormark.files.limits import ESSAY_CHARACTERS
from anchormark.marks.result import Result

MOST_ESSAYS = 1000
Text = Annotated[str, Field(max_length=ESSAY_CHARACTERS)]
Prompt = Annotated[str | None, Field(description="Needed if the model has several prompts.")]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Submission(_Message):
    id: Annotated[str | None, Field(description="By default, the place in the list.")] = None
    text: Text
    prompt: Prompt = None


class ScoreRequest(_Message):
    essays: Annotated[list[Submission], Field(min_length=1, max_length=MOST_ESSAYS)]


class Scored(_Message):
    id: str
    traits: Annotated[dict[str, Result], Field(description="By the mark column learnt from.")]


class ScoreReply(_Message):
    essays: list[Scored]


class CompareRequest(_Message):
    first: Text
    second: Text
    prompt: Prompt = None
    trait: Annotated[str | None, Field(description="Needed if the model has several.")] = None


class CompareReply(_Message):
    probability: Annotated[float, Field(description="That the first essay is the better.")]


class Problem(_Message):
    detail: str
