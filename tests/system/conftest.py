"""These tests use the optimised programs from outside, as a user does.

LOOPSCOPE_BUILD names the build folder. A sanitized one will not do: it cannot start under a cap on
its address space.
"""

import os
import resource
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("LOOPSCOPE_BUILD", "build")
FIXTURES = ROOT / "fixtures"

# Processor time, so that a loaded machine fails nothing. It stands for "never ends".
LIMITS = {resource.RLIMIT_AS: 2 << 30, resource.RLIMIT_CPU: 30, resource.RLIMIT_CORE: 0}


class Loopscope:
    """Runs the program in a scratch folder that is also its home, with 2 GB of address space."""

    def __init__(self, folder):
        self.folder = folder
        self.program = BUILD / "app/loopscope"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def __call__(self, *arguments, environment=None, limits=None, **streams):
        def set_limits():
            for kind, value in (LIMITS | (limits or {})).items():
                resource.setrlimit(kind, (value, resource.getrlimit(kind)[1]))

        usual = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(
            [self.program, *arguments],
            cwd=self.folder,
            env=self.environment | (environment or {}),
            preexec_fn=set_limits,
            text=True,
            timeout=600,
            **usual | streams,
        )
        assert done.returncode in (0, 1, 2), done.stderr
        return done


@pytest.fixture
def loopscope(tmp_path):
    return Loopscope(tmp_path)


@pytest.fixture(scope="session")
def display():
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1280x800x24", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with open(reader) as announcement:
            yield ":" + announcement.readline().strip()
        server.terminate()


@pytest.fixture
def window(loopscope, display):
    """Opens the window, and gives the picture of it once it has settled. Warnings are fatal."""

    def open_window(*arguments, environment=None, limits=None):
        settings = {
            "DISPLAY": display,
            "G_DEBUG": "fatal-warnings",
            "GDK_DEBUG": "gl-disable",
            "GIO_USE_VFS": "local",
            "GSETTINGS_BACKEND": "memory",
            "GSK_RENDERER": "cairo",
            "GTK_A11Y": "none",
        }
        done = loopscope(
            *arguments,
            "--screenshot=window.png",
            environment=settings | (environment or {}),
            limits=limits,
        )
        assert done.returncode == 0, done.stderr
        return (loopscope.folder / "window.png").read_bytes()

    return open_window
