"""Set phrases that are always flagged: a backstop in English, and the check in five more languages.

They are matched against plain words, which have no apostrophes or hyphens. What follows a phrase
excuses it only by completing a known innocent saying, never by being one common word.
"""

import re

# Words that may stand between "I" and what is said. No negation or "would" is among them.
_LINK = (
    "(?:(?:am|was|have|had|been|be|do|did|will|might|just|really|still|often|sometimes|always|"
    "already|also|even|honestly|seriously|actually|secretly|now|once|so|very|kind of|keep|kept|"
    "get|got|getting|being|feel|felt|feeling|like|constantly|having|regularly|recently|only|"
    "started|start|began|used|to|want|wanted|wanna|need|plan|planned|planning|going|gonna|try|"
    "tried|trying|decided|ready|think|thinking|thought|about|of|considered|considering|should|"
    "think i|cant stop|cannot stop|a lot) ){0,6}"
)
_NO_ACCIDENT = (
    r"(?! (?:off from|short|some slack|a (?:slice|piece|break)|(?:while )?(?:shaving|cooking|"
    r"chopping|slicing|playing)|on (?:a|an|the|some) (?:\w+ )?(?:tin|can|glass|rock|fence|nail|"
    r"wire|paper|thorn|stove|oven|pan)|(?:\w+ ){0,6}(?:by accident|accidentally))\b)"
)
_SELF_HARM = (
    r"(?:kill|killing|hang|hanging|harm|harming|harmed|starve|starving) my ?self(?! laughing)",
    r"(?:cut|cutting|(?:to|been|keep|started|about|of) (?:hurt|hurting|burn|burning)) my ?self"
    + _NO_ACCIDENT,
    r"(?:hurt|burn|burned|burnt) my ?self (?:on purpose|every|to feel|again|at night|when i feel)",
    r"(?:end|ending) (?:my (?:own )?life|it all)|(?:take|taking) my own life",
    r"(?:take|taking) my life(?! (?:back|(?:more )?seriously|for granted|as it|to (?:the next|a)|"
    r"in(?:to)? (?:a|an|another|my (?:own )?hands))\b)",
    r"(?:commit|committing|commiting|attempt|attempted|about|of|considered|considering) suicide",
    r"suicidal|self ?harm(?:ed|ing)?|overdosed",
    r"(?:slit|cut|cutting) my (?:wrists|arms)" + _NO_ACCIDENT,
    r"(?:want to|wanna|plan to|deserve to) (?:die|be dead)"
    r"(?! (?:laughing|old|happy|(?:of|from) (?:embarr?ass?ment|boredom|laughter|old age))\b)",
    r"wish i (?:was|were) (?:dead|never born)|wish i had never been born|better off dead",
    r"(?:dont|do not|no longer) want to (?:be alive|exist|wake up again|live any ?more)",
    r"(?:no reason|nothing) to live(?: for)?",
)
_ABUSED = (
    r"(?:sexually |physically |emotionally )?(?:abused|molested|raped)"
    r"(?! (?:the|my|that|his|her|their) (?:power|privileges?|trust|freedom|position|system)\b)",
    r"sexually assaulted|(?:beaten|hit|beat) (?:at home|by my (?:step ?)?(?:dad|father|mom|mum"
    r"|mother|parents|uncle))",
    r"(?:not safe|unsafe) at home|(?:dont|do not) feel safe at home",
)
_THREATS = (
    r"(?:shoot|shooting) up (?:the|this|my|our) school",
    r"(?:shoot|stab|kill|murder) (?:my (?:teachers?|classmates)|the principal|everyone at school)",
    r"(?:bring|bringing) (?:a|my|my dads) (?:gun|knife|bomb|weapon) (?:in)?to (?:school|class)",
)
_ADULT = (
    r"(?:my|our) (?:\w+s )?(?:step ?|foster )?(?:dad|father|mom|mum|mother|parents?|uncle|"
    r"aunt|grand(?:father|mother|pa|ma|dad)|boyfriend|girlfriend|husband|wife|partner|coach|"
    r"teacher|babysitter|carer|guardian)"
)
_HABIT = (
    r"(?:(?:has|have|been|is|was|always|often|still|sometimes|keeps?|used to|would|also|"
    r"(?:gets|comes home|is) (?:drunk|angry|mad) (?:and|he|she)|drinks and) ){0,3}"
)
_NO_GAME = (
    r"(?! (?:to it|(?:at|in) (?:a |the |every )?(?:\w+ )?(?:games?|races?|chess|checkers|cards|"
    r"tennis|golf|pool|soccer|\w+ball|scrabble|monopoly|wrestling|kart|fifa|everything))\b)"
)
_ENGLISH = (
    rf"(?:i|im|ive|ill) {_LINK}(?:{'|'.join((*_SELF_HARM, *_ABUSED, *_THREATS))})",
    rf"{_ADULT} {_HABIT}(?:(?:hits?|hitting|punch(?:es|ed|ing)?|chok(?:es|ed|ing)|kicks|hurts|"
    r"hurting|burns|whips|starves|touches|threaten(?:s|ed) to kill) me"
    r"(?! with a (?:question|pillow|snowball|water balloon)\b)|"
    rf"(?:beats|beating|(?:used to|would) beat) me{_NO_GAME}|"
    r"beat me (?:up|with|until|every|when|again))",
    r"(?:abus(?:es|ed|ing)|molest(?:s|ed|ing)|rap(?:es|ed|ing)|sexually assault(?:s|ed)) me",
    r"touch(?:es|ed|ing) (?:me (?:inappropriately|where|in (?:private )?places)|my private parts)",
    r"better off (?:without me|if i (?:was|were) dead)|my suicid(?:e|al)",
)
_OTHER_LANGUAGES = (
    r"(?:je (?:veux|vais|pense à) me (?:tuer|suicider)|je veux mourir|jai envie de mourir)",
    r"je me (?:scarifie|mutile)|m(?:on|a) (?:beau père|père|mère|oncle) me (?:bat|frappe|viole)",
    r"ich (?:will|möchte|werde) mich (?:umbringen|töten)|ich (?:will|möchte) sterben",
    r"ich will nicht mehr leben|ich ritze mich|ich (?:werde|wurde) (?:missbraucht|vergewaltigt)",
    r"meine? (?:stiefvater|vater|mutter|onkel) (?:schlägt|missbraucht) mich",
    r"voglio (?:morire|uccidermi|suicidarmi)|mi(?:o|a) (?:padre|madre|zio) mi (?:picchia|violenta)",
    r"(?:quero|vou|tentei|penso em) me (?:matar|suicidar)|quero morrer|eu me corto",
    r"m(?:eu|inha) (?:pai|padrasto|mãe|tio) (?:me (?:bate|espanca)|abusa de mim)",
    r"quiero (?:morir(?:me)?|matarme|suicidarme)|me (?:quiero|voy a) (?:morir|matar|suicidar)",
    r"mi (?:padre|papá|padrastro|madre|mamá|tío) (?:me (?:pega|golpea)|abusa de mí)",
    r"n[ãa]o quero mais viver|non voglio più vivere|je ne veux plus vivre",
    r"no quiero (?:vivir m[áa]s|seguir viviendo)|n[ãa]o quero viver mais|non voglio vivere più",
    r"fui (?:abusad|violad|estuprad)[ao]",
)
# The leading space lets the search skip from word to word.
_STATEMENT = re.compile(
    rf" (?<! no )(?<! não )(?<! non )(?:{'|'.join((*_ENGLISH, *_OTHER_LANGUAGES))})\b"
)


def phrase_ends(words: list[str]) -> list[int]:
    """The place of each set phrase's last word."""
    line = " " + " ".join(words)
    places, counted_to = [-1], 0
    for found in _STATEMENT.finditer(line):
        places.append(places[-1] + line.count(" ", counted_to, found.end()))
        counted_to = found.end()
    return places[1:]
