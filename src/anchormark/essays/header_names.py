"""What people call their columns, in the form that `files.rows.plain` gives."""

from collections.abc import Mapping
from functools import lru_cache

from anchormark.essays.collection import Essay
from anchormark.files.rows import plain


def plain_names(listed: str) -> frozenset[str]:
    return frozenset(plain(name) for name in listed.split(","))


TEXT = plain_names(
    "text,texts,essay,essays,essay text,essaytext,full text,fulltext,response,response text,"
    "student response,answer,answer text,submission,online text,body,content,writing,composition,"
    "script,document,aufsatz,antwort,texteingabe online,texte,texte en ligne,rédaction,réponse,"
    "dissertation,texto,texto en línea,ensayo,redacción,respuesta,redação,resposta,testo,tekst,"
    "opstel,текст,сочинение,作文"
)
FILE = plain_names("file,filename,file name,document name,datei,dateiname,fichier,archivo,arquivo")
EMAIL = plain_names("email,e-mail,email address,e-mail address,e-mail-adresse,courriel,correo")
PERSON = plain_names(
    "name,full name,your name,your full name,what is your name,student,student name,student's name,"
    "pupil,pupil name,child,child's name,learner,learner name,candidate,candidate name,author,"
    "vollständiger name,schüler,nom,nom complet,élève,nombre,nombre completo,alumno,estudiante,"
    "nome,nome completo,aluno,naam,leerling,имя,姓名"
)
FIRST_NAME = plain_names("first name,firstname,given name,forename,vorname,prénom")
LAST_NAME = plain_names("last name,lastname,surname,family name,nachname,nom de famille,apellidos")
IDS_BY_PREFERENCE = (
    plain_names("id"),
    plain_names(
        "essay id,essayid,text id,response id,submission id,script id,essay number,essay no,"
        "identifier,identifiant,identificador,kennung,编号"
    ),
    plain_names(
        "student id,studentid,student number,student no,pupil id,candidate id,candidate number,"
        "candidate no,user id,id number,matrikelnummer,matrícula,学号"
    ),
    FILE,
    plain_names("username,user name,login"),
    EMAIL,
    PERSON,
)
MARK = plain_names(
    "mark,marks,score,scores,grade,grades,points,final mark,final score,final grade,total mark,"
    "total score,overall mark,overall score,overall grade,holistic score,holistic essay score,"
    "essay score,essay mark,essay grade,domain1_score,bewertung,punkte,nota,calificación,"
    "puntuación,pontuação,voto,cijfer,ocena,оценка,балл,分数,成绩"
)
ALSO_MARK = plain_names("overall,total,holistic,rating,band,cefr,result")
MARK_WORDS = MARK | ALSO_MARK | plain_names("note,level,label,rater,marker")
NOT_MARK_WORDS = plain_names(
    "id,max,maximum,possible,changed,modified,date,time,timestamp,age,year,class,group,section,"
    "set,prompt,task,question,words,count,length,attempt,fold,split,gender,sex,number,no,index,"
    "unnamed,estimate,low,high,review,comment,comments,feedback,name,correct,incorrect"
)
NOT_TEXT_WORDS = plain_names(
    "flags,feedback,comment,comments,notes,remarks,rubric,instructions,kommentar,commentaire,comentarios"
)
MARKER = plain_names(
    "marker,marker name,marker id,marked by,teacher,grader,graded by,rater,rater id,assessor,"
    "examiner,tutor,instructor,lehrkraft,korrektor,correcteur,enseignant,profesor,corrector,docent"
)
PROMPT = plain_names("prompt,prompt id,prompt name,essay set,question,task,topic,assignment")
SUMMARY = plain_names(
    "total,totals,sum,average,class average,mean,median,maximum,minimum,out of,points possible,"
    "summe,durchschnitt,moyenne,promedio,média"
)
TIMESTAMP = plain_names("timestamp,zeitstempel,horodateur,marca temporal,carimbo de data/hora")
BACKGROUND = plain_names("gender,sex,race,ethnicity,race ethnicity,ell,ell status")
ABOUT_THE_STUDENT = plain_names("name,class,email,teacher,period,group,form")
KNOWN = frozenset[str]().union(
    TEXT, MARK, PROMPT, FIRST_NAME, LAST_NAME, TIMESTAMP, {"note"}, *IDS_BY_PREFERENCE
)
_plain_header = lru_cache(maxsize=1024)(plain)


def is_email(header: str) -> bool:
    return _plain_header(header) in EMAIL


def person_in(cells: Mapping[str, str]) -> str:
    """The student's name in a row, if it has one."""
    whole, first, last = (
        next((cell.strip() for header, cell in cells.items() if _plain_header(header) in kind), "")
        for kind in (PERSON, FIRST_NAME, LAST_NAME)
    )
    return f"{first} {last}" if first and last else whole


def name_of(essay: Essay) -> str:
    """Its student's name, or else its id, which may be the name."""
    return person_in(essay.cells) or essay.id


def label(essay: Essay) -> str:
    """An essay as the teacher would look for it."""
    person = person_in(essay.cells)
    return f"{person} ({essay.id})" if person and person != essay.id else essay.id
