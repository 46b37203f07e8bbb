-- A results database as judge 0.4.0 wrote it, without its stored runs. Never edit it.
PRAGMA application_id = 1786078311;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE assignments (id INTEGER PRIMARY KEY);
INSERT INTO "assignments" VALUES(1);
CREATE TABLE clarifications (id INTEGER PRIMARY KEY, clarification TEXT NOT NULL);
INSERT INTO "clarifications" VALUES(1,'{"time":"2027-01-01T00:31:23.424000Z","text":"Signed?","from_person":1}');
INSERT INTO "clarifications" VALUES(2,'{"time":"2027-01-01T00:31:23.424000Z","by":"jury","text":"Yes.","to_person":1,"reply_to":1}');
INSERT INTO "clarifications" VALUES(3,'{"time":"2027-01-01T00:31:23.425000Z","by":"jury","text":"Lunch."}');
CREATE TABLE decisions (id INTEGER PRIMARY KEY, decision TEXT NOT NULL);
CREATE TABLE editions (id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, config TEXT NOT NULL);
INSERT INTO "editions" VALUES(1,1,'{"settings":{"id":"club","name":"club","start":"2026-01-01T00:00:00Z","grace":"P0D","late_penalty":"0"},"file":"club/contest.yaml","written_id":"club","problems":[{"id":"sum","label":"A","name":"Sum","number":1,"path":"club/sum","version":"788f2e93bcd4bc20e5aad808ced749721433bd73f631cb1e38eafba390764527","max_score":"100","time_s":5.0,"test_count":2}],"allowed_languages":["python"],"first_served":"2027-01-01T00:31:23.297000Z","languages":[{"id":"python","name":"Python","extensions":[".py",".py3"]}]}');
CREATE TABLE identity (id TEXT NOT NULL);
INSERT INTO "identity" VALUES('c75ac81f0025a535b2d681c57c7bae97');
CREATE TABLE journal (
        id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, time TEXT NOT NULL, kind TEXT NOT NULL,
        row INTEGER NOT NULL);
INSERT INTO "journal" VALUES(1,1,'2027-01-01T00:31:23.298000+00:00','editions',1);
INSERT INTO "journal" VALUES(2,1,'2027-01-01T00:31:23.301000+00:00','submissions',1);
INSERT INTO "journal" VALUES(3,1,'2027-01-01T00:31:23.422000+00:00','judgings',1);
INSERT INTO "journal" VALUES(4,1,'2027-01-01T00:31:23.424000+00:00','clarifications',1);
INSERT INTO "journal" VALUES(5,1,'2027-01-01T00:31:23.424000+00:00','clarifications',2);
INSERT INTO "journal" VALUES(6,1,'2027-01-01T00:31:23.425000+00:00','clarifications',3);
CREATE TABLE judgings (
        id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, time TEXT NOT NULL, version TEXT NOT NULL,
        verdict TEXT NOT NULL, score TEXT, subtasks TEXT, language TEXT, time_s REAL, retryable INTEGER NOT NULL,
        rejudge INTEGER NOT NULL, details TEXT NOT NULL);
INSERT INTO "judgings" VALUES(1,1,'2027-01-01T00:31:23.422000+00:00','788f2e93bcd4bc20e5aad808ced749721433bd73f631cb1e38eafba390764527','AC','100',NULL,'python',0.0204,0,0,'{"tests":[{"name":"sample/1","verdict":"AC","time_s":0.0128,"memory_kib":11964,"share":1.0,"sample":true},{"name":"secret/classified","verdict":"AC","time_s":0.0204,"memory_kib":12172,"share":1.0}],"toolchain":"Python 3.11.7"}');
CREATE TABLE participants (edition INTEGER NOT NULL, person INTEGER NOT NULL, team TEXT NOT NULL);
INSERT INTO "participants" VALUES(1,1,'{"id":"ann","name":"ann","person":1,"listed_in":"(accounts)"}');
INSERT INTO "participants" VALUES(1,2,'{"id":"bob","name":"bob","person":2,"listed_in":"(accounts)"}');
CREATE TABLE passwords (account TEXT NOT NULL, assignment INTEGER NOT NULL, hash TEXT NOT NULL);
CREATE TABLE people (id INTEGER PRIMARY KEY, person INTEGER, author TEXT NOT NULL, merged_into INTEGER);
INSERT INTO "people" VALUES(1,NULL,'{"name":"ann","id":"ann","identities":[{"name":"ann"}],"team":"ann"}',NULL);
INSERT INTO "people" VALUES(2,NULL,'{"name":"bob","id":"bob","identities":[{"name":"bob"}],"team":"bob"}',NULL);
CREATE TABLE programs (program TEXT PRIMARY KEY, worker TEXT, compile_error TEXT) WITHOUT ROWID;
CREATE TABLE runs (program TEXT, test TEXT, outcome TEXT NOT NULL, PRIMARY KEY (program, test)) WITHOUT ROWID;
CREATE TABLE sessions (token_digest TEXT PRIMARY KEY, account TEXT NOT NULL, proof TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE sources (digest TEXT PRIMARY KEY, files BLOB NOT NULL);
INSERT INTO "sources" VALUES('ec76b77422fe6bf8d7d02407d9d552d6b1d0aff4b711b6a7e683a64988cdfedb',X'9192A4612E7079C4267072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, person INTEGER NOT NULL, problem INTEGER NOT NULL,
        name TEXT NOT NULL, path TEXT NOT NULL, source TEXT, language TEXT NOT NULL, entry_point TEXT,
        late INTEGER NOT NULL, received_at TEXT NOT NULL, submitted_at TEXT);
INSERT INTO "submissions" VALUES(1,1,1,1,'a.py','','ec76b77422fe6bf8d7d02407d9d552d6b1d0aff4b711b6a7e683a64988cdfedb','python',NULL,0,'2027-01-01T00:31:23.301000+00:00','2027-01-01T00:31:23.301000+00:00');
CREATE TABLE unfinished (
        assignment INTEGER NOT NULL, person INTEGER NOT NULL, problem INTEGER NOT NULL, stray TEXT NOT NULL,
        verdict TEXT, score TEXT);
CREATE TABLE usernames (account TEXT NOT NULL, username TEXT NOT NULL, person INTEGER NOT NULL);
INSERT INTO "usernames" VALUES('ann','ann',1);
INSERT INTO "usernames" VALUES('bob','bob',2);
INSERT INTO "usernames" VALUES('jury','jury',0);
CREATE INDEX journal_by_assignment ON journal (assignment);
CREATE INDEX participants_by_edition ON participants (edition);
COMMIT;
