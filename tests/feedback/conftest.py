import pytest

from anchormark import assess, read_essays
from anchormark.essays.in_memory import collection_of
from anchormark.example import CLASS_FILE

RUBRIC = """Criterion|1-2|3-4|5-6
Ideas (x2)|Few reasons|Some reasons|Weighs both sides
Style|Plain sentences|Some variety|Lively and exact
Grades: A 15, B 10, C 0
"""


@pytest.fixture(scope="session")
def rubric():
    return RUBRIC


@pytest.fixture(scope="session")
def assessment():
    essays = read_essays(CLASS_FILE).essays
    marks = [essay.marks["mark"] for essay in essays]
    texts, ids = [essay.original for essay in essays], [essay.id for essay in essays]
    collection = collection_of(texts, {"Ideas": marks, "Style": marks}, ids=ids)
    return assess(collection, rubric=RUBRIC, preset="fast")
