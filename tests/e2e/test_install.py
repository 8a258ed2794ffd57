"""The installs that take minutes. `./dev test-install` runs them."""

from contextlib import closing
from importlib.metadata import version

import pytest
from installed import Environment, InstalledRunlane, build_wheel, serving_a_lab
from servers import ROOT

pytestmark = pytest.mark.install


def test_the_demo_runs_from_the_wheel_with_its_extra(new_tab, tmp_path):
    environment = Environment(tmp_path / "env", f"{build_wheel(tmp_path)}[demo]")
    with closing(InstalledRunlane(environment, "--demo")) as site:
        print(f"\n{len(environment.packages())} packages\n{site.greeting}")
        app = new_tab(site.origin).open(team="release-crew")
        app.button("Is 2.4 ready to ship?").click()
        app.shows("I recommend")
        app.settles()
        app.unfold("Reviewer")
        app.unfold("Tool list_issues")
        app.shows("SHOP-211")


def test_an_install_from_the_git_url_builds_the_app(new_tab, tmp_path):
    """Of the last commit, with none of the checkout's tools."""
    environment = Environment(tmp_path / "env", f"git+{ROOT.as_uri()}")
    print("", *environment.packages(), sep="\n")
    with serving_a_lab(environment, tmp_path) as (site, lab):
        print(site.greeting)
        app = new_tab(site.origin).open(agent="solo")
        app.chat(lab.script({"text": "Built from source"}))
        app.shows("Built from source")


@pytest.mark.parametrize("release", ["3.1.10", version("agno")])
def test_installing_runlane_leaves_the_users_agno_as_it_is(tmp_path, release):
    environment = Environment(tmp_path / "env", f"agno[os,sqlite]=={release}")
    environment.pip("install", "--no-compile", f"{build_wheel(tmp_path)}[manage]")
    assert f"agno=={release}" in environment.packages()
    program = """if True:
        import runlane
        from agno.db.sqlite import SqliteDb
        from agno.os import AgentOS
        runlane.mount(AgentOS(db=SqliteDb(db_file="os.db"), telemetry=False), manage=True)
    """
    done = environment.run("python", "-c", program)
    assert done.returncode == 0, done.stderr
