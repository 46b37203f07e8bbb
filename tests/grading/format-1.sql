-- A results database as format 1 wrote it. It must open whole in every release, so never edit it.
PRAGMA application_id = 1786078311;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE programs (program TEXT PRIMARY KEY, worker TEXT, compile_error TEXT) WITHOUT ROWID;
CREATE TABLE results (
        problem TEXT NOT NULL, author TEXT NOT NULL, author_id TEXT NOT NULL,
        stray TEXT NOT NULL,       -- the name of a file that matches no problem
        origin TEXT NOT NULL,      -- the file or folder that was graded
        waiting INTEGER NOT NULL,  -- a command has set out to judge it and has not finished
        verdict TEXT NOT NULL, score TEXT, result TEXT NOT NULL, source TEXT,
        announced_verdict TEXT, announced_score TEXT,  -- as of the last command that ran to its end
        PRIMARY KEY (problem, author, author_id, stray));
INSERT INTO "results" VALUES('sum','ann','','','/course/class',0,'AC','100','{"problem":"sum","submission":"class/ann.py","path":null,"author":"ann","author_id":null,"late":false,"attempts":1,"language":"python","verdict":"AC","message":"","score":"100","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0695,"memory_kib":13472,"share":1.0},{"name":"2","verdict":"AC","time_s":0.0674,"memory_kib":13592,"share":1.0}]}','3c0e7f710311c7bb1881594b95c1ea40e5b578ac3a7a5781936ffd5b14031ebe','AC','100');
INSERT INTO "results" VALUES('sum','bob','','','/course/class',0,'WA','50','{"problem":"sum","submission":"class/bob.py","path":null,"author":"bob","author_id":null,"late":false,"attempts":1,"language":"python","verdict":"WA","message":"line 1, token 1: expected 4, got 3","score":"50","max_score":"100","tests":[{"name":"1","verdict":"AC","time_s":0.0699,"memory_kib":13556,"share":1.0},{"name":"2","verdict":"WA","message":"line 1, token 1: expected 4, got 3","time_s":0.0727,"memory_kib":13588,"share":0.0,"evidence":{"input":"2 2","output":"3","answer":"4"}}]}','7577ccfc4d51f22dbadcdd5f6d530fde43026efe088666645ba459fd7ace46b7','WA','50');
INSERT INTO "results" VALUES('sum','cy','','','/course/class',0,'UNJUDGED',NULL,'{"problem":"sum","submission":"class/cy","path":null,"author":"cy","author_id":null,"late":false,"attempts":1,"language":null,"verdict":"UNJUDGED","message":"the folder is empty; ask for the program","score":null,"max_score":"100","tests":[]}',NULL,'UNJUDGED',NULL);
CREATE TABLE runs (program TEXT, test TEXT, outcome TEXT NOT NULL, PRIMARY KEY (program, test)) WITHOUT ROWID;
INSERT INTO "runs" VALUES('221edcdb6e981c0f3bc306bc6c832cf3cda9add667f95396de80731cfc1d55cf','8b40ff4be099bc8640eeb4edd50d7ffa6b69d25a476a3f29251dbcefcfcd2578','{"name":"1","verdict":"AC","time_s":0.0695,"memory_kib":13472,"share":1.0}');
INSERT INTO "runs" VALUES('221edcdb6e981c0f3bc306bc6c832cf3cda9add667f95396de80731cfc1d55cf','e8b0fe44fefc21312e055627afb3a9d58c8da48eaad3d73e5dae4c20ce3395cd','{"name":"2","verdict":"AC","time_s":0.0674,"memory_kib":13592,"share":1.0}');
INSERT INTO "runs" VALUES('4d58ec5518868b08bc27dd8b998517a14ae03b26e61fd3d7823ed81ff3b38662','8b40ff4be099bc8640eeb4edd50d7ffa6b69d25a476a3f29251dbcefcfcd2578','{"name":"1","verdict":"AC","time_s":0.0699,"memory_kib":13556,"share":1.0}');
INSERT INTO "runs" VALUES('4d58ec5518868b08bc27dd8b998517a14ae03b26e61fd3d7823ed81ff3b38662','e8b0fe44fefc21312e055627afb3a9d58c8da48eaad3d73e5dae4c20ce3395cd','{"name":"2","verdict":"WA","message":"line 1, token 1: expected 4, got 3","time_s":0.0727,"memory_kib":13588,"share":0.0,"evidence":{"input":"2 2","output":"3","answer":"4"}}');
CREATE TABLE sources (digest TEXT PRIMARY KEY, files BLOB NOT NULL);
INSERT INTO "sources" VALUES('7577ccfc4d51f22dbadcdd5f6d530fde43026efe088666645ba459fd7ace46b7',X'9192A6626F622E7079C4097072696E742833290A');
INSERT INTO "sources" VALUES('3c0e7f710311c7bb1881594b95c1ea40e5b578ac3a7a5781936ffd5b14031ebe',X'9192A6616E6E2E7079C4267072696E742873756D286D617028696E742C20696E70757428292E73706C697428292929290A');
COMMIT;
