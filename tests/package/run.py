"""Installs the package, uses it as a new user who cannot see the checkout, and removes both again. It takes root.

PYTHONPATH=tests/bench python3 tests/package/run.py PACKAGE.deb
"""

import json
import os
import pwd
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote

from servers import Model, Site, prompt_of, text_of

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE = 120
PAGE_TEXT = "Held at the depot"
ANSWER = "Your parcel is at the depot."
INSTALLED = [
    "bin/errand",
    "bin/errand-desktop",
    "share/applications/errand.desktop",
    "share/icons/hicolor/256x256/apps/errand.png",
    "share/bash-completion/completions/errand",
    "share/zsh/vendor-completions/_errand",
    "share/fish/vendor_completions.d/errand.fish",
]


def run(*command: str | Path, check: bool = True, **options: object) -> str:
    return subprocess.run(command, check=check, stdout=subprocess.PIPE, text=True, **options).stdout


def check(claim: str, holds: object, seen: object = "") -> None:
    if not holds:
        sys.exit(f"FAILED: {claim} {seen}")
    print(f"ok: {claim}")


def within(seconds: float, probe: Callable[[], object]) -> object:
    deadline = time.monotonic() + seconds
    while not (found := probe()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return found


def processes_of(user: pwd.struct_passwd, word: str) -> list[dict[str, str]]:
    """The status, command line and network namespace of each living process whose command line has the word."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
            command = (folder / "cmdline").read_text(errors="replace")
            if int(status["Uid"].split()[0]) == user.pw_uid and word in command:
                found.append(status | {"command": command, "network": os.readlink(folder / "ns/net")})
    return found


def start(stack: ExitStack, *command: str | Path, **options: object) -> subprocess.Popen[str]:
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options))
    stack.callback(process.kill if command[0] == "unshare" else process.terminate)
    return process


def log_in(stack: ExitStack, user: pwd.struct_passwd, variables: dict[str, str]) -> None:
    """Clicks the launcher entry in a session that ends with `stack`, and in which the checkout is empty."""
    alone = ["unshare", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
    hide_checkout = ["sh", "-c", 'mount -t tmpfs none "$0" && "$@"', CHECKOUT]
    as_user = ["setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--init-groups"]
    session = ["dbus-run-session", "--", "sh", "-c", "gtk-launch errand && exec sleep infinity"]
    start(stack, *alone, *hide_checkout, *as_user, *session, env=variables, cwd=user.pw_dir, stderr=subprocess.DEVNULL)


def use(user: pwd.struct_passwd) -> None:
    site, results = Site(), []
    # Escaped, so that only the page and not its address has the text.
    address = site.url(f"echo?text={quote(PAGE_TEXT)}")
    task = f"Where is my parcel? {address}"

    def brain(request: dict) -> dict:
        results.extend(text_of(message) for message in request["messages"] if message["role"] == "tool")
        if results or not request.get("tools") or task not in prompt_of(request):
            return {"content": ANSWER}
        call = {"name": "browser_navigate", "arguments": json.dumps({"url": address})}
        return {"tool_calls": [{"index": 0, "id": "call", "type": "function", "function": call}]}

    model = Model(brain)
    browser = shutil.copy(CHECKOUT / "tests/bin/chromium-loopback", user.pw_dir)
    with ExitStack() as stack:
        screen = start(stack, "Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
        variables = {"HOME": user.pw_dir, "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "ERRAND_CHROMIUM": browser}
        variables |= {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        variables |= {"ERRAND_BASE_URL": model.url, "ERRAND_MODEL": "scripted"}
        log_in(stack, user, variables)

        def errand(*arguments: str) -> str:
            return run("errand", *arguments, env=variables, user=user.pw_uid, group=user.pw_gid, cwd=user.pw_dir)

        def xdotool(*arguments: str) -> str:
            return run("xdotool", *arguments, env=variables, check=False)

        def type_task() -> object:
            # Nothing tells when the page is ready for keys, so the first of them may be lost.
            xdotool("key", "ctrl+n", "ctrl+a", "type", task)
            xdotool("key", "Return")
            return within(10, lambda: any(task in prompt_of(request) for _, request in model.requests))

        shown = within(PATIENCE, lambda: xdotool("search", "--onlyvisible", "--name", "^Errand$"))
        check("the launcher entry opens the window", shown)
        # With no window manager, keys go to the window under the pointer.
        xdotool("mousemove", "600", "100")
        check("a typed task reaches the model", within(PATIENCE, type_task))
        check("the browser reads the page", within(PATIENCE, lambda: results) and PAGE_TEXT in results[0], results)
        thread = json.loads(errand("threads", "--json").splitlines()[0])["id"]
        within(PATIENCE, lambda: "run_finished" in errand("export", thread))
        check("the command line sees the answer", ANSWER in errand("export", thread))
        check_sandbox(user)

        xdotool("key", "ctrl+q")
        check("quitting ends the app", within(PATIENCE, lambda: not processes_of(user, "errand-desktop")))
        check("and its browser", within(PATIENCE, lambda: not processes_of(user, "--user-data-dir")))


def check_sandbox(user: pwd.struct_passwd) -> None:
    (app,) = processes_of(user, "errand-desktop")
    renderers = processes_of(user, "--type=renderer")
    check("Chromium runs without --no-sandbox", renderers and not processes_of(user, "--no-sandbox"))
    check("its renderers have no network", all(one["network"] != app["network"] for one in renderers))
    filters = min(int(one["Seccomp_filters"]) for one in renderers)
    check("its renderers' system calls are filtered", filters > int(app["Seccomp_filters"]))


def main(package: Path) -> None:
    if os.geteuid() != 0:
        sys.exit("This installs a package and adds a user, so run it as root.")
    if run("dpkg", "--status", "errand", check=False, stderr=subprocess.DEVNULL):
        sys.exit("Errand is installed already, and this would remove it. Run it on another computer.")
    files = [Path("/usr", path) for path in INSTALLED]
    with ExitStack() as stack:
        stack.callback(run, "dpkg", "--purge", "errand")
        run("apt-get", "install", "--yes", "--no-remove", "--no-install-recommends", package.resolve())
        check("the package holds both binaries, the entry, icons and completions", all(map(Path.is_file, files)))
        name = f"errand-test-{secrets.token_hex(3)}"
        run("useradd", "--create-home", name)
        user = pwd.getpwnam(name)
        stack.callback(run, "userdel", "--remove", name, stderr=subprocess.DEVNULL)
        stack.callback(within, PATIENCE, lambda: not processes_of(user, ""))
        use(user)
    check("removing it leaves none of its files", not any(map(Path.exists, files)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
