"""Any sequence of ordinary steps keeps the marks that were given out, and leads to no dead end."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from anchormark import Scale, read_essays
from anchormark.assignment import observations as seen
from anchormark.assignment.earlier import earlier_class
from anchormark.assignment.from_files import uploaded
from anchormark.assignment.record import Record
from anchormark.assignment.stored import StoredAssignment
from anchormark.assignment.worklist import to_mark
from anchormark.example import CLASS_FILE
from tests.conftest import read_csv

CLASS = read_essays(CLASS_FILE)
LABELS = {
    row["id"]: row["mark"] for row in read_csv(Path(__file__).parents[1] / "example_marks.csv")
}
LABELS = {e.id: mark for e in CLASS.essays if (mark := e.marks["mark"] or LABELS.get(e.id))}
TRUE = {id: 5 * int(mark) - 2 for id, mark in LABELS.items()}
ESSAYS = [seen.Submission.of(essay) for essay in CLASS.essays if essay.id in TRUE]
SETUP = seen.Setup("A class", scales={"": Scale(0, 30)}, preset="fast")
ANY = st.integers(0, 99)


class Teacher(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        for name in "ab":
            (self.folder / name).mkdir()
        self.waiting = ESSAYS[22:]
        self.own = StoredAssignment.create(
            self.folder / "b", Record().add(SETUP, seen.Upload(tuple(ESSAYS[:22])))
        )
        self.handed_out = {}
        """What each student has been told, until a person does something about that student."""

    def pick(self, number):
        return list(self.own.record.essays)[number % len(self.own.record.essays)]

    def now(self):
        assessment = self.own.follower.final()
        return {id: assessment.results_of(id)["mark"] for id in assessment.record.essays}

    def act_on(self, id, *observations):
        self.own.add(*observations)
        self.handed_out.pop(id, None)

    def give(self, id, mark, offered=None):
        self.act_on(
            id, *self.own.record.essays[id].markings_for({"mark": str(mark)}, {"mark": offered})
        )

    @initialize(marks=st.sampled_from([0, 3, 8]), earlier=st.booleans())
    def begin(self, marks, earlier):
        if earlier:
            other = Record().add(SETUP, seen.Upload(tuple(ESSAYS[10:])))
            other = other.add(*(seen.Marking(e.id, "mark", str(TRUE[e.id])) for e in ESSAYS[10:]))
            StoredAssignment.create(self.folder / "a", other)
            self.own.add(earlier_class("a", other, same_prompt=True))
        for id in to_mark(self.own.follower.final(), self.own.record, marks):
            self.give(id, TRUE[id])

    @rule(number=ANY, off=st.integers(-2, 2))
    def mark(self, number, off):
        self.give(self.pick(number), TRUE[self.pick(number)] + off)

    @rule(number=ANY)
    def accept(self, number):
        before, id = self.now(), self.pick(number)
        if before[id].source == "model":
            self.give(id, before[id].mark, offered=before[id].mark)
            assert {i: r.mark for i, r in self.now().items()} == {
                i: r.mark for i, r in before.items()
            }

    @rule(number=ANY)
    def penalise(self, number):
        before, id = self.now(), self.pick(number)
        self.act_on(id, seen.Override(id, "mark", "0"))
        assert {i for i, result in self.now().items() if result.mark != before[i].mark} <= {id}

    @rule(first=ANY, second=ANY)
    def compare(self, first, second):
        if len(pair := {self.pick(first), self.pick(second)}) == 2:
            self.own.add(seen.Preference(*sorted(pair, key=lambda id: (-TRUE[id], id)), "mark"))

    @precondition(lambda self: self.own.record.undoable[1:])
    @rule()
    def undo(self):
        for observation in self.own.undo(self.own.record.undoable[-1].id).observations:
            self.handed_out.pop(getattr(observation, "essay", None), None)

    @precondition(lambda self: self.waiting)
    @rule()
    def add_late_work(self):
        late, *self.waiting = self.waiting
        self.own.add(seen.Upload((late,)))

    @precondition(lambda self: len(self.own.record.essays) > 18)
    @rule(number=ANY)
    def remove(self, number):
        self.act_on(self.pick(number), seen.Removal(self.pick(number)))

    @rule()
    def download(self):
        assessment = self.own.give_out()
        marks = {id: assessment.results_of(id)["mark"].mark for id in assessment.record.essays}
        self.handed_out = {id: mark for id, mark in marks.items() if mark is not None}

    @rule(take=st.booleans())
    def settle_the_changes(self, take):
        for change in self.own.follower.final().changes:
            if take and change.proposed.mark is not None:
                self.own.add(change.accepted())
                self.handed_out[change.essay] = change.proposed.mark
            else:
                self.own.add(change.declined())
        assert not self.own.follower.final().changes

    @rule(delete_the_earlier_class=st.booleans())
    def restart(self, delete_the_earlier_class):
        before = self.now()
        self.own.follower.stop()
        if delete_the_earlier_class:
            shutil.rmtree(self.folder / "a", ignore_errors=True)
        self.own = StoredAssignment(self.own.folder)
        assert self.now() == before

    @invariant()
    def marks_that_were_given_out_stay(self):
        now = self.now()
        kept = {id: mark for id, mark in self.handed_out.items() if id in now}
        assert {id: now[id].mark for id in kept} == kept

    def teardown(self):
        """Having seen everything, she marks on. The model must come to give marks."""
        try:
            self.own.show(self.own.record.essays)
            for _ in range(3):
                for id in to_mark(self.own.follower.final(), self.own.record, 4):
                    self.give(id, TRUE[id])
            assert self.own.follower.final().gives_marks
        finally:
            self.own.follower.stop()
            shutil.rmtree(self.folder)


TestAnySteps = Teacher.TestCase
TestAnySteps.settings = settings(max_examples=12, stateful_step_count=14, phases=[Phase.generate])


def test_a_replaced_essay_keeps_its_mark_which_is_pointed_out_and_teaches_nothing(tmp_path):
    own = StoredAssignment.create(tmp_path, Record().add(SETUP, *uploaded(CLASS)))
    first = next(essay for essay in CLASS.essays if essay.marks["mark"])
    own.add(seen.Upload((seen.Submission(first.id, f"{first.text} And one thing more."),)))
    assessment = own.follower.final()
    result = assessment.results_of(first.id)["mark"]
    assert (str(result.mark), result.flags[-1].code) == (first.marks["mark"], "replaced")
    assert first.id not in {anchor.id for anchor in assessment.scorer.standard().anchors}


def test_late_work_that_she_has_since_marked_is_not_undone_with_its_mark():
    record = Record().add(SETUP, seen.Upload(tuple(ESSAYS[:5]))).add(seen.Upload((ESSAYS[5],)))
    upload = record.steps[-1]
    assert upload in record.undoable
    assert upload not in record.add(seen.Marking(ESSAYS[5].id, "mark", "12")).undoable
