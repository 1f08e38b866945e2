import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    files = (path for path in (ROOT / "cantosteno").rglob("*") if path.is_file())
    wanted = {str(path.relative_to(ROOT)) for path in files if path.suffix != ".pyc"}
    with zipfile.ZipFile(wheel) as archive:
        assert wanted <= set(archive.namelist())


def test_every_dependency_is_pinned_and_the_demo_needs_no_torch():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    runtime, wheel = (
        (ROOT / f"requirements/{name}.txt").read_text() for name in ["runtime", "kenlm-wheel"]
    )
    assert "--hash=sha256:" in wheel
    pinned = re.findall(r"^(\S+)==", runtime + wheel, re.MULTILINE)
    assert {re.split(r"[<>=\[]", name)[0].lower() for name in project["dependencies"]} <= set(
        pinned
    )
    assert "torch" not in pinned


PREREQUISITES = [("PYTHON=absent", "Python 3.11 to 3.14")]
if sys.version_info < (3, 13):
    PREREQUISITES.append(("CXX=absent", "a C++ compiler"))


@pytest.mark.parametrize(("setting", "named"), PREREQUISITES)
def test_make_names_a_missing_prerequisite_in_one_line(program, tmp_path, setting, named):
    shutil.copytree(ROOT / "requirements", tmp_path / "requirements")
    for name in ["Makefile", "pyproject.toml"]:
        shutil.copy(ROOT / name, tmp_path)
    make = [program("make"), "--no-print-directory", "demo", f"PYTHON={sys.executable}", setting]
    made = subprocess.run(make, cwd=tmp_path, capture_output=True, text=True)
    (line,) = (made.stdout + made.stderr).splitlines()
    assert made.returncode != 0
    assert f"needs {named}" in line


def test_no_folder_holds_more_than_18_modules(request):
    folders = (request.config.rootpath / name for name in ("cantosteno", "tests", "benchmarks"))
    modules = (
        path for each in folders for kind in ("py", "js") for path in each.rglob(f"*.{kind}")
    )
    counts = Counter(path.parent for path in modules)
    assert [folder for folder, count in counts.items() if count > 18] == []
