"""What can be tested without root. The installer's functions are called one by one; nothing is installed."""

import shutil
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "systemd"


def run(commands, installer=FOLDER / "install.sh"):
    return subprocess.run(["bash", "-c", f'source "$1"; {commands}', "-", installer], capture_output=True, text=True)


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="needs shellcheck")
def test_shellcheck_finds_nothing():
    result = subprocess.run(["shellcheck", *FOLDER.glob("*.sh")], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


def test_an_unknown_option_is_refused_in_one_line():
    result = run("main --hotpot")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and '"--hotpot" is not an option' in result.stderr


def test_numpy_is_held_at_the_systems_version():
    assert run("constraints 1.24.2").stdout.split() == ["numpy==1.24.2", "opencv-python-headless<4.12"]
    assert run("constraints 2.2.4").stdout.split() == ["numpy==2.2.4"]


def test_an_upgrade_replaces_the_program_only_when_it_is_complete(tmp_path):
    prefix, installer = tmp_path / "opt", tmp_path / "install.sh"
    installer.write_text((FOLDER / "install.sh").read_text().replace("PREFIX=/opt/kibitz", f"PREFIX='{prefix}'"))

    def install(version, ending):
        build = f'build_environment() {{ echo {version} > "$1/version"; {ending}; }}'
        status = run(f"stop_service() {{ :; }}; sync() {{ :; }}; {build}; install_program", installer).returncode
        return status, (prefix / "current/version").read_text().strip(), len(list(prefix.glob("venv-*")))

    assert install(1, "true") == (0, "1", 1)
    assert install(2, "false") == (1, "1", 1)
    assert install(3, "true") == (0, "3", 1)


@pytest.mark.skipif(not shutil.which("dpkg"), reason="needs dpkg, to compare versions")
@pytest.mark.parametrize(
    ("installed", "offered", "upgraded", "status"),
    [("0.3.9", "0.3.31", True, 0), ("0.3.18", "0.3.19", True, 1), ("0.3.21", "0.3.31", False, 0)],
)
def test_an_old_picamera2_is_upgraded(tmp_path, installed, offered, upgraded, status):
    stand_ins = f"""
        version={installed}
        is_pi() {{ :; }}
        dpkg-query() {{ if [[ $2 == *Status* ]]; then echo installed; else echo "$version"; fi; }}
        apt-get() {{ echo "apt-get $*"; [[ $* != *picamera2* ]] || version={offered}; }}
    """
    (installer := tmp_path / "install.sh").write_text(
        (FOLDER / "install.sh").read_text().replace("/usr/bin/python3", "true")
    )
    result = run(f"{stand_ins}install_packages", installer)
    assert ("recommends python3-picamera2" in result.stdout, result.returncode) == (upgraded, status)
