"""Leaves out all that is certainly not the students' own writing."""

from collections.abc import Sequence

from anchormark.essays.text import Span, Text
from anchormark.screening import apparatus, copying, sources
from anchormark.screening.findings import Screened
from anchormark.screening.wording import Wording


def trimmed(texts: Sequence[Text], language: str, prompt_phrases: bytes) -> list[Screened]:
    found, doubted = [], []
    for text in texts:
        each, possible = Screened(text), list[Span]()
        if apparatus.has_layout(text):
            each = each.finding("title-page", apparatus.title_page(text))
            certain, possible = sources.references(text)
            each = each.finding("references", certain)
        quoted, speech = apparatus.quotations(each.text)
        found.append(each.finding("quotation", quoted))
        doubted.append((speech, possible))
    wording = Wording([each.text for each in found], language)
    pasted, restated = copying.repeated(wording)
    prompt = copying.from_prompt(wording, prompt_phrases)
    cuts = {"repeated": pasted, "copied-prompt": prompt & ~pasted, "restated": restated & ~prompt}
    for code, cut in cuts.items():
        for row, spans in wording.spans(cut).items():
            found[row] = found[row].finding(code, spans)
    return [
        each.finding("speech", speech).finding("sources", possible)
        for each, (speech, possible) in zip(found, doubted, strict=True)
    ]
