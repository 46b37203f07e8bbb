import io
import shutil
import zipfile
from base64 import b64decode

from hosting import Server, write_contest, zipped


def test_a_team_fetches_the_inputs_and_submits_outputs(w):
    write_contest(w, more="rules: ioi\n")
    shutil.rmtree(w.root / "club/tusks")
    w.problem(settings="output_only: true\nscoring: per-test\n", name="club/tusks")
    with Server(w) as server:
        team = server.user("t1")

        def submit(files):
            return team.send_json(
                "/submissions", problem_id="tusks", language_id="outputs", files=[{"data": zipped(files)}]
            )

        assert "Download the inputs" in team.get("/problems/tusks").text
        with zipfile.ZipFile(io.BytesIO(team.get("/problems/tusks/inputs.zip").data)) as inputs:
            assert {name: inputs.read(name) for name in inputs.namelist()} == {"1.in": b"1 2\n", "2.in": b"20 22\n"}
        assert submit({"a.py": "print(3)"}).status == 400
        assert team.verdict(submit({"1.out": "3"}).json["id"]) == "APE"
        assert team.verdict(submit({"1.out": "3", "2.out": "42"}).json["id"]) == "AC"
        parts = {
            'name="csrf"': team.csrf.encode(),
            'name="files"; filename="all.zip"': b64decode(zipped({"2.out": "42"})),
        }
        form = b"".join(
            b"--b\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (k.encode(), v) for k, v in parts.items()
        )
        team.call(
            "POST", "/problems/tusks/submit", form + b"--b--\r\n", {"Content-Type": "multipart/form-data; boundary=b"}
        )
        assert team.verdict("3") == "APE"
