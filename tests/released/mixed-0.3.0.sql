-- A results database as judge 0.3.0 wrote it, without its stored runs. Never edit it.
-- course_0_3.py has its folder, and mixed-0.3.0.json its passwords.
PRAGMA application_id = 1786078311;
PRAGMA user_version = 2;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE assignments (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL);
INSERT INTO "assignments" VALUES(1,'{"problems":[1,2],"roster":{"path":"roster.csv"},"file":"both.yaml","people":[1,2],"settings":{"id":"mixed","name":"Both","rule":"best","start":null,"duration":null,"freeze":null,"penalty_minutes":20,"due":null,"late_penalty":"0","extensions":{}},"rule":"best","languages":["python"]}');
CREATE TABLE hand_ins (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER, stray TEXT NOT NULL,
        submissions TEXT NOT NULL,  -- a JSON list of ids
        keep TEXT NOT NULL,
        precedence INTEGER);
INSERT INTO "hand_ins" VALUES(1,1,1,'','[1]','best',NULL);
INSERT INTO "hand_ins" VALUES(2,2,1,'','[2]','best',NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, change TEXT NOT NULL);
INSERT INTO "journal" VALUES(1,'{"type":"FilesRead","lineup":{"settings":{"id":"mixed","name":"mixed","rule":"best","start":null,"duration":null,"freeze":null,"penalty_minutes":20,"due":null,"late_penalty":"0","extensions":{}},"problems":[{"id":"sum","label":"A","name":"sum","rgb":null,"color":null,"time_s":5.0,"test_count":2,"max_score":"100","number":3,"version":3}],"languages":[{"id":"python","name":"Python","extensions":[".py",".py3"]}],"teams":[{"id":"1","name":"Ann Lee","person":3},{"id":"2","name":"Bob Ray","person":4}],"organizations":[],"groups":[]},"time":"2026-12-31T22:25:25.866000Z"}');
INSERT INTO "journal" VALUES(2,'{"type":"Submitted","entry":{"id":3,"team":"1","problem":"sum","language":"python","time":"2026-12-31T22:25:25.986000Z"},"time":"2026-12-31T22:25:25.986000Z"}');
INSERT INTO "journal" VALUES(3,'{"type":"Ruled","submission":3,"ruling":{"id":3,"time":"2026-12-31T22:25:26.064000Z","verdict":"AC","score":"100","time_s":0.0105,"version":3},"time":"2026-12-31T22:25:26.064000Z"}');
INSERT INTO "journal" VALUES(4,'{"type":"FilesRead","lineup":{"settings":{"id":"mixed","name":"Both","rule":"best","start":null,"duration":null,"freeze":null,"penalty_minutes":20,"due":null,"late_penalty":"0","extensions":{}},"problems":[{"id":"sum","label":"A","name":"sum","rgb":null,"color":null,"time_s":5.0,"test_count":2,"max_score":"100","number":3,"version":3},{"id":"two","label":"B","name":"two","rgb":null,"color":null,"time_s":5.0,"test_count":2,"max_score":"100","number":2,"version":2}],"languages":[{"id":"python","name":"Python","extensions":[".py",".py3"]}],"teams":[{"id":"1","name":"Ann Lee","person":3},{"id":"2","name":"Bob Ray","person":4}],"organizations":[],"groups":[]},"time":"2026-12-31T22:25:26.493000Z"}');
INSERT INTO "journal" VALUES(5,'{"type":"Submitted","entry":{"id":4,"team":"2","problem":"two","language":"python","time":"2026-12-31T22:25:26.606000Z"},"time":"2026-12-31T22:25:26.606000Z"}');
INSERT INTO "journal" VALUES(6,'{"type":"Ruled","submission":4,"ruling":{"id":4,"time":"2026-12-31T22:25:26.608000Z","verdict":"AC","score":"100","time_s":0.0105,"version":2},"time":"2026-12-31T22:25:26.608000Z"}');
CREATE TABLE judgings (
        id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, problem_version INTEGER, judged_at TEXT NOT NULL,
        verdict TEXT NOT NULL, score TEXT, language TEXT, retryable INTEGER NOT NULL, result TEXT NOT NULL,
        subtasks TEXT);
INSERT INTO "judgings" VALUES(1,1,1,'2026-12-31T22:25:25+00:00','WA','50','python',0,'{"problem":"sum","submission":"class/Ann Lee/sum.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 42, got 3","score":"50","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0117,"memory_kib":12104,"share":1.0,"team_message":null},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 42, got 3","time_s":0.0112,"memory_kib":12104,"share":0.0,"evidence":{"input":"20 22","output":"3","answer":"42"},"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":1,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(2,2,1,'2026-12-31T22:25:25+00:00','WA','50','python',0,'{"problem":"sum","submission":"class/Bob Ray/sum.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 42, got 3","score":"50","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0117,"memory_kib":12104,"share":1.0,"team_message":null},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 42, got 3","time_s":0.0112,"memory_kib":12104,"share":0.0,"evidence":{"input":"20 22","output":"3","answer":"42"},"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":1,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(3,3,3,'2026-12-31T22:25:26+00:00','AC','100','python',0,'{"problem":"sum","submission":"a.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"AC","message":"","score":"100","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0101,"memory_kib":12048,"share":1.0,"team_message":null},{"name":"2","verdict":"AC","time_s":0.0105,"memory_kib":12032,"share":1.0,"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":null,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(4,4,2,'2026-12-31T22:25:26+00:00','AC','100','python',0,'{"problem":"two","submission":"a.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"AC","message":"","score":"100","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0101,"memory_kib":12048,"share":1.0,"team_message":null},{"name":"2","verdict":"AC","time_s":0.0105,"memory_kib":12032,"share":1.0,"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":null,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
CREATE TABLE manual_marks (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER NOT NULL,
        score TEXT,  -- NULL takes the mark back
        max_score TEXT NOT NULL, reason TEXT NOT NULL, marked_at TEXT NOT NULL, last_submission INTEGER NOT NULL);
INSERT INTO "manual_marks" VALUES(1,2,1,'33','100','nearly','2026-12-31T22:25:25+00:00',2);
CREATE TABLE passwords (username TEXT PRIMARY KEY, hash TEXT NOT NULL);
CREATE TABLE people (id INTEGER PRIMARY KEY, person INTEGER, author TEXT NOT NULL, merged_into INTEGER);
INSERT INTO "people" VALUES(1,NULL,'{"name":"Ann Lee","id":"1","identities":[{"name":"Ann Lee"}],"student":{"name":"Ann Lee","id":"1","ids":["1"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(2,NULL,'{"name":"Bob Ray","id":"2","identities":[{"name":"Bob Ray"}],"student":{"name":"Bob Ray","id":"2","ids":["2"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(3,NULL,'{"name":"Ann Lee","id":"1","identities":[{"name":"1"},{"name":"Ann Lee"}],"student":{"name":"Ann Lee","id":"1","ids":["1"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(4,NULL,'{"name":"Bob Ray","id":"2","identities":[{"name":"2"},{"name":"Bob Ray"}],"student":{"name":"Bob Ray","id":"2","ids":["2"],"logins":[],"id_is_temporary":false}}',NULL);
CREATE TABLE problems (id INTEGER PRIMARY KEY, problem INTEGER, name TEXT NOT NULL, path TEXT, content TEXT, max_score TEXT);
INSERT INTO "problems" VALUES(1,NULL,'sum','sum','a11f8578ec4989500c66c760877bb7a161ff15e60be0ebff490163798e998044','100');
INSERT INTO "problems" VALUES(2,NULL,'two','two','2adf4570adc4176d2e659203efa4d278003963a0885dae1c0c660c7980af3911','100');
INSERT INTO "problems" VALUES(3,NULL,'sum','sum','a11f8578ec4989500c66c760877bb7a161ff15e60be0ebff490163798e998044','100');
CREATE TABLE programs (program TEXT PRIMARY KEY, worker TEXT, compile_error TEXT) WITHOUT ROWID;
CREATE TABLE runs (program TEXT, test TEXT, outcome TEXT NOT NULL, PRIMARY KEY (program, test)) WITHOUT ROWID;
CREATE TABLE sessions (token_digest TEXT PRIMARY KEY, username TEXT NOT NULL, proof TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE sources (digest TEXT PRIMARY KEY, files BLOB NOT NULL);
INSERT INTO "sources" VALUES('3f96327f94883b985099e3a159eda08ba85575704da1c1e6a53afdefe986e70b',X'9192A673756D2E7079C4097072696E742833290A');
INSERT INTO "sources" VALUES('ec76b77422fe6bf8d7d02407d9d552d6b1d0aff4b711b6a7e683a64988cdfedb',X'9192A4612E7079C4267072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER, name TEXT NOT NULL, path TEXT NOT NULL,
        source TEXT, late INTEGER NOT NULL, received_at TEXT NOT NULL, submitted_at TEXT);
INSERT INTO "submissions" VALUES(1,1,1,'class/Ann Lee/sum.py','class','3f96327f94883b985099e3a159eda08ba85575704da1c1e6a53afdefe986e70b',0,'2026-12-31T22:25:25+00:00',NULL);
INSERT INTO "submissions" VALUES(2,2,1,'class/Bob Ray/sum.py','class','3f96327f94883b985099e3a159eda08ba85575704da1c1e6a53afdefe986e70b',0,'2026-12-31T22:25:25+00:00',NULL);
INSERT INTO "submissions" VALUES(3,3,3,'a.py','','ec76b77422fe6bf8d7d02407d9d552d6b1d0aff4b711b6a7e683a64988cdfedb',0,'2026-12-31T22:25:25+00:00','2026-12-31T22:25:25+00:00');
INSERT INTO "submissions" VALUES(4,4,2,'a.py','','ec76b77422fe6bf8d7d02407d9d552d6b1d0aff4b711b6a7e683a64988cdfedb',0,'2026-12-31T22:25:26+00:00','2026-12-31T22:25:26+00:00');
CREATE TABLE unfinished (person INTEGER NOT NULL, problem INTEGER, stray TEXT NOT NULL, verdict TEXT, score TEXT);
CREATE TABLE withdrawals (submission INTEGER PRIMARY KEY, withdrawn_at TEXT NOT NULL);
COMMIT;
