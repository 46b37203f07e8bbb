-- A results database as judge 0.3.0 wrote it, without its stored runs. Never edit it.
-- course_0_3.py has its folder, and term-0.3.0.json what that release showed of it.
PRAGMA application_id = 1786078311;
PRAGMA user_version = 2;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE assignments (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL);
INSERT INTO "assignments" VALUES(1,'{"problems":[1],"roster":{"path":"roster.csv"},"file":"hw1.yaml","people":[1,2,3,4],"settings":{"id":"term","name":"Homework 1","rule":"best","start":null,"duration":null,"freeze":null,"penalty_minutes":20,"due":"2026-10-01T12:00:00+02:00","late_penalty":"10","extensions":{}},"rule":"best","languages":["python"]}');
INSERT INTO "assignments" VALUES(2,'{"problems":[1]}');
INSERT INTO "assignments" VALUES(3,'{"problems":[1],"roster":{"path":"roster.csv"},"file":"exam.yaml","people":[1,2,4],"settings":{"id":"term","name":"Exam","rule":"best","start":null,"duration":null,"freeze":null,"penalty_minutes":20,"due":"2026-12-01T12:00:00+01:00","late_penalty":"10","extensions":{}},"rule":"best","languages":["python"]}');
INSERT INTO "assignments" VALUES(4,'{"problems":[2]}');
CREATE TABLE hand_ins (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER, stray TEXT NOT NULL,
        submissions TEXT NOT NULL,  -- a JSON list of ids
        keep TEXT NOT NULL,
        precedence INTEGER);
INSERT INTO "hand_ins" VALUES(1,1,1,'','[1]','best',NULL);
INSERT INTO "hand_ins" VALUES(2,2,1,'','[2]','best',NULL);
INSERT INTO "hand_ins" VALUES(3,3,1,'','[3]','best',NULL);
INSERT INTO "hand_ins" VALUES(4,4,1,'','[]','best',NULL);
INSERT INTO "hand_ins" VALUES(5,3,1,'','[4]','best',NULL);
INSERT INTO "hand_ins" VALUES(6,1,1,'','[5]','best',NULL);
INSERT INTO "hand_ins" VALUES(7,2,1,'','[6]','best',NULL);
INSERT INTO "hand_ins" VALUES(8,1,2,'','[7]','best',NULL);
INSERT INTO "hand_ins" VALUES(9,5,2,'','[8]','best',NULL);
CREATE TABLE journal (id INTEGER PRIMARY KEY, change TEXT NOT NULL);
INSERT INTO "journal" VALUES(1,'{"type":"FilesRead","lineup":{"settings":{"id":"term","name":"Homework 2","rule":"best","start":null,"duration":null,"freeze":null,"penalty_minutes":20,"due":"2099-01-01T00:00:00Z","late_penalty":"10","extensions":{}},"problems":[{"id":"two","label":"A","name":"two","rgb":null,"color":null,"time_s":5.0,"test_count":2,"max_score":"100","number":3,"version":3}],"languages":[{"id":"python","name":"Python","extensions":[".py",".py3"]}],"teams":[{"id":"1","name":"Ann Lee","person":6},{"id":"2","name":"Bob Ray","person":7},{"id":"3","name":"Cy Orr","person":8},{"id":"4","name":"Dee Fox","person":9}],"organizations":[],"groups":[]},"time":"2026-12-31T21:50:02.549000Z"}');
INSERT INTO "journal" VALUES(2,'{"type":"Submitted","entry":{"id":9,"team":"1","problem":"two","language":"python","time":"2026-12-31T21:50:02.553000Z"},"time":"2026-12-31T21:50:02.553000Z"}');
INSERT INTO "journal" VALUES(3,'{"type":"Ruled","submission":9,"ruling":{"id":9,"time":"2026-12-31T21:50:02.555000Z","verdict":"AC","score":"100","time_s":0.0156,"version":3},"time":"2026-12-31T21:50:02.555000Z"}');
INSERT INTO "journal" VALUES(4,'{"type":"FilesRead","lineup":{"settings":{"id":"term","name":"Homework 3","rule":"best","start":null,"duration":null,"freeze":null,"penalty_minutes":20,"due":"2099-01-01T00:00:00Z","late_penalty":"10","extensions":{}},"problems":[{"id":"two","label":"A","name":"two","rgb":null,"color":null,"time_s":5.0,"test_count":2,"max_score":"100","number":3,"version":3}],"languages":[{"id":"python","name":"Python","extensions":[".py",".py3"]}],"teams":[{"id":"1","name":"Ann Lee","person":6},{"id":"2","name":"Bob Ray","person":7},{"id":"3","name":"Cy Orr","person":8},{"id":"4","name":"Dee Fox","person":9}],"organizations":[],"groups":[]},"time":"2026-12-31T21:50:02.602000Z"}');
INSERT INTO "journal" VALUES(5,'{"type":"Submitted","entry":{"id":10,"team":"2","problem":"two","language":"python","time":"2026-12-31T21:50:02.605000Z"},"time":"2026-12-31T21:50:02.606000Z"}');
INSERT INTO "journal" VALUES(6,'{"type":"Ruled","submission":10,"ruling":{"id":10,"time":"2026-12-31T21:50:02.608000Z","verdict":"WA","score":"50","time_s":0.0147,"version":3},"time":"2026-12-31T21:50:02.608000Z"}');
CREATE TABLE judgings (
        id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, problem_version INTEGER, judged_at TEXT NOT NULL,
        verdict TEXT NOT NULL, score TEXT, language TEXT, retryable INTEGER NOT NULL, result TEXT NOT NULL,
        subtasks TEXT);
INSERT INTO "judgings" VALUES(1,1,1,'2026-12-31T21:50:01+00:00','AC','100','python',0,'{"problem":"sum","submission":"week1/HW_Ann Lee_attempt_2026-10-02-09-00-00_sum.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"AC","message":"","score":"100","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0156,"memory_kib":12104,"share":1.0,"team_message":null},{"name":"2","verdict":"AC","time_s":0.0133,"memory_kib":12104,"share":1.0,"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":null,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(2,2,1,'2026-12-31T21:50:01+00:00','WA','50','python',0,'{"problem":"sum","submission":"week1/HW_Bob Ray_attempt_2026-10-01-09-00-00_sum.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 42, got 3","score":"50","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0129,"memory_kib":12024,"share":1.0,"team_message":null},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 42, got 3","time_s":0.0147,"memory_kib":12116,"share":0.0,"evidence":{"input":"20 22","output":"3","answer":"42"},"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":1,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(3,3,1,'2026-12-31T21:50:01+00:00','WA','50','python',0,'{"problem":"sum","submission":"week1/HW_Cy Orr_attempt_2026-10-01-09-00-00_sum.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 42, got 3","score":"50","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0129,"memory_kib":12024,"share":1.0,"team_message":null},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 42, got 3","time_s":0.0147,"memory_kib":12116,"share":0.0,"evidence":{"input":"20 22","output":"3","answer":"42"},"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":1,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(4,4,1,'2026-12-31T21:50:01+00:00','AC','100','python',0,'{"problem":"sum","submission":"Cy Orr.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"AC","message":"","score":"100","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0156,"memory_kib":12104,"share":1.0,"team_message":null},{"name":"2","verdict":"AC","time_s":0.0133,"memory_kib":12104,"share":1.0,"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":null,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(5,6,1,'2026-12-31T21:50:02+00:00','WA','50','python',0,'{"problem":"sum","submission":"hall/Bob Ray.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 3, got 42","score":"50","max_score":"100","tests":[{"name":"1","verdict":"WA","message":"line 1, token 1: expected 3, got 42","time_s":0.0162,"memory_kib":12064,"share":0.0,"evidence":{"input":"1 2","output":"42","answer":"3"},"team_message":null},{"name":"2","verdict":"AC","time_s":0.0148,"memory_kib":11860,"share":1.0,"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":0,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(6,5,1,'2026-12-31T21:50:02+00:00','WA','0','python',0,'{"problem":"sum","submission":"hall/Ann Lee.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 3, got 0","score":"0","max_score":"100","tests":[{"name":"1","verdict":"WA","message":"line 1, token 1: expected 3, got 0","time_s":0.0146,"memory_kib":12020,"share":0.0,"evidence":{"input":"1 2","output":"0","answer":"3"},"team_message":null},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 42, got 0","time_s":0.0149,"memory_kib":12112,"share":0.0,"evidence":{"input":"20 22","output":"0","answer":"42"},"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":0,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(7,7,2,'2026-12-31T21:50:02+00:00','WA','50','python',0,'{"problem":"loose","submission":"extra/Ann Lee.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 42, got 3","score":"50","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0129,"memory_kib":12024,"share":1.0,"team_message":null},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 42, got 3","time_s":0.0147,"memory_kib":12116,"share":0.0,"evidence":{"input":"20 22","output":"3","answer":"42"},"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":1,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(8,8,2,'2026-12-31T21:50:02+00:00','AC','100','python',0,'{"problem":"loose","submission":"extra/guest.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"AC","message":"","score":"100","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0156,"memory_kib":12104,"share":1.0,"team_message":null},{"name":"2","verdict":"AC","time_s":0.0133,"memory_kib":12104,"share":1.0,"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":null,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(9,9,3,'2026-12-31T21:50:02+00:00','AC','100','python',0,'{"problem":"two","submission":"a.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"AC","message":"","score":"100","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0156,"memory_kib":12104,"share":1.0,"team_message":null},{"name":"2","verdict":"AC","time_s":0.0133,"memory_kib":12104,"share":1.0,"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":null,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
INSERT INTO "judgings" VALUES(10,10,3,'2026-12-31T21:50:02+00:00','WA','50','python',0,'{"problem":"two","submission":"a.py","path":null,"author":null,"author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 42, got 3","score":"50","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0129,"memory_kib":12024,"share":1.0,"team_message":null},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 42, got 3","time_s":0.0147,"memory_kib":12116,"share":0.0,"evidence":{"input":"20 22","output":"3","answer":"42"},"team_message":null}],"groups":[],"worker":null,"toolchain":"Python 3.11.7","submission_id":null,"failed_test":1,"submitted_at":null,"adjustment":null,"pending":false}',NULL);
CREATE TABLE manual_marks (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER NOT NULL,
        score TEXT,  -- NULL takes the mark back
        max_score TEXT NOT NULL, reason TEXT NOT NULL, marked_at TEXT NOT NULL, last_submission INTEGER NOT NULL);
INSERT INTO "manual_marks" VALUES(1,2,1,'80','100','right method','2026-12-31T21:50:01+00:00',4);
CREATE TABLE passwords (username TEXT PRIMARY KEY, hash TEXT NOT NULL);
CREATE TABLE people (id INTEGER PRIMARY KEY, person INTEGER, author TEXT NOT NULL, merged_into INTEGER);
INSERT INTO "people" VALUES(1,NULL,'{"name":"Ann Lee","id":"1","identities":[{"name":"Ann Lee"}],"student":{"name":"Ann Lee","id":"1","ids":["1"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(2,NULL,'{"name":"Bob Ray","id":"2","identities":[{"name":"Bob Ray"}],"student":{"name":"Bob Ray","id":"2","ids":["2"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(3,NULL,'{"name":"Cy Orr","id":"3","identities":[{"name":"Cy Orr"}],"student":{"name":"Cy Orr","id":"3","ids":["3"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(4,NULL,'{"name":"Dee Fox","id":"4","student":{"name":"Dee Fox","id":"4","ids":["4"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(5,NULL,'{"name":"guest","identities":[{"name":"guest"}]}',NULL);
INSERT INTO "people" VALUES(6,NULL,'{"name":"Ann Lee","id":"1","identities":[{"name":"1"},{"name":"Ann Lee"}],"student":{"name":"Ann Lee","id":"1","ids":["1"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(7,NULL,'{"name":"Bob Ray","id":"2","identities":[{"name":"2"},{"name":"Bob Ray"}],"student":{"name":"Bob Ray","id":"2","ids":["2"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(8,NULL,'{"name":"Cy Orr","id":"3","identities":[{"name":"3"},{"name":"Cy Orr"}],"student":{"name":"Cy Orr","id":"3","ids":["3"],"logins":[],"id_is_temporary":false}}',NULL);
INSERT INTO "people" VALUES(9,NULL,'{"name":"Dee Fox","id":"4","identities":[{"name":"4"},{"name":"Dee Fox"}],"student":{"name":"Dee Fox","id":"4","ids":["4"],"logins":[],"id_is_temporary":false}}',NULL);
CREATE TABLE problems (id INTEGER PRIMARY KEY, problem INTEGER, name TEXT NOT NULL, path TEXT, content TEXT, max_score TEXT);
INSERT INTO "problems" VALUES(1,NULL,'sum','sum','a11f8578ec4989500c66c760877bb7a161ff15e60be0ebff490163798e998044','100');
INSERT INTO "problems" VALUES(2,NULL,'loose','loose','3907bcd2045363fcc4d31df207ea78452b2099aaa853ea0dc70b276ed50e8a5c','100');
INSERT INTO "problems" VALUES(3,NULL,'two','two','2adf4570adc4176d2e659203efa4d278003963a0885dae1c0c660c7980af3911','100');
CREATE TABLE programs (program TEXT PRIMARY KEY, worker TEXT, compile_error TEXT) WITHOUT ROWID;
CREATE TABLE runs (program TEXT, test TEXT, outcome TEXT NOT NULL, PRIMARY KEY (program, test)) WITHOUT ROWID;
CREATE TABLE sessions (token_digest TEXT PRIMARY KEY, username TEXT NOT NULL, proof TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE sources (digest TEXT PRIMARY KEY, files BLOB NOT NULL);
INSERT INTO "sources" VALUES('76e9c2d1659177bd90187a406b5df4dc64c6a956ce7f661f6faf489eea9a185a',X'9192A673756D2E7079C4267072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
INSERT INTO "sources" VALUES('3f96327f94883b985099e3a159eda08ba85575704da1c1e6a53afdefe986e70b',X'9192A673756D2E7079C4097072696E742833290A');
INSERT INTO "sources" VALUES('8b1dfe6b590e0bf063cadc5ede08f1739129f30331a7a805e63c01096f9b1584',X'9192A94379204F72722E7079C4267072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
INSERT INTO "sources" VALUES('2e68ac90053f3e850ff1d7f30acf559041d0113ddcd088f1e870ebd62eeadddd',X'9192AA416E6E204C65652E7079C4097072696E742830290A');
INSERT INTO "sources" VALUES('902232f8e47a574f5f347155588f230f284433cd9b265f3ced3a2e67f43ee325',X'9192AA426F62205261792E7079C40A7072696E74283432290A');
INSERT INTO "sources" VALUES('d1bb2bf503a4701fba7bcb045f0dbcf0fdc6a4e395a1828f9b3cba065c6191d4',X'9192AA416E6E204C65652E7079C4097072696E742833290A');
INSERT INTO "sources" VALUES('6467229e31ed706b55c7d00cd7878e65c8928e6dd66f27ace5ec01edf3c5949a',X'9192A867756573742E7079C4267072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
INSERT INTO "sources" VALUES('ec76b77422fe6bf8d7d02407d9d552d6b1d0aff4b711b6a7e683a64988cdfedb',X'9192A4612E7079C4267072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
INSERT INTO "sources" VALUES('a2dbec20ff0321b832109cf88e3a768226fe890701f552be926355c316bc7640',X'9192A4612E7079C4097072696E742833290A');
CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER, name TEXT NOT NULL, path TEXT NOT NULL,
        source TEXT, late INTEGER NOT NULL, received_at TEXT NOT NULL, submitted_at TEXT);
INSERT INTO "submissions" VALUES(1,1,1,'week1/HW_Ann Lee_attempt_2026-10-02-09-00-00_sum.py','week1','76e9c2d1659177bd90187a406b5df4dc64c6a956ce7f661f6faf489eea9a185a',0,'2026-12-31T21:50:01+00:00','2026-10-02T09:00:00');
INSERT INTO "submissions" VALUES(2,2,1,'week1/HW_Bob Ray_attempt_2026-10-01-09-00-00_sum.py','week1','3f96327f94883b985099e3a159eda08ba85575704da1c1e6a53afdefe986e70b',0,'2026-12-31T21:50:01+00:00','2026-10-01T09:00:00');
INSERT INTO "submissions" VALUES(3,3,1,'week1/HW_Cy Orr_attempt_2026-10-01-09-00-00_sum.py','week1','3f96327f94883b985099e3a159eda08ba85575704da1c1e6a53afdefe986e70b',0,'2026-12-31T21:50:01+00:00','2026-10-01T09:00:00');
INSERT INTO "submissions" VALUES(4,3,1,'Cy Orr.py','mail/Cy Orr.py','8b1dfe6b590e0bf063cadc5ede08f1739129f30331a7a805e63c01096f9b1584',0,'2026-12-31T21:50:01+00:00',NULL);
INSERT INTO "submissions" VALUES(5,1,1,'hall/Ann Lee.py','hall','2e68ac90053f3e850ff1d7f30acf559041d0113ddcd088f1e870ebd62eeadddd',0,'2026-12-31T21:50:02+00:00',NULL);
INSERT INTO "submissions" VALUES(6,2,1,'hall/Bob Ray.py','hall','902232f8e47a574f5f347155588f230f284433cd9b265f3ced3a2e67f43ee325',0,'2026-12-31T21:50:02+00:00',NULL);
INSERT INTO "submissions" VALUES(7,1,2,'extra/Ann Lee.py','extra','d1bb2bf503a4701fba7bcb045f0dbcf0fdc6a4e395a1828f9b3cba065c6191d4',0,'2026-12-31T21:50:02+00:00',NULL);
INSERT INTO "submissions" VALUES(8,5,2,'extra/guest.py','extra','6467229e31ed706b55c7d00cd7878e65c8928e6dd66f27ace5ec01edf3c5949a',0,'2026-12-31T21:50:02+00:00',NULL);
INSERT INTO "submissions" VALUES(9,6,3,'a.py','','ec76b77422fe6bf8d7d02407d9d552d6b1d0aff4b711b6a7e683a64988cdfedb',0,'2026-12-31T21:50:02+00:00','2026-12-31T21:50:02+00:00');
INSERT INTO "submissions" VALUES(10,7,3,'a.py','','a2dbec20ff0321b832109cf88e3a768226fe890701f552be926355c316bc7640',0,'2026-12-31T21:50:02+00:00','2026-12-31T21:50:02+00:00');
CREATE TABLE unfinished (person INTEGER NOT NULL, problem INTEGER, stray TEXT NOT NULL, verdict TEXT, score TEXT);
CREATE TABLE withdrawals (submission INTEGER PRIMARY KEY, withdrawn_at TEXT NOT NULL);
COMMIT;
