"""Title pages and lists of sources in the usual styles, to put around a real essay.

Every name, title and source is made up.
"""

import textwrap

NAMES = ["Priya Raman", "Tomás de la Vega", "Oluwaseun Adeyemi-Clark", "Mei Lin", "J. R. O'Neill"]
TITLES = [
    "Looking Closer: What the Evidence Shows",
    "Why it matters more than we think",
    "Is It Worth the Cost?",
    "A RESPONSE TO THE READING",
    "The long way round: an essay on choices and their consequences for young people",
]
PLACES = ["University of Eastmere", "Lakeside High School", "St Brendan's Sixth Form College"]
COURSES = ["ENG 101: Composition I", "English 10, Period 4", "HUM2040 Critical Reading and Writing"]
TEACHERS = ["Dr. Hannah Osei", "Ms. Kowalczyk", "Professor Daniel T. Whitlock", "Mr Evans"]
DATES = ["October 4, 2025", "14 March 2026", "03/11/2025", "Spring 2026", "Monday 9th June 2025"]
SOURCES = [
    ("Ferris", "Nadia", 2018, "Growing up in a connected world", "Harbour Press"),
    ("van Dalen", "Pieter", 2021, "What do we owe to the young?", "Journal of Civic Life"),
    ("Achterberg", "Ruth", 2009, "A short history of getting things wrong", "Linden Books"),
    ("Mbeki", "Thandi", 2023, "How people learn to wait, and why they should", "The Daily Ledger"),
    ("Sato", "Kenji", 2015, "Reading between the lines", "Review of Education and Society"),
]
PAGES = {
    "APA": [
        "{title}|{name}|Department of English, {place}|{course}|{teacher}|{date}|{title}",
        "1|{title}|{name}|{place}|{course}|{teacher}|{date}",
        "Running head: AN ESSAY 1|{title}|{name}|{place}|{title}",
    ],
    "MLA": [
        "{name}|{teacher}|{course}|{date}|{title}",
        "Raman 1|{name}|{teacher}|{course}|{date}|{title}",
        "{place}|{title}|{name}|{course}|{teacher}|{date}",
    ],
    "Harvard": [
        "{title}|by|{name}|{course}|{teacher}|{place}|Eastmere, Kent|{date}",
        "{place}|Faculty of Arts and Humanities|Module: {course}|Assignment title: {title}|"
        "Student number: 20417733|Module leader: {teacher}|Submission date: {date}|Word count: 512",
        "{title}|An essay submitted in partial fulfilment of the requirements of {course}|{name}|"
        "{date}|I confirm that this assignment is entirely my own work.",
    ],
    "Plain": [
        "{title}|By {name}",
        "{name}|{date}|{title}",
        "Name: {name}|Class: 9B|Teacher: {teacher}|{title}",
        "{title}|{name}|Year 10|{place}",
    ],
}
LISTS = {
    "APA": (
        ["References", "Reference List"],
        "{0}, {1[0]}. ({2}). {3}. {4}.",
        "{0}, {1[0]}., & Hale, B. ({2}, May 2). {3}. {4}, 12(3), 45-67. https://doi.org/10.0/x{2}",
    ),
    "MLA": (
        ["Works Cited", "WORKS CITED", "Work Cited"],
        "{0}, {1}. {3}. {4}, {2}.",
        '{0}, {1}. "{3}." {4}, vol. 8, no. 2, {2}, pp. 10-24. Accessed 3 Feb. 2026.',
    ),
    "Harvard": (
        ["Reference list", "Bibliography", "5. References"],
        "{0}, {1[0]}. ({2}) {3}. 2nd edn. London: {4}.",
        "{4} ({2}) {3}. Available at: https://example.org/{2} (Accessed: 3 February 2026).",
    ),
    "Plain": (
        ["Sources:", "Websites I used", "Bibliography", "My sources", ""],
        "- {3} by {1} {0}",
        "www.example.org/{0}",
        "{4}, {3}",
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
