"""Making a Debian root file system with mmdebstrap, as root or as any user."""

import os
import pwd
import shlex
import shutil
import tempfile
from pathlib import Path

from hipwright import debian_mirror, process
from hipwright.errors import MachineLacks, Unreachable
from hipwright.recipe.toolchain import Addition, Debian
from hipwright.secrets import public_url
from hipwright.toolchain.base import proxies
from hipwright.workspace import GIB

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
SUBORDINATE_IDS = (Path("/etc/subuid"), Path("/etc/subgid"))
_PURPOSE = "making a root file system"
_APT = ["apt-get", "--yes", "-o", "Acquire::Retries=3", "-o", "Dpkg::Use-Pty=false"]


def _scratch_folder() -> str:
    # A user's mmdebstrap works under other ids, which cannot enter a private home folder.
    return os.environ.get("TMPDIR", "/var/tmp")


def check_subordinate_ids(user: str, uid: int) -> None:
    for file in SUBORDINATE_IDS:
        lines = file.read_text().splitlines() if file.exists() else []
        if not {user, str(uid)} & {line.partition(":")[0] for line in lines}:
            raise MachineLacks(
                f"{file} gives {user} no subordinate ids, and {_PURPOSE} needs them",
                "Give it a range that no other user has, such as: sudo usermod "
                f"--add-subuids 1000000-1065535 --add-subgids 1000000-1065535 {user}",
            )
    process.require("newuidmap", "uidmap", _PURPOSE)


def _check_signature(release: bytes, address: str) -> None:
    with tempfile.NamedTemporaryFile() as file:
        file.write(release)
        file.flush()
        # Debian signs with several keys, and gpgv fails unless it knows all of them.
        verify = ["gpgv", "--status-fd=1", f"--keyring={KEYRING}", file.name]
        if "GOODSIG" not in process.capture(process.Command(verify)).text:
            raise MachineLacks(
                f"no key in {KEYRING} has signed {public_url(address)}",
                "Install a newer debian-archive-keyring, or check that the mirror is Debian's.",
            )


def check(debian: Debian) -> None:
    process.require("mmdebstrap", "mmdebstrap", _PURPOSE)
    process.require("gpgv", "gpgv", _PURPOSE)
    if not KEYRING.exists():
        raise MachineLacks(
            f"Debian's keyring is not installed, and {_PURPOSE} needs it",
            "On Debian or Ubuntu: sudo apt-get install debian-archive-keyring",
        )
    if uid := os.getuid():
        names = [each.pw_name for each in pwd.getpwall() if each.pw_uid == uid]
        check_subordinate_ids(names[0] if names else str(uid), uid)
        if shutil.disk_usage(_scratch_folder()).free < debian.disk_gib * GIB:
            raise MachineLacks(
                f"{_PURPOSE} needs {debian.disk_gib:g} GiB in {_scratch_folder()} for a while",
                "Set TMPDIR to a folder with that room, which every user can enter.",
            )
    from hipwright.network import first_bytes

    for suite in (debian.suite, *debian.extra_suites):
        address = f"{debian_mirror.main_mirror()}/dists/{suite}/InRelease"
        try:
            _check_signature(first_bytes(address, 4 * 1024**2), address)
        except Unreachable as error:
            raise Unreachable(error.message, debian_mirror.HINT) from error


def _source_line(mirror: str, suite: str) -> str:
    # A snapshot or a cached copy is past its Valid-Until date. Its signature is still checked.
    return f"deb [check-valid-until=no signed-by={KEYRING}] {mirror} {suite} main"


def installing(debian: Debian, addition: Addition, *apt_flags: str) -> list[str]:
    """Lines for the shell of a root file system."""
    apt = [*_APT, *apt_flags]
    install = [*apt, "install", "--no-install-recommends", *debian.apt_flags]
    commands = [[*apt, "update"], *([*install, *packages] for packages in addition.install)]
    return list(map(shlex.join, commands + [["sh", "-ec", step] for step in addition.setup]))


def _setup_script(debian: Debian, setup: tuple[str, ...]) -> str:
    def append(text: str, path: str) -> str:
        return f"printf '%s\\n' {shlex.quote(text)} >> {path}"

    steps = []
    for suite in debian.extra_suites:
        pin = f"Package: *\nPin: release n={suite}\nPin-Priority: 100\n"
        steps.append(append(pin, "/etc/apt/preferences.d/extra-suites"))
        steps.append(
            append(_source_line(debian_mirror.main_mirror(), suite), "/etc/apt/sources.list")
        )
    steps += installing(debian, Addition(install=debian.install, setup=setup))
    # The host's copies are bound over these.
    return "\n".join([*steps, "touch /etc/hosts /etc/resolv.conf"])


def command(debian: Debian, setup: tuple[str, ...], destination: Path) -> process.Command:
    in_root = shlex.join(
        ["env", "-u", "APT_CONFIG", "-u", "TMPDIR", "sh", "-ec", _setup_script(debian, setup)]
    )
    start = [
        "mmdebstrap", "--mode=unshare", "--variant=apt", "--verbose", "--include=ca-certificates",
        "--dpkgopt=force-unsafe-io", '--aptopt=Acquire::Retries "3"',
        f'--customize-hook=chroot "$1" {in_root}',
    ]  # fmt: skip
    sources = [
        _source_line(url, suite) for suite, url in debian_mirror.suites_of(debian.suite).items()
    ]
    environment = {"PATH": f"{os.environ.get('PATH', os.defpath)}:/usr/sbin:/sbin", **proxies()}
    if not os.getuid():
        argv = [*start, "--format=directory", debian.suite, str(destination), *sources]
        return process.Command(argv, environment)
    # Unpacked from a stream, the files belong to the user and not to subordinate ids.
    unpack = 'mkdir "$0" && "$@" | tar --extract --exclude="./dev/*" --directory "$0"'
    argv = ["bash", "-o", "pipefail", "-c", unpack, str(destination)]
    argv += [*start, "--format=tar", debian.suite, "-", *sources]
    return process.Command(argv, environment | {"TMPDIR": _scratch_folder()}, Path("/"))
