"""What the teacher has said for the students' pages, as it stands after all her steps."""

from collections import defaultdict
from dataclasses import dataclass, field

from anchormark.assignment.observations import (
    LevelComment,
    PageLanguage,
    PassageComment,
    PointComment,
    PointRuling,
    RemovedUnderline,
    Underlining,
    Upload,
)
from anchormark.assignment.record import Record
from anchormark.errors import AnchormarkError
from anchormark.essays.collection import Essay
from anchormark.essays.text import Span
from anchormark.feedback.margins import Note

MOST_COMMENT_CHARACTERS = 10_000


@dataclass
class EssayRemarks:
    passages: dict[Span, PassageComment] = field(default_factory=dict)
    adrift: list[PassageComment] = field(default_factory=list)
    """Comments on words that are no longer in the essay, which the student is not shown."""
    removed_underlines: set[Span] = field(default_factory=set)
    points: dict[str, bool] = field(default_factory=dict)
    """Whether each point that she has ruled on was made."""
    underlining: bool = True

    @property
    def notes(self) -> list[Note]:
        ordered = sorted(self.passages.items(), key=lambda pair: pair[0][::-1])
        return [Note(at, span, each.text) for at, (span, each) in enumerate(ordered, 1)]

    def follow(self, original: str) -> None:
        """To a new version of the essay. A comment moves only if there is no doubt where to."""
        comments, self.passages, self.adrift = [*self.passages.values(), *self.adrift], {}, []
        self.removed_underlines, self.points = set(), {}
        for comment in comments:
            start = original.find(comment.quote)
            if original.count(comment.quote) == 1:
                self.passages[Span(start, start + len(comment.quote))] = comment
            else:
                self.adrift.append(comment)


@dataclass
class Remarks:
    essays: defaultdict[str, EssayRemarks] = field(
        default_factory=lambda: defaultdict(EssayRemarks)
    )
    levels: dict[tuple[str, str], str] = field(default_factory=dict)
    """Comments by trait and the level's name."""
    points: dict[str, str] = field(default_factory=dict)
    """Comments for those who missed each point."""
    underlining: bool = True
    language: str = ""

    @classmethod
    def of(cls, record: Record) -> "Remarks":
        remarks, originals = cls(), dict[str, str]()
        essays = remarks.essays
        for each in (observation for step in record.live for observation in step.observations):
            match each:
                case Upload():
                    for essay in each.essays:
                        if originals.setdefault(essay.id, essay.original) != essay.original:
                            originals[essay.id] = essay.original
                            essays[essay.id].follow(essay.original)
                case PassageComment(essay=id, start=start, quote=quote):
                    span = Span(start, start + len(quote))
                    essays[id].passages.pop(span, None)
                    if each.text and originals.get(id, "").startswith(quote, start):
                        essays[id].passages[span] = each
                    elif each.text:
                        essays[id].adrift.append(each)
                case LevelComment():
                    remarks.levels[each.trait, each.level] = each.text
                case PointComment():
                    remarks.points[each.point] = each.text
                case RemovedUnderline():
                    essays[each.essay].removed_underlines.add(Span(each.start, each.end))
                case Underlining(essay=id):
                    (essays[id] if id else remarks).underlining = each.on
                case PointRuling(made=None):
                    essays[each.essay].points.pop(each.point, None)
                case PointRuling(made=made):
                    essays[each.essay].points[each.point] = bool(made)
                case PageLanguage():
                    remarks.language = each.code
        return remarks


def comment_on(essay: Essay, start: int, end: int, text: str) -> PassageComment:
    """On `essay.original[start:end]`, less the spaces around it. A blank takes the comment off."""
    passage = essay.original[start:end]
    in_heading = any(span.start <= start and end <= span.end for span in essay.heading)
    if not 0 <= start < end <= len(essay.original) or not passage.strip() or in_heading:
        raise AnchormarkError("Select some words of the essay to comment on.")
    start += len(passage) - len(passage.lstrip())
    return PassageComment(essay.id, start, passage.strip(), tidy_comment(text))


def tidy_comment(text: str) -> str:
    if len(text) > MOST_COMMENT_CHARACTERS:
        raise AnchormarkError(f"A comment may have {MOST_COMMENT_CHARACTERS:,} characters at most.")
    return text.replace("\r\n", "\n").strip()
