import pytest

from anchormark.essays.intake import take_in

BODY = "Bees are good for gardens.\n\nName: a word that I like."


def without_name_block(text, own_names=()):
    essay = take_in("1", text, "", own_names)
    assert essay.original == text
    return essay.text


@pytest.mark.parametrize(
    ("top", "kept"),
    [
        ("Name: Pat Placeholder\nDate: 3 March 2026\nClass: 9B\n\n", ""),
        ("Name: Pat Placeholder\t\tDate: 03/03/26\n", ""),
        (
            "Pat Placeholder\n\nMs. Sample\n\nEnglish 9\n\n3 March 2026\n\nBusy Bees\n",
            "Busy Bees\n",
        ),
        ("Busy Bees\nPat Placeholder\nMarch 3rd, 2026\n", "Busy Bees\n"),
        ("Pat Placeholder\n3 March 2026\nDear Principal,\n", "Dear Principal,\n"),
        ("2026-03-03\nPat Placeholder\n", ""),
        ("Pat Placeholder, 3.3.2026\n", ""),
        ("Busy Bees\nby Pat Placeholder\n", "Busy Bees\n"),
        ("Pat Placeholder\nPeriod 3\nMr Sample\n", ""),
        ("Date: 3 March\nBusy Bees\n", "Busy Bees\n"),
    ],
)
def test_block_goes_and_title_stays(top, kept):
    assert without_name_block(top + BODY) == kept + BODY


@pytest.mark.parametrize(
    "top",
    [
        "Busy Bees\n",
        "Dear Mr Sample,\n",
        "3 March 2026\nDear Diary\n",
        "Dr Jekyll\n",
        "New Town, 3.3.2026\nDear Sam,\n",
        "Liebe Julia,     3.3.2026\n",
        "Pat Placeholder, 3.3.2026\n1 Sample Street\n",
        "Pat Placeholder\n3.3.2026\n12345 Musterstadt\n",
        "History\nBusy Bees\n",
        "School: a place that nobody wants to be.\n",
        "It began on\n3 March 2026\n",
    ],
)
def test_essays_own_opening_stays(top):
    assert without_name_block(top + BODY) == top + BODY


@pytest.mark.parametrize("known", ["Pat Placeholder", "placeholder_pat_essay", "placeholderpat"])
def test_name_known_from_the_file(known):
    assert (
        without_name_block(f"Pat Placeholder\nBusy Bees\n{BODY}", [known]) == f"Busy Bees\n{BODY}"
    )
