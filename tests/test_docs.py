import re
import shlex
import shutil
from pathlib import Path

import pytest
from commands import run

import plyground

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHORTER = {
    "train": ["--minutes", "0.005"],
    "tune": ["--generations", "1", "--games", "1", "--max-moves", "20"],
    "eval": ["--games", "2", "--max-moves", "50"],
    "match": ["--games", "2"],
    "study": ["--quick"],
    "serve": ["--help"],
}
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_examples_run_and_print(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out


def shown_outputs(language, pattern):
    """Examples that the manual follows with their output, in which ... stands for the rest."""
    blocks = rf"```{language}\n({pattern})```\n\n```text\n([^`]*)```"
    return [
        pytest.param(example, output, id=page)
        for page in ("commands.md", "python.md", "2048.md", "2048-classics.md", "two-player.md")
        for example, output in re.findall(blocks, (ROOT / "docs" / page).read_text("utf-8"))
    ]


def assert_shows(printed, shown):
    lines = {" ".join(line.split()) for line in printed.splitlines()}
    for line in shown.splitlines():
        assert " ".join(line.split()) in lines or not line.strip(".─")


# Those that print no speed, and that no shipped network has a say in.
REPEATABLE = r"plyground (?:show|solve|perft|eval|hint .* --agent) .*\n"


@pytest.mark.parametrize(("command", "output"), shown_outputs("sh", REPEATABLE))
def test_a_command_prints_what_the_manual_shows(command, output):
    assert_shows(run(*shlex.split(command)[1:]).stdout, output)


@pytest.mark.parametrize(("code", "output"), shown_outputs("python", r"[^`]*"))
def test_a_program_prints_what_the_manual_shows(code, output, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {"__name__": "__main__"})
    assert_shows(capsys.readouterr().out, output)


def test_the_example_agents_beat_random():
    agents = [f"{ROOT}/examples/corner.py:{name}" for name in ("play", "Roomy")]
    *examples, random = plyground.evaluate("2048", *agents, "random", games=30).results
    assert all(example.ci95[0] > random.ci95[1] for example in examples)


@pytest.mark.parametrize("name", plyground.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(plyground, name)
    assert re.search(rf"\b{name}\b", (ROOT / "docs" / "python.md").read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_commands_of_a_page_run_in_order(page, tmp_path, monkeypatch):
    """Training and games are cut short. The server, which has its own tests, is not started."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^plyground (.*)", (ROOT / page).read_text("utf-8"), re.MULTILINE)
    assert len(lines) > 5
    for line in lines:
        words = shlex.split(line, comments=True)
        assert run(*words, *SHORTER.get(words[0], []), stdin="").exit_code == 0, line
