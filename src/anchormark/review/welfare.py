"""Finds explicit first-person statements of self-harm or abuse.

It matches set phrases, so it misses hints, unusual spellings and other languages, and it cannot
tell a story from a confession.
"""

import re

LIMITS = (
    "The check for statements of self-harm or abuse finds only explicit phrases, in English, "
    "French, German, Italian, Portuguese and Spanish. It misses things, so an essay without "
    "that flag may still need a person."
)

# Words that may stand between "I" and what is said. No negation or "would" is among them.
_LINK = (
    "(?:(?:am|was|have|had|been|be|do|did|will|might|just|really|still|often|sometimes|always|"
    "already|also|even|honestly|seriously|actually|secretly|now|once|so|very|kind of|keep|kept|"
    "get|got|getting|being|feel|felt|feeling|like|constantly|having|regularly|recently|only|"
    "started|start|began|used|to|want|wanted|wanna|need|plan|planned|planning|going|gonna|try|"
    "tried|trying|decided|ready|think|thinking|thought|about|of|considered|considering|should|"
    r"think i|can'?t stop|cannot stop|a lot) ){0,6}"
)
_I = r"(?:i|i'?m|i'?ve|i'll)"
_ACCIDENT = r"(?! (?:by accident|accidentally|laughing|shaving|off|short|some|a|on (?!purpose)))"
_SELF_HARM = (
    rf"(?:kill|killing|hang|hanging|harm|harming|harmed|cut|cutting|starve|starving) my ?self"
    rf"{_ACCIDENT}",
    r"(?:to|been|keep|started|about|of) (?:hurt|hurting|burn|burning) my ?self" + _ACCIDENT,
    r"(?:hurt|burn|burned|burnt) my ?self (?:on purpose|every|to feel|again|at night|when i feel)",
    r"(?:end|ending|take|taking) (?:my (?:own )?life(?! (?:in|for|back|seriously|to|as|more))"
    r"|it all)",
    r"(?:commit|committing|commiting|attempt|attempted|about|of|considered|considering) suicide",
    r"suicidal|self[- ]?harm(?:ed|ing)?|(?:slit|cut|cutting) my (?:wrists|arms)|overdosed",
    r"(?:want to|wanna|plan to|deserve to) (?:die|be dead)(?! (?:of|from|laughing|in|old|happy))",
    r"wish i (?:was|were) (?:dead|never born)|wish i had never been born|better off dead",
    r"(?:don'?t|do not|no longer) want to (?:be alive|exist|wake up again|live any ?more)",
    r"(?:no reason|nothing) to live(?: for)?",
)
_ABUSED = (
    r"(?:sexually |physically |emotionally )?(?:abused|molested|raped)(?! (?:the|my|it|that))",
    r"sexually assaulted|(?:beaten|hit|beat) (?:at home|by my (?:step ?)?(?:dad|father|mom|mum"
    r"|mother|parents|uncle))",
    r"(?:not safe|unsafe) at home|(?:don'?t|do not) feel safe at home",
)
_ADULT = (
    r"(?:my|our) (?:\w+'?s )?(?:step[- ]?|foster )?(?:dad|father|mom|mum|mother|parents?|uncle|"
    r"aunt|grand(?:father|mother|pa|ma|dad)|boyfriend|girlfriend|husband|wife|partner|coach|"
    r"teacher|babysitter|carer|guardian)"
)
_HABIT = (
    r"(?:(?:has|have|been|is|was|always|often|still|sometimes|keeps?|used to|would|also|"
    r"(?:gets|comes home|is) (?:drunk|angry|mad) (?:and|he|she)|drinks and) ){0,3}"
)
_NO_GAME = r"(?! (?:at (?!home|night)|in (?:a|the) (?:game|race)|to (?:it|the)|with a question))"
_ENGLISH = (
    rf"{_I} {_LINK}(?:{'|'.join((*_SELF_HARM, *_ABUSED))})",
    rf"{_ADULT} {_HABIT}(?:hits?|hitting|beats|beating|punch(?:es|ed|ing)?|chok(?:es|ed|ing)|"
    rf"kicks|hurts|hurting|burns|whips|starves|touches|threaten(?:s|ed) to kill) me{_NO_GAME}",
    rf"{_ADULT} (?:(?:used to|would) beat me{_NO_GAME}|beat me (?:up|with|until|every|when|again))",
    r"(?:abus(?:es|ed|ing)|molest(?:s|ed|ing)|rap(?:es|ed|ing)|sexually assault(?:s|ed)) me",
    r"touch(?:es|ed|ing) (?:me (?:inappropriately|where|in (?:private )?places)|my private parts)",
    r"better off (?:without me|if i (?:was|were) dead)|my suicid(?:e|al)",
)
_OTHER_LANGUAGES = (
    r"(?:je (?:veux|vais|pense à) me (?:tuer|suicider)|je veux mourir|j'ai envie de mourir)",
    r"je me (?:scarifie|mutile)|m(?:on|a) (?:beau-père|père|mère|oncle) me (?:bat|frappe|viole)",
    r"ich (?:will|möchte|werde) mich (?:umbringen|töten)|ich (?:will|möchte) sterben",
    r"ich will nicht mehr leben|ich ritze mich|ich (?:werde|wurde) (?:missbraucht|vergewaltigt)",
    r"meine? (?:stiefvater|vater|mutter|onkel) (?:schlägt|missbraucht) mich",
    r"voglio (?:morire|uccidermi|suicidarmi)|mi(?:o|a) (?:padre|madre|zio) mi (?:picchia|violenta)",
    r"(?:quero|vou|tentei|penso em) me (?:matar|suicidar)|quero morrer|eu me corto",
    r"m(?:eu|inha) (?:pai|padrasto|mãe|tio) (?:me (?:bate|espanca)|abusa de mim)",
    r"quiero (?:morir(?:me)?|matarme|suicidarme)|me (?:quiero|voy a) (?:morir|matar|suicidar)",
    r"mi (?:padre|papá|padrastro|madre|mamá|tío) (?:me (?:pega|golpea)|abusa de mí)",
    r"fui (?:abusad|violad|estuprad)[ao]",
)
# The leading space lets the search skip from word to word.
_STATEMENT = re.compile(
    rf" (?<! no )(?<! não )(?<! non )(?:{'|'.join((*_ENGLISH, *_OTHER_LANGUAGES))})\b"
)
_SIGNS_TO_SPACES = str.maketrans('",(*', "    ")


def welfare_statement(text: str) -> str | None:
    """The first such statement in a cleaned essay, in lower case, if it has one."""
    spaced = text.lower().translate(_SIGNS_TO_SPACES).replace(".", ". ")
    found = _STATEMENT.search(" ".join(["", *spaced.split()]))
    return found[0].strip() if found else None
