"""Run a command, and end it and all below it once a pipe closes.

Usage: ``watcher.py PIPE WORDS_OF_CLEANUP CLEANUP... COMMAND...``

The pipe closes when hipwright ends in any way, `kill -9` included. A process group would not do,
because ninja starts each job in a group of its own.

This starts once for every command, and importing subprocess, json and glob would double its cost.
"""

import ctypes
import os
import select
import signal
import sys
import time
from collections.abc import Sequence

PR_SET_CHILD_SUBREAPER = 36
GRACE_SECONDS = 2
CANNOT_RUN = 127


def descendants() -> "list[int]":
    parents = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open("/proc/" + name + "/stat", "rb") as stream:
                state, parent = stream.read().rpartition(b")")[2].split()[:2]
        except OSError:
            continue
        if state != b"Z":
            parents[int(name)] = int(parent)
    found = [os.getpid()]
    for process in found:
        found.extend(child for child, parent in parents.items() if parent == process)
    return found[1:]


def send(number: int) -> None:
    for process in descendants():
        try:
            os.kill(process, number)
        except OSError:
            continue


def end_tree() -> None:
    """End a process and its descendants.

    An interrupt comes first, so that ninja and mmdebstrap can tidy up.
    """
    send(signal.SIGINT)
    started = time.monotonic()
    while descendants() and time.monotonic() < started + 5 * GRACE_SECONDS:
        if time.monotonic() > started + GRACE_SECONDS:
            send(signal.SIGKILL)
        time.sleep(0.05)


def start(command: "list[str]", redirections: "Sequence[tuple[object, ...]]" = ()) -> int:
    """Start a program with none of this process's locks and pipes, and return its process id."""
    others = [int(name) for name in os.listdir("/proc/self/fd") if int(name) > 2]
    actions = [*redirections, *((os.POSIX_SPAWN_CLOSE, other) for other in others)]
    # Python ignores these signals, and a program would inherit that.
    ignored = (signal.SIGPIPE, signal.SIGXFSZ)
    return os.posix_spawnp(command[0], command, os.environ, file_actions=actions, setsigdef=ignored)


def main(pipe: int, cleanup: "list[str]", command: "list[str]") -> int:
    # A signal to hipwright's group must not end the watcher. In a session of its own, it would
    # get a share of the CPU of its own, whatever `nice` says.
    os.setpgid(0, 0)
    # A container's processes belong to its engine, which also keeps helpers that must live on.
    if not cleanup:
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    child_ended, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        child = start(command)
    except OSError as error:
        sys.stderr.write("error: cannot run {}: {}\n".format(command[0], error.strerror))
        return CANNOT_RUN
    while True:
        ended, status = os.waitpid(child, os.WNOHANG)
        if ended:
            break
        if pipe in select.select([pipe, child_ended], [], [])[0]:
            if cleanup:
                silent = [(os.POSIX_SPAWN_OPEN, out, os.devnull, os.O_WRONLY, 0) for out in (1, 2)]
                os.waitpid(start(cleanup, silent), 0)
            end_tree()
            return 128 + signal.SIGINT
        os.read(child_ended, 4096)
    code = os.waitstatus_to_exitcode(status)
    if code < 0 and not cleanup:
        end_tree()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    cleanup_end = 3 + int(sys.argv[2])
    sys.exit(main(int(sys.argv[1]), sys.argv[3:cleanup_end], sys.argv[cleanup_end:]))
