"""Leaves out all that is certainly not the students' own writing."""

from collections.abc import Sequence

from anchormark.essays.text import Text
from anchormark.screening import apparatus, copying
from anchormark.screening.findings import Screened
from anchormark.screening.wording import Wording


def trimmed(texts: Sequence[Text], language: str, prompt_phrases: bytes) -> list[Screened]:
    found, spoken = [], []
    for text in texts:
        each = Screened(text)
        if apparatus.has_layout(text):
            each = each.finding("title-page", apparatus.title_page(text))
            each = each.finding("references", apparatus.references(text))
        quoted, speech = apparatus.quotations(each.text)
        found.append(each.finding("quotation", quoted))
        spoken.append(speech)
    wording = Wording([each.text for each in found], language)
    pasted, restated = copying.repeated(wording)
    prompt = copying.from_prompt(wording, prompt_phrases)
    cuts = {"repeated": pasted, "copied-prompt": prompt & ~pasted, "restated": restated & ~prompt}
    for code, cut in cuts.items():
        for row, spans in wording.spans(cut).items():
            found[row] = found[row].finding(code, spans)
    return [each.finding("speech", speech) for each, speech in zip(found, spoken, strict=True)]
