"""What `meson install` leaves works on its own."""

import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import BUILD, ROOT


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    tree = tmp_path_factory.mktemp("installed")
    output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tree)
    return next(tree.rglob("bin/loopscope")).parents[1]


@pytest.fixture
def loopscope(loopscope, prefix):
    loopscope.program = prefix / "bin/loopscope"
    return loopscope


def test_the_programs_find_each_other(loopscope, window, prefix):
    example = prefix / "share/loopscope/examples/schedules/blur.py"
    assert loopscope("graph", example, "-o", "graph.png").returncode == 0
    assert window(example, "--view=graph").startswith(b"\x89PNG")


def test_the_lessons_come_along(loopscope):
    listing = loopscope("course").stdout
    assert len(re.findall(r"^ *\d+ ", listing, re.M)) == len(list(ROOT.glob("app/lessons/*.md")))


def test_the_desktop_entry_holds_together(prefix):
    (metainfo,) = prefix.glob("share/metainfo/*")
    entry = prefix / "share/applications" / ElementTree.parse(metainfo).findtext("launchable")
    assert output("desktop-file-validate", entry) == ""
    keys = dict(re.findall(r"^(\w+)=(\S+)", entry.read_text(), re.M))
    assert os.access(prefix / "bin" / keys["Exec"], os.X_OK)
    assert (prefix / f"share/icons/hicolor/scalable/apps/{keys['Icon']}.svg").exists()


def test_the_manual_page_has_every_option(loopscope, prefix):
    page = output(
        "groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/loopscope.1"
    )
    sections = dict(re.findall(r"^   (\w+)(.*?)(?=^ {0,3}\w)", page, re.M | re.S))
    commands = re.findall(r"^  (\w+) ", loopscope("--help").stdout.split("Commands:")[1], re.M)
    assert list(sections) == commands
    for command in commands:
        options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", loopscope(command, "--help").stdout, re.M)
        assert [option for option in options if option not in sections[command]] == ["--help"]


def complete_in_bash(prefix, line):
    script = """
        source "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _loopscope loopscope "${@: -1}" "${@: -2:1}"
        echo "${COMPREPLY[@]}"
    """
    file = prefix / "share/bash-completion/completions/loopscope"
    return output("bash", "-c", script, file, *line.split(" "), cwd=prefix).split()


def complete_in_fish(prefix, line):
    file = prefix / "share/fish/vendor_completions.d/loopscope.fish"
    script = "function loopscope; end; source $argv[1]; complete -C $argv[2]"
    environment = {"PATH": os.environ["PATH"], "HOME": str(prefix.parent)}
    offers = output("fish", "--no-config", "-c", script, file, line, cwd=prefix, env=environment)
    return [offer.split("\t")[0] for offer in offers.splitlines()]


def complete_in_zsh(prefix, line):
    """zsh completes only at a terminal. There, compadd is made to print what it is offered."""
    script = r"""
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell "fpath=($0 \$fpath); autoload compinit; compinit -u -D"
        zpty -w shell 'compadd() { local -a found
          [[ " $* " == *" -"[ADO]" "* ]] || builtin compadd -O found "$@"
          (($#found)) && print -rl -- OFFER${:-:}${^found}; builtin compadd "$@"; }'
        zpty -w shell 'comppostfuncs=(finish); finish() { print FINI${:-SHED}; }'
        zpty -w -n shell "$1"$'\t'
        zpty -r shell all '*FINISHED*'
        print -r -- "$all"
    """
    folder = next(prefix.rglob("_loopscope")).parent
    screen = output("zsh", "-fc", script, folder, line, cwd=prefix, timeout=300)
    return re.findall(r"OFFER:([\w/-]+)", screen)


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish, complete_in_zsh])
@pytest.mark.parametrize(
    "line, offers",
    [
        ("loopscope gr", {"graph"}),
        ("loopscope check --ver", {"--verify"}),
        ("loopscope emit --target ", {"c", "cuda"}),
        ("loopscope explain input/too", {"input/too-large"}),
        ("loopscope --scr", {"--screenshot"}),
    ],
)
def test_shells_complete(prefix, complete, line, offers):
    assert set(complete(prefix, line)) == offers
