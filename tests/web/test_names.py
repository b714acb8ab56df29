import pytest

from tests.web.teacher import table

BODY = "Will the day start later? In May we are all tired, and I hope that it will."


@pytest.mark.parametrize(
    ("header", "name", "written", "shown"),
    [
        ("name", "Tom Okafor", f"I, Tom Okafor, agree. {BODY}", f"I, #, agree. {BODY}"),
        ("id", "Tom Okafor", f"So Tom Okafor says. {BODY}", f"So # says. {BODY}"),
        ("name", "Okafor, Tom", f"So Tom Okafor says. {BODY}", f"So # says. {BODY}"),
        ("name", "Tom McNuñez", f"{BODY}\nTom J. McNunez, 9B", f"{BODY} #, 9B"),
        ("name", "Tom Okafor", f"{BODY} Sincerely, Tom", f"{BODY} Sincerely, #"),
        ("name", "Thomas Okafor", f"{BODY}\nYours truly,\nTom O.", f"{BODY} Yours truly, #"),
        ("id", "17", f"{BODY} Sincerely, Tom", f"{BODY} Sincerely, #"),
        ("id", "okafortom", f"So Tom Okafor says. {BODY}", f"So # says. {BODY}"),
        ("name", "Tom Okafor", f"My name is Tom. {BODY} -tom", f"My name is #. {BODY} -#"),
        ("name", "Will May", BODY, BODY),
        ("name", "Hope Will", BODY, BODY),
    ],
)
def test_a_name_is_hidden_and_the_essay_s_own_words_are_not(teacher, header, name, written, shown):
    teacher.upload({"c.csv": table([(header, "text"), (name, written)])}).set_up(worst=1, best=6)
    expected = shown.replace("#", "[name hidden]")
    assert teacher.open("mark/1").text(".essay") == expected
