import random
import shlex

import pytest

from judge.downloads.roster import load_roster
from judge.errors import UsageError

MOODLE = "_assignsubmission_file/a.py"


def enrol(inbox, roster, files, **options):
    rows = inbox.collect(inbox.put(files), roster=inbox.write("roster.csv", roster), **options)
    return [(row.author.name, row.author.id, bool(row.files)) for row in rows]


def workbook(inbox, cells):
    """An xlsx file, from values by their place, such as A1."""
    rows = "".join(
        f'<row r="{place.lstrip("ABDFX")}"><c r="{place}" '
        + (f't="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>")
        + "</c></row>"
        for place, value in cells.items()
    )
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="r1" Type="{kind}/%s" Target="%s"/></Relationships>'
    return inbox.zipped(
        {
            "_rels/.rels": link % ("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets><sheet name="A" r:id="r1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": link % ("worksheet", "worksheets/sheet1.xml"),
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )


@pytest.mark.parametrize(
    "roster",
    [
        "name,id\nJosé Lee,007\nBo Wu,008\n",
        "\ufeffClass list\r\n\r\nID;Name\r\n007;José Lee\r\n;\r\n008;Bo Wu",
        "sep=;\nName;ID\nJosé Lee;007\nBo Wu;008\n".encode("cp1252"),
        "First name\tLast name\tID number\nJosé\tLee\t007\nBo\tWu\t008\n".encode("utf-16"),
        "Identifier,Full name\nParticipant 007,José Lee\nParticipant 008,Bo Wu\n",
        "ID,Vollständiger Name,ID-Nummer,Bewertung\nTeilnehmer/in007,José Lee,51,\nTeilnehmer/in008,Bo Wu,52,\n",
        "Name;Vorname;Matrikelnummer\nLee;José;007\nWu;Bo;008\n",
        "Group,10A\nname,id\nJosé Lee,007\nBo Wu,008\nTotal,007\n",
        "id,name\r007,José Lee\r008,Bo Wu\rTotal: 2 students,\r,Average\r",
    ],
)
def test_forms_of_roster(inbox, roster):
    assert enrol(inbox, roster, ["lee_jose.py"]) == [("Bo Wu", "008", False), ("José Lee", "007", True)]


@pytest.mark.parametrize("file", ["x_12_345_a.py", "leeann_99_345_a.py", "al7.py", "Ann Lee.py", "0012.py"])
def test_ways_to_match(inbox, file):
    roster = 'Student,ID,SIS Login ID\n  Points Possible,,\n"Lee, Ann",12,al7@example.edu\n'
    assert enrol(inbox, roster, [file]) == [("Lee, Ann", "12", True)]


def test_namesakes_are_never_guessed(inbox):
    rows = enrol(inbox, "name,id\nAnn,1\nAnn,2\n", ["Ann_9_assignsubmission_file_a.py", "cy.py"])
    assert rows == [("Ann (1)", "1", False), ("Ann (2)", "2", False), ("Ann (9)", "9", True), ("cy", None, True)]
    assert "namesake" in inbox.warnings[0]
    assert "not on the roster" in inbox.warnings[1]


def test_a_participant_number_is_not_someone_elses_id(inbox):
    rows = enrol(inbox, "name,id\nAnn,1\nBo,2\n", ["Ann_2_assignsubmission_file_a.py"])
    assert rows == [("Ann", "1", True), ("Bo", "2", False)]


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("Ann,1\n", ":1: no column"),
        ("name,id\nAnn,1\nBo,1\n", ":3: the id 1 is also on line 2"),
        ("name,id\nLee, Ann,1\n", ":2: more cells"),
        ('name,id\n"Ann,1\nBo,2\n', ":2: a quote"),
        ("name,id\nAnn,1.2E+11\n", ":2: a spreadsheet rounded"),
        ("name,id\n", "lists no students"),
        (b"PK\3\4\0", "not a CSV"),
    ],
)
def test_mistakes(inbox, roster, message):
    with pytest.raises(UsageError, match=message):
        enrol(inbox, roster, ["ann.py"])


def test_a_spreadsheet(inbox):
    cells = {"A1": "Class list", "A3": "Name", "B3": "ID", "A4": "Łucja", "B4": 123456789012, "A5": "Bo", "B5": "007"}
    assert enrol(inbox, workbook(inbox, cells), ["lucja.py"]) == [("Bo", "007", False), ("Łucja", "123456789012", True)]
    with pytest.raises(UsageError, match="save it as 'CSV UTF-8'"):
        enrol(inbox, workbook(inbox, cells | {"XFD1100": 1}), ["lucja.py"])  # a rectangle of just over 512 MiB


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Jiří Černý"), ("gbk", "张伟"), ("cp1251", "Иван")])
def test_other_encodings_must_be_named(inbox, encoding, name):
    roster = f"name;id\r\n{name};1\r\n".encode(encoding)
    enrol(inbox, roster, [f"{name}.py"])
    assert "read as Windows-1252" in inbox.warnings[0] and "--encoding" in inbox.warnings[0]
    inbox.warnings.clear()
    assert enrol(inbox, roster, [f"{name}.py"], encoding=encoding) == [(name, "1", True)]
    assert not inbox.warnings


@pytest.mark.parametrize(
    ("roster", "options", "message"),
    [
        ("name\nŤ".encode("cp1250"), {}, "cannot be read as cp1252; name its encoding"),
        ("name\nAnn", {"encoding": "hex"}, "no such encoding"),
        ("name\nAnn", {"columns": "name"}, "KIND=HEADING"),
        ("name\nAnn", {"columns": "nam=name"}, "did you mean 'name'"),
        ("Nom;Numéro\nAnn;1", {"columns": "name=Nom,id=Numer"}, "did you mean 'Numéro'"),
        ("Nom;Numéro\nAnn;1", {}, "--roster-columns"),
    ],
)
def test_mistakes_in_flags(inbox, roster, options, message):
    with pytest.raises(UsageError, match=message):
        enrol(inbox, roster, ["ann.py"], **options)


@pytest.mark.parametrize("file", [f"Ann Lee_5{MOODLE}", "leeann_5_6_a.py", "3001.py"])
def test_half_understood_headings_stop_until_the_columns_are_named(inbox, file):
    roster = "Name;Etunimi;Nro, koko\nLee;Ann;3001\nLee;Bob;3002\n"
    with pytest.raises(UsageError, match=r"under '(Etunimi|Nro, koko)'.*--roster-columns name=Name"):
        enrol(inbox, roster, [file])
    rows = enrol(inbox, roster, [file], columns="last=name, first=Etunimi,id=Nro, koko")
    assert rows == [("Ann Lee", "3001", True), ("Bob Lee", "3002", False)]


def test_unused_columns_are_named_and_a_stranger_does_not_stop_the_rest(inbox):
    assert enrol(inbox, "Name,ID,Room\nAnn,1,East\n", ["cy.py"]) == [("Ann", "1", False), ("cy", None, True)]
    assert inbox.warnings[0].endswith("read as with --roster-columns name=Name,id=ID; not used: Room")


def test_a_name_beside_a_first_name_is_the_last_name_unless_it_is_whole(inbox):
    path = inbox.write("roster.csv", "Name;Vorname\nPetersen;Peter\nMartin;Martin\nLee, Ann;Ann\n王伟;伟\n")
    names = [student.name for student in load_roster(path).students.values()]
    assert names == ["Peter Petersen", "Martin Martin", "Lee, Ann", "王伟"]


def test_a_worksheet_in_any_language(inbox):
    path = inbox.write("roster.csv", "Tunniste,Nimi\nOsallistuja 12,Ann Lee\n")
    (student,) = load_roster(path, columns="participant=Tunniste,name=Nimi").students.values()
    assert (student.name, student.id, student.id_is_temporary) == ("Ann Lee", "12", True)


def owners(inbox, roster, files, **options):
    """For each student on the roster, whose file they were given."""
    rows = inbox.collect(inbox.put(files), roster=inbox.write("roster.csv", roster), **options)
    return {row.author.id: row.name.split("/")[1] for row in rows if row.files and row.author.student}


@pytest.mark.parametrize(
    ("roster", "file", "expected"),
    [
        ("name,id\nBob Ray,1011\nAnn Lee,1012", "leeann_1011_501_a.py", ["1012"]),
        ("name,id\nBob Ray,1011\nAnn Lee,1012", "1011_Ann Lee.py", ["1012"]),
        ("name,id\nBob Ray,1011\nAnn Lee,1012", "1011-7 - Ann Lee - Oct 1, 2026 915 AM - a.py", ["1012"]),
        ("name,id\nBob Lee,1011", "leeann_1011_501_a.py", []),
        ("Identifier,Name\nParticipant 1011,Bob Ray", f"Ann Lee_1011{MOODLE}", []),
    ],
)
def test_an_id_that_contradicts_the_name(inbox, roster, file, expected):
    assert list(owners(inbox, roster, [file])) == expected
    _, columns = shlex.split(inbox.warnings[0].rpartition(" use ")[2])
    assert list(owners(inbox, roster, [file], columns=columns)) == ["1011"]


def test_an_id_is_trusted_where_the_classmates_ids_fit_their_names(inbox):
    files = ["raybob_11_501_a.py", "smithannie_12_502_a.py"]
    assert owners(inbox, "name,id\nBob Ray,11\nAnn Lee,12\n", files) == {"11": files[0], "12": files[1]}
    assert "Ann Lee, who gets the work" in inbox.warnings[0]


def test_a_namesake_with_another_id_is_pointed_out_where_the_classmates_ids_fit(inbox):
    roster, files = "name,id\nBob Ray,11\nAnn Lee,12\n", ["raybob_11_501_a.py", "leeann_99_502_a.py"]
    assert owners(inbox, roster, files) == {"11": files[0], "12": files[1]}
    _, columns = shlex.split(inbox.warnings[0].rpartition(" use ")[2])
    assert owners(inbox, roster, files, columns=columns) == {"11": files[0]}


@pytest.mark.parametrize("seed", range(20))
def test_nobody_gets_anothers_work_when_ids_collide(inbox, seed):
    rng = random.Random(seed)
    people = [f"{last}{first}" for last in ("Lee", "Ray", "Orr") for first in ("Ann", "Bob")]
    listed, ids = rng.sample(people, 4), rng.sample(range(1, 7), 6)
    roster = "name,id\n" + "".join(f"{name[3:]} {name[:3]},{n}\n" for n, name in enumerate(listed, 1))
    files = [f"{name.lower()}_{n}_50{n}_a.py" for name, n in zip(people, ids, strict=True)]
    found = {number: file.partition("_")[0] for number, file in owners(inbox, roster, files).items()}
    assert found == {str(n): name.lower() for n, name in enumerate(listed, 1)}


@pytest.mark.parametrize(
    ("authors", "expected"),
    [
        (["Team Red-Ann Lee_5", "Anne-Marie Lee_6"], {"1": "Team Red-Ann Lee_5"}),
        (["Owls-Ann Lee_5", "Owls-Marie Lee_6"], {"1": "Owls-Ann Lee_5", "2": "Owls-Marie Lee_6"}),
        (["Owls_3", "Default group"], {"1": "Owls_3", "2": "Owls_3", "3": "Default group"}),
    ],
)
def test_moodles_groups(inbox, authors, expected):
    roster = "name,id,group\nAnn Lee,1,Owls\nMarie Lee,2,Owls\nBo Wu,3,Default group\n"
    found = owners(inbox, roster, [f"{author}{MOODLE}" for author in authors])
    assert {number: name.partition("_assign")[0] for number, name in found.items()} == expected


def test_chinese_names_that_sound_alike_are_two_students(inbox):
    assert enrol(inbox, "name,id\n王伟,1\n", ["王威.py"]) == [("王伟", "1", False), ("王威", None, True)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_is_written_back_with_only_its_changes(inbox, encoding):
    content = 'Marks\r\n"Name";Grade;Note\r\n"Lée; ""A""\r\nB";%s; "x"\r\n\r\nBo%s'
    roster = load_roster(inbox.write("roster.csv", (content % ("", "")).encode(encoding)))
    ann, bo = roster.students
    written = roster.table.with_cells({ann: {1: "7,5"}, bo: {2: 'a;"b"'}})
    assert written == (content % ("7,5", ';;"a;""b"""')).encode(encoding)
