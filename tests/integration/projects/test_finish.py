"""`thenq finish` and git: the parent gets only what was verified, and no file is lost wherever it stops."""

import errno
import json
import shutil
import time
from functools import partial
from pathlib import Path

import pytest

from harness import finishing
from harness.finishing import configure, hook, with_remote
from harness.terminal import Terminal
from harness.waiting import wait_for
from harness.world import THENQ
from thenq.services.projects.finish import finishing as service


class Shop:
    def __init__(self, world):
        self.world = world
        self.main, self.tree = finishing.shop(world)
        self.in_main, self.in_tree = partial(finishing.sh, world, self.main), partial(finishing.sh, world, self.tree)
        self.configure = partial(configure, world, self.main)

    def run(self, *arguments):
        return self.world.thenq("finish", "fix", *arguments, cwd=self.main, check=False)

    def finish(self, *arguments, stops_at=None):
        done = self.run("--json", *arguments)
        assert done.returncode == (1 if stops_at else 0) and done.stdout, done.stdout + done.stderr
        report = json.loads(done.stdout)
        assert [step["name"] for step in report["steps"] if step["state"] == "failed"] == [stops_at] * bool(stops_at)
        assert report["finished"] != self.tree.exists() == bool(stops_at)
        return report | {step["name"]: step["message"] for step in report["steps"]}

    def refuses(self, words, *arguments):
        before = self.state(), self.in_tree("git status --porcelain; git rev-parse HEAD")
        done = self.run(*arguments)
        assert done.returncode == 1 and words in done.stderr, done.stderr
        assert (self.state(), self.in_tree("git status --porcelain; git rev-parse HEAD")) == before

    def move_main(self, name="rates.py", text="rate"):
        self.in_main(f"echo '{text}' >{name}; git add {name}; git commit -qm 'Write {name}'")

    def state(self):
        return self.in_main("git rev-parse HEAD; git status --porcelain; cat *.py; test ! -e .git/MERGE_HEAD")

    def files(self, ref="main"):
        return self.in_main(f"git ls-tree -r --name-only {ref}").split()

    def kept(self):
        found = (self.main / ".git/thenq-kept").glob("*/**/*")
        return {"/".join(each.relative_to(self.main).parts[3:]): each.read_text() for each in found if each.is_file()}


@pytest.fixture
def shop(world):
    return Shop(world)


def test_one_step_from_inside_the_worktree(shop):
    shop.move_main()
    shop.in_main("echo same >same.env; echo mine >notes.txt; echo edited >>rates.py")
    shop.in_tree(r"""mkdir -p node_modules/x sub; echo lib >node_modules/x/i.js; echo same >same.env; echo key >a.env
        echo odd >"$(printf '\351').env"; git update-index --assume-unchanged .gitignore; echo '#' >>.gitignore""")
    shop.configure(verify="test -f node_modules/x/i.js -a -f rates.py -a -f vat.py && git rev-parse HEAD >~/tried")
    done = shop.world.thenq("finish", "-m", "#1 Add VAT", cwd=shop.tree / "sub")

    assert [line.split(":")[0] for line in done.stdout.splitlines() if line[0] != " "] == [
        *("commit", "verify", "merge", "remove", "close")
    ]
    assert shop.in_main("git rev-parse main") == shop.in_main("cat ~/tried")
    assert shop.in_main("git log --format=%s -1 main^1; git log --format=%s -1 main^2") == "Write rates.py\n#1 Add VAT"
    assert shop.in_main("git status --porcelain; cat totals.py") == "M rates.py\n?? notes.txt\ntotal = 2"
    assert not shop.tree.exists() and "fix" not in shop.in_main("git branch; git worktree list")
    assert shop.kept().keys() == {"a.env", "\udce9.env", "node_modules/x/i.js", ".gitignore"}
    assert "thenq-kept" in done.stdout and "a.env" in done.stdout
    assert shop.run().stdout == "fix was finished before.\n"
    shop.in_main("git branch fix")
    assert "no worktree" in shop.run().stderr


def test_a_failure_of_the_merged_result_leaves_the_parent_and_commits_no_leftovers(shop):
    shop.move_main()
    shop.configure(verify="echo log >'run *.log'; echo format >>vat.py; rm totals.py; echo Clash; test ! -f rates.py")
    before = shop.state()
    done = shop.run()
    assert done.returncode == 1 and "Clash\n[exit 1]" in done.stderr and "git merge main" in done.stderr
    assert "stopped at verify" in done.stderr and "Done: commit." in done.stderr
    assert shop.state() == before
    assert shop.in_tree("git status --porcelain; git log -1 --format=%s; ls") == "Fix\ntotals.py\nvat.py"
    assert shop.kept() == {"run *.log": "log\n", "vat.py": "new\nformat\n"}

    shop.configure(verify="echo log >run.log; git add run.log")
    assert shop.finish()["verdict"] == "passed"
    assert shop.files() == [".gitignore", "rates.py", "totals.py", "vat.py"]
    assert (shop.main / "vat.py").read_text() == "new\n"


def test_a_conflict_begins_no_merge(shop):
    shop.move_main("totals.py", "total = 3")
    before = shop.state()
    assert shop.finish(stops_at="verify")["conflicts"] == ["totals.py"]
    assert (shop.state(), shop.in_tree("git status --porcelain; cat totals.py")) == (before, "total = 2")
    shop.in_tree("git merge main || true")
    shop.refuses("already under way")
    shop.in_tree("echo 'total = 5' >totals.py; git commit -qam Resolve")
    report = shop.finish()
    assert report["verdict"] is None and "Not verified" in report["verify"]
    assert (shop.main / "totals.py").read_text() == "total = 5\n"


def test_hooks_and_filters_apply_and_a_failing_hook_leaves_the_index(shop):
    shop.in_tree("""git config filter.up.clean 'tr a-z A-Z'; echo 'vat.py filter=up' >.gitattributes
        git add totals.py; echo more >>totals.py""")
    hook(shop.main, "pre-commit", "echo 'No, thanks' >&2; exit 1")
    before = shop.in_tree("git ls-files --stage; git status --porcelain")
    assert "No, thanks" in shop.finish(stops_at="commit")["commit"]
    assert shop.in_tree("git ls-files --stage; git status --porcelain") == before
    hook(shop.main, "pre-commit", "echo ran >hook.log")
    shop.finish()
    assert shop.in_main("git show main:vat.py") == "NEW" and shop.kept() == {"hook.log": "ran\n"}


def test_a_parent_that_moves_during_the_verify_is_verified_again(shop):
    moves = f"cd '{shop.main}'; test -f late.py || {{ touch late.py; git add .; git commit -qm Late; }}"
    shop.configure(verify=f"git rev-parse HEAD >>~/tried; {moves}")
    shop.finish()
    _, last = shop.in_main("cat ~/tried").split()
    assert shop.in_main("git rev-parse main") == last and {"late.py", "vat.py"} <= set(shop.files())


def test_a_parent_that_never_rests_gets_nothing(shop):
    shop.configure(verify=f"git -C '{shop.main}' commit -q --allow-empty -m Again")
    assert "main has moved" in shop.finish(stops_at="merge")["merge"]
    assert "vat.py" not in shop.files()


@pytest.mark.parametrize("mine", ["echo mine >vat.py", "echo mine >totals.py", "echo mine >x.env"])
def test_nothing_in_the_parents_checkout_is_overwritten(shop, mine):
    shop.in_tree("echo theirs >x.env; git add -f x.env")
    shop.in_main(mine)
    before = shop.state()
    assert mine.partition(">")[2] in shop.finish(stops_at="merge")["merge"]
    assert shop.state() == before and (shop.main / mine.partition(">")[2]).read_text() == "mine\n"


def test_the_trial_overwrites_no_ignored_file_of_the_worktree(shop):
    shop.in_main("echo theirs >x.env; git add -f x.env; git commit -qm Env")
    shop.in_tree("echo mine >x.env")
    shop.configure(verify="true")
    assert "x.env" in shop.finish(stops_at="verify")["verify"]
    assert (shop.tree / "x.env").read_text() == "mine\n"


@pytest.mark.parametrize(("arguments", "parents"), [(["--no-ff"], 2), (["--squash"], 1)])
def test_the_projects_merge_arguments_shape_the_history(shop, arguments, parents):
    shop.in_tree("git commit -qam First")
    shop.configure(merge_args=arguments, verify="test -f vat.py")
    before = shop.in_main("git rev-parse main")
    shop.finish()
    found = shop.in_main("git log -1 --format=%P").split()
    assert (found[0], len(found), shop.in_main("git status --porcelain; cat vat.py")) == (before, parents, "new")


def test_a_parent_that_is_checked_out_nowhere_and_a_child_of_the_branch(shop):
    shop.move_main()
    shop.in_main("""git config branch.fix.thenq-parent main; git switch -qc other
        git branch child fix; git config branch.child.thenq-parent fix""")
    before = shop.state()
    shop.finish()
    assert shop.state() == before and {"rates.py", "vat.py"} <= set(shop.files())
    assert shop.in_main("git config branch.child.thenq-parent") == "main"


def test_what_is_refused_with_nothing_changed(shop):
    assert "main checkout" in shop.world.thenq("finish", cwd=shop.main, check=False).stderr
    shop.refuses("A commit message is text", "-m", " ")
    shop.refuses("no remote", "--pr")
    shop.in_tree("git init -q lib; git -C lib -c user.name=A -c user.email=a@b.c commit -q --allow-empty -m Lib")
    shop.refuses("lib/")
    shutil.rmtree(shop.tree / "lib")
    (shop.main / ".thenq.toml").write_text("verify = 'unclosed")
    shop.refuses(".thenq.toml")
    (shop.main / ".thenq.toml").write_text("verify = 'touch ~/ran'")
    shop.refuses(f"thenq trust {shop.main}")
    assert not (shop.world.home / "ran").exists()
    shop.world.thenq("trust", shop.main)
    assert shop.finish()["verdict"] == "passed" and (shop.world.home / "ran").exists()


def test_a_submodules_own_commit_keeps_the_worktree(shop):
    shop.in_tree(f"""git -c protocol.file.allow=always submodule -q add '{shop.main}' lib; cd lib; echo key >a.env
        git -c user.name=A -c user.email=a@b.c commit -q --allow-empty -m Own""")
    assert "Submodule" in shop.finish(stops_at="remove")["remove"]
    shop.in_tree("git -C lib push -q origin HEAD:refs/heads/own")
    shop.finish()
    assert shop.kept() == {"lib/a.env": "key\n"}


# After each of these git commands.
KILLS = [
    "* commit --quiet *",
    "* reset --quiet --keep *",
    "* merge --quiet *",
    "* worktree remove *",
    "* branch * -D *",
]


@pytest.mark.parametrize("after", KILLS)
def test_it_goes_on_after_being_killed(shop, after):
    shop.move_main()
    shop.in_tree("echo key >a.env")
    shop.configure(verify="echo log >run.log")
    path, pattern = shop.world.env["PATH"], after.replace(" ", r"\ ")
    shop.world.put_program("git", f'"$real" "$@" || exit; case "$*" in {pattern}) kill -9 $PPID;; esac')
    assert shop.run().returncode == -9
    shop.world.env["PATH"] = path
    shop.finish()
    assert shop.in_main("git log --format=%s --topo-order -3") == "Merge branch 'fix'\nFix\nWrite rates.py"
    assert shop.files() == [".gitignore", "rates.py", "totals.py", "vat.py"]
    assert shop.kept() == {"a.env": "key\n", "run.log": "log\n"}
    assert "fix" not in shop.in_main("git branch; git worktree list; git status --porcelain")


def test_after_a_kill_in_the_verify_only_later_work_is_committed(shop):
    shop.move_main()
    shop.configure(verify="echo log >run.log; sleep 600")
    first = shop.world.spawn([*THENQ, "finish", str(shop.tree), "--yes"])
    wait_for((shop.tree / "run.log").exists)
    assert "already being finished" in shop.run().stderr
    first.kill()
    first.wait()
    killed_at = time.time()
    wait_for(lambda: time.time() > killed_at + 0.6)
    shop.in_tree("echo later >later.py")
    shop.configure(verify="true")
    shop.finish()
    assert shop.files() == [".gitignore", "later.py", "rates.py", "totals.py", "vat.py"]
    assert shop.kept() == {"run.log": "log\n"}


def test_old_files_are_pruned_and_what_tools_make_again_sooner(shop):
    def put(days, name):
        stamp = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(time.time() - days * 86_400))
        (path := shop.main / f".git/thenq-kept/{stamp}-old-abcdef/{name}").parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")

    for days, name in [(31, "old.env"), (29, "new.env"), (2, "web/node_modules/old.js"), (0.5, "node_modules/new.js")]:
        put(days, name)
    shop.finish()
    assert shop.kept().keys() == {"new.env", "node_modules/new.js"}


def test_a_pull_request_is_opened_once_and_the_branch_stays(shop):
    remote, home = with_remote(shop.world, shop.main), shop.world.home
    shop.move_main()
    shop.configure(verify="test -f rates.py")
    shop.in_tree("git commit -qam 'Raise the total'; git branch -q --set-upstream-to origin/main")
    (home / "gh.fails.status").write_text("You are not logged into any GitHub hosts.")
    shop.refuses("not logged in", "--pr")
    (home / "gh.fails.status").unlink()
    before = shop.state(), shop.in_main(f"git -C '{remote}' rev-parse main")

    (home / "gh.kills").touch()
    assert shop.run("--pr").returncode == -9
    assert shop.finish("--pr")["url"] == "https://example.com/pull/7"
    created = [line for line in (home / "gh.calls").read_text().splitlines() if "create" in line]
    assert created == ["pr create --base main --head fix --title Fix --body-file -"]
    assert (home / "gh.body").read_text() == "- Raise the total\n- Fix"
    assert (shop.state(), shop.in_main(f"git -C '{remote}' rev-parse main")) == before
    assert shop.in_main(f"git -C '{remote}' rev-parse fix") == shop.in_main("git rev-parse fix")
    # The parent's unpushed commit was verified with it, and not published with it.
    assert shop.files("fix") == [".gitignore", "totals.py", "vat.py"]


def test_a_push_is_never_forced_and_a_missing_gh_is_found_first(shop):
    remote = with_remote(shop.world, shop.main)
    shop.move_main()
    shop.in_main("git push -q origin main:fix")
    assert "rejected" in shop.finish("--pr", stops_at="pull_request")["pull_request"]
    assert shop.in_main(f"git -C '{remote}' rev-parse fix") == shop.in_main("git rev-parse main")

    (only_git := shop.world.home / "only-git").mkdir()
    (only_git / "git").symlink_to(shutil.which("git"))
    shop.in_tree("echo more >more.py")
    done = shop.world.thenq("finish", "--pr", cwd=shop.tree, env={"PATH": str(only_git)}, check=False)
    assert done.returncode == 1 and "not on the PATH" in done.stderr
    assert shop.in_tree("git status --porcelain") == "?? more.py"


def test_a_terminal_is_asked_once_and_may_edit_the_message(shop):
    shop.world.put_program("edit", 'echo Edited >"$1"')
    shop.world.env["EDITOR"] = "edit"
    for answer, status in (("", 1), ("e", 0)):
        assert shop.in_tree("git status --porcelain")
        terminal = Terminal(shop.world, [*THENQ, "finish", str(shop.tree)])
        terminal.wait_output("Go on?")
        assert "totals.py, vat.py" in terminal.output and "Merge fix into main" in terminal.output
        terminal.type(f"{answer}\r")
        assert terminal.wait_exit() == status
    assert shop.in_main("git log -1 --format=%s") == "Edited"


def test_a_worktree_on_another_disk_is_set_aside_beside_itself(shop, app, monkeypatch):
    def rename(path, target, real=Path.rename):
        if ".git" in target.parts:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return real(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    shop.in_tree("echo key >a.env")
    report = service.finish(app, service.Request(path=shop.tree, look=list))
    assert report.finished and Path(report.kept[0]).parent == shop.tree.parent / ".thenq-kept"
    assert [each.name for each in Path(report.kept[0]).iterdir()] == ["a.env"]
