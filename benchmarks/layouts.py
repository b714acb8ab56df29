"""Title pages and lists of sources in the usual styles, to put around a real essay.

Every name, title and source is made up.
"""

import textwrap

NAMES = ["Aaliyah Brooks", "Nguyen Van Minh", "Connor McAllister", "Sofía Ruiz-Ortega", "Ben Okoro"]
TITLES = [
    "Two Sides of the Same Coin",
    "What I learned from the text",
    "Who Decides?",
    "THE PRICE OF PROGRESS",
    "Small Choices, Large Effects: An Argument in Three Parts",
]
PLACES = ["Northgate University", "Cedar Falls Middle School", "Kingsmead Academy"]
COURSES = ["WRT 105: College Writing", "Honors English II", "EL1003 Academic Skills"]
TEACHERS = ["Prof. Amina Yusuf", "Mrs. Delgado", "Dr Peter Lindqvist", "Miss Tan"]
DATES = ["January 21, 2027", "5 November 2026", "12/9/26", "Fall 2026", "Friday, Feb. 12, 2027"]
SOURCES = [
    ("Halloran", "Maeve", 2017, "The habits that make us", "Oakfield House"),
    ("Osborne", "Theo", 2022, "Are we asking the right questions?", "Education Quarterly"),
    ("Kaur", "Simran", 2011, "Ten Ideas That Changed Everyday Life", "Bright Star Publishing"),
    ("Dubois", "Luc", 2020, "Why some plans fail and others do not", "The Morning Herald"),
    ("Whitcombe", "Ada", 2024, "Facts for young readers", "Science World"),
]
PAGES = {
    "APA": [
        "1|{title}|{name}|School of Education, {place}|{course}|{teacher}|{date}|2|{title}",
        "{title}|{name} and Jo Patel|{place}|{course}|Instructor: {teacher}|Due {date}|{title}",
        "STUDENT PAPER 1|{title}|{name}|{place}|{date}",
    ],
    "MLA": [
        "{name}|{teacher}|{course}|{date}|{title}",
        "Brooks 1|{name}|{teacher}|{course}, Period 2|{date}|{title}",
        "{place}|{title}|by {name}|{course}|{teacher}|{date}",
    ],
    "Harvard": [
        "{place}|{course}|{title}|Student ID: 7731902|Tutor: {teacher}|Submitted: {date}|480 words",
        "{title}|{name}|Submitted to {teacher}|{course}|{place}|{date}",
        "Coursework 1|{title}|Prepared by: {name}|Seminar group: B|{place}|{date}",
    ],
    "Plain": [
        "{name}|{course}|{title}",
        "{title}|Written by {name}|{date}",
        "Student: {name}|Date: {date}|Title: {title}",
        "{name}, 8C|{teacher}|{date}|{title}",
    ],
}
LISTS = {
    "APA": (
        ["References", "REFERENCES"],
        "{0}, {1[0]}. J. ({2}). {3} (2nd ed.). {4}.",
        "{4}. (n.d.). {3}. Retrieved March 3, 2026, from https://example.com/{0}",
    ),
    "MLA": (
        ["Works Cited", "Works Consulted", "Works cited:"],
        "{0}, {1}, and Ian Cole. {3}. {4}, {2}. Print.",
        '"{3}." {4}, 9 Apr. {2}, www.example.com/{0}.',
    ),
    "Harvard": (
        ["References", "List of References", "BIBLIOGRAPHY"],
        "{0}, {1[0]}., {2}. {3}. Leeds: {4}.",
        "{0}, {1[0]}. ({2}) '{3}', {4}, 31(2), pp. 88-97.",
    ),
    "Plain": (
        [
            *("SOURCES", "Reference list", "What I read:", "Links", "Evidence used", "Credits"),
            *("Background reading", "I got my facts from:", "", "", ""),
        ],
        "{3}, {1} {0}",
        "{0} - {3} - {2}",
        "- {3} (book)",
        "{4}, '{3}'",
        "[1] {1[0]}. {0}, {3}, {2}",
        "{3} from {4}",
        "example.com",
        "A YouTube video by {1} {0}",
        "{1} {0}'s book {3}",
    ),
}


def _saved(blocks, random):
    """As a word processor, a text box or a PDF would give them."""
    gap, wrapped = random.choice([("\n\n", False), ("\n", False), ("\n", True), ("\n\n", True)])
    if wrapped:
        blocks = [
            textwrap.fill(b, 85, break_long_words=False, break_on_hyphens=False) for b in blocks
        ]
    return gap.join(filter(None, blocks))


def _with_title_page(style):
    def layout(essay, random):
        choices = {"name": NAMES, "title": TITLES, "place": PLACES, "course": COURSES}
        choices |= {"teacher": TEACHERS, "date": DATES}
        page = random.choice(PAGES[style]).format(
            **{k: random.choice(v) for k, v in choices.items()}
        )
        return _saved([*page.split("|"), essay], random)

    return layout


def _with_sources(style):
    def layout(essay, random):
        headings, *forms = LISTS[style]
        sources = random.sample(SOURCES, random.randint(2, 5))
        entries = [random.choice(forms).format(*source) for source in sources]
        return _saved([essay, random.choice(headings), *entries], random)

    return layout


LAYOUTS = {
    **{f"{style} title page": _with_title_page(style) for style in PAGES},
    **{f"{style} sources": _with_sources(style) for style in LISTS},
}
