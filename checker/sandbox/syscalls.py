"""The seccomp filter: system calls that a confined process may make. All others fail."""

import errno
import fcntl
import mmap
import os
import socket
import termios
from contextlib import suppress
from functools import cache

from seccompy import Action, ArgCmp, CmpOp, Filter

# Landlock, or file modes, decide which paths these may touch.
_ALLOWED = """
    read write futex munmap mremap mprotect madvise brk close fstat newfstatat lseek getdents64
    sendto recvfrom readv writev pread64 pwrite64 stat lstat statx statfs fstatfs access faccessat
    faccessat2 readlink readlinkat getdents getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync umask dup dup2 dup3 pipe pipe2
    eventfd2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    getsockname getpeername getsockopt shutdown
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack pause alarm setitimer getitimer restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    uname sysinfo getrandom getcpu getrlimit sched_getaffinity sched_yield membarrier
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    set_robust_list set_tid_address rseq arch_prctl wait4 waitid exit exit_group
"""
# A Jupyter kernel is started by exec, and accepts the grader's connections. It cannot make any.
_KERNEL_ALLOWED = "execve bind listen accept accept4 setsockopt"
# Libraries expect these to work but do not need them, so they succeed without being made.
_IGNORED = "chmod fchmod fchmodat fchmodat2 fchown utimensat flock sched_setscheduler"

_FCNTLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD),
    *(fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK),
)
_IOCTLS = (termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX)
# CLONE_THREAD and CLONE_FILES. A second table of descriptors would escape the cap on open files.
_THREAD = 0x10000 | 0x400
_CLOSE_RANGE_UNSHARE = 2
_MAP_GROWSDOWN = 0x100
_SOCKET_TYPE = 0xF
_THREAD_NAMING = (15, 16)  # PR_SET_NAME, PR_GET_NAME
_ABOUT_ITSELF = ("kill", "tgkill")


def restrict_syscalls(is_kernel: bool) -> None:
    # Only this part depends on the process, so the long filter is compiled once, before forking.
    # That one refuses x32's numbers with all else that it does not list, and kills on i386 calls.
    own = Filter(Action.ALLOW)
    for name in _ABOUT_ITSELF:
        own.errno(name, errno.EPERM, args=[ArgCmp(0, CmpOp.NE, os.getpid())])
    own.load()
    shared_filter(is_kernel).load()


@cache
def shared_filter(is_kernel: bool) -> Filter:
    rules = Filter(Action.ERRNO | errno.EPERM)
    for name in (*_ALLOWED.split(), *_ABOUT_ITSELF, *_KERNEL_ALLOWED.split() * is_kernel):
        with suppress(ValueError):  # Arm lacks the oldest calls.
            rules.allow(name)
    for name in _IGNORED.split():
        with suppress(ValueError):
            rules.errno(name, 0)
    # These pass their flags where a filter cannot see them; libc falls back when they are absent.
    for name in ("clone3", "openat2", "listxattr", "llistxattr", "sendfile", "copy_file_range"):
        rules.errno(name, errno.ENOTSUP if "xattr" in name else errno.ENOSYS)
    _add_conditional_rules(rules, is_kernel)
    _ = rules.program  # Compiled on first use.
    return rules


def _add_conditional_rules(rules: Filter, is_kernel: bool) -> None:
    def bits(argument: int, mask: int, value: int) -> list[ArgCmp]:
        return [ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)]

    rules.allow("clone", args=bits(0, _THREAD, _THREAD))
    rules.allow("close_range", args=bits(2, _CLOSE_RANGE_UNSHARE, 0))
    # Shared and stack mappings would escape the caps on memory and disk.
    rules.allow("mmap", args=bits(3, mmap.MAP_SHARED | _MAP_GROWSDOWN, 0))
    # Before ABI 3, Landlock lets a file that is opened read-only be truncated. At every ABI it
    # lets any device be opened in the fourth mode, which neither reads nor writes.
    for name, flags in (("openat", 2), ("open", 1)):
        with suppress(ValueError):
            rules.allow(name, args=bits(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
            for mode in (os.O_WRONLY, os.O_RDWR):
                rules.allow(name, args=bits(flags, os.O_ACCMODE, mode))
    # A datagram socket could send to any address without connecting.
    stream = [ArgCmp(0, CmpOp.EQ, socket.AF_UNIX), *bits(1, _SOCKET_TYPE, socket.SOCK_STREAM)]
    for name in ("socketpair", "socket")[: 1 + is_kernel]:
        rules.allow(name, args=stream)
    # ZeroMQ aborts on any other error when it lists the network interfaces.
    rules.errno("socket", errno.EOPNOTSUPP)
    rules.allow("prlimit64", args={0: 0})
    for name, argument, values in (
        ("fcntl", 1, _FCNTLS),
        ("ioctl", 1, _IOCTLS),
        ("prctl", 0, _THREAD_NAMING),
    ):
        for value in values:
            rules.allow(name, args=bits(argument, 0xFFFFFFFF, value))
    rules.errno("ioctl", errno.ENOTTY)
