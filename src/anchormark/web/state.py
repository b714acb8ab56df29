"""An assignment's record at one moment, as pages need it: with a number in place of each name."""

from dataclasses import dataclass
from functools import cached_property

from anchormark.assignment.essay_record import EssayRecord
from anchormark.assignment.observations import Setup, Upload
from anchormark.assignment.record import Record
from anchormark.essays.scale import Scale
from anchormark.essays.shuffling import shuffle_key


@dataclass(frozen=True)
class State:
    record: Record

    @property
    def setup(self) -> Setup:
        return self.record.setup

    @cached_property
    def scales(self) -> dict[str, Scale]:
        """For every trait, once the set-up is confirmed."""
        scales = {trait: self.record.scale(trait) for trait in self.setup.traits}
        return {trait: scale for trait, scale in scales.items() if scale}

    @cached_property
    def numbers(self) -> dict[str, int]:
        """By id. Shuffled, as a class list's order gives names. Later essays change no number."""
        numbers: dict[str, int] = {}
        for upload in self.record.observed(Upload):
            for id in sorted((essay.id for essay in upload.essays), key=shuffle_key):
                numbers.setdefault(id, len(numbers) + 1)
        return numbers

    @cached_property
    def numbered(self) -> dict[int, EssayRecord]:
        return {self.numbers[id]: own for id, own in self.record.essays.items()}

    def marks_of(self, own: EssayRecord) -> dict[str, str]:
        """A person's marks as the scale writes them, so that `4/6` is `4`."""
        marks = own.marks
        return {
            trait: str(scale.mark(scale.position(marks[trait]) or 0))
            for trait, scale in self.scales.items()
            if trait in marks
        }
