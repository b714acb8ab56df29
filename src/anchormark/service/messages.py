"""What the service takes and gives, as its OpenAPI page shows it.

Requests are read by msgspec, which stops at the first fault and takes only whole characters.
Pydantic would build, and then list, every fault in a body.
"""

from typing import Annotated

from msgspec import Meta, Struct
from pydantic import BaseModel, Field

from anchormark.files.limits import ESSAY_CHARACTERS
from anchormark.marks.result import Result

MOST_ESSAYS = 1000
Text = Annotated[str, Meta(max_length=ESSAY_CHARACTERS)]
# A reply may repeat a name for each essay.
Name = Annotated[str, Meta(max_length=1000)]
Prompt = Annotated[Name | None, Meta(description="Needed if the model has several prompts.")]


class Submission(Struct, forbid_unknown_fields=True, kw_only=True):
    id: Annotated[Name | None, Meta(description="By default, the place in the list.")] = None
    text: Text
    prompt: Prompt = None


class ScoreRequest(Struct, forbid_unknown_fields=True):
    essays: Annotated[list[Submission], Meta(min_length=1, max_length=MOST_ESSAYS)]


class Scored(BaseModel):
    id: str
    traits: Annotated[dict[str, Result], Field(description="By the mark column learnt from.")]
    draft: Annotated[bool, Field(description="The model learnt from few marks: check these.")]


class ScoreReply(BaseModel):
    essays: list[Scored]


class CompareRequest(Struct, forbid_unknown_fields=True):
    first: Text
    second: Text
    prompt: Prompt = None
    trait: Annotated[Name | None, Meta(description="Needed if the model has several.")] = None


class CompareReply(BaseModel):
    probability: Annotated[float, Field(description="That the first essay is the better.")]


class Problem(BaseModel):
    detail: str
