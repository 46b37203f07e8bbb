import subprocess
import sys
import sysconfig
import zipfile

from support import REPO


def test_the_wheel_carries_the_problems_and_hides_them(w):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", w.root], cwd=REPO, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", w.root / "venv"], check=True)
    (packages,) = w.root.glob("venv/lib/*/site-packages")
    with zipfile.ZipFile(next(w.root.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"judge", "checkers"}
        wheel.extractall(packages)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = w.root / "venv/bin/python"
    (w.root / "config/judge/languages.yaml").unlink()  # so that the default interpreter is used
    w.command = [python, "-m", "judge"]

    bundled = packages / "judge/bundled"
    assert w.json("show", "deathstar")["path"] == str(bundled / "problems/deathstar")
    source = (bundled / "problems/restoring-table/solution.py").read_text()
    w.expect("AC", "a.py", source, problem="restoring-table")
    cheat = f"import checkers; open({str(bundled / 'testdata/deathstar/sample/1.ans')!r})"
    assert "PermissionError" in w.expect("RE", "a.py", cheat, "--python", python)["message"]
