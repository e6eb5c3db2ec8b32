//! The system calls that lead round a limited view of the files, and the filters that refuse them.

use std::io;

use rustix::process::Pid;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

/// An argument's index, and how it compares with a value.
type Condition = (u8, SeccompCmpOp, i32);
/// A call is refused if all the conditions of any one case hold. With no cases, it always is.
type Refusal = (libc::c_long, Vec<Vec<Condition>>);

const SOCKET_KIND: u64 = 0xf;
const X32_CALLS: u32 = 0x4000_0000;
const FCHMODAT2: libc::c_long = 452;
const F_SETOWN_EX: i32 = 15;
const FIOSETOWN: i32 = 0x8901;
const SIOCSPGRP: i32 = 0x8902;

/// Without the network, such a command still has a loopback of its own to open sockets on.
pub(super) fn for_namespaces() -> io::Result<BpfProgram> {
    compile(everywhere(true), libc::EPERM)
}

/// Adds what namespaces would have kept apart: the network, System V memory, and other programs.
pub(super) fn for_landlock(network: bool, signals: bool) -> io::Result<BpfProgram> {
    let mut refusals = everywhere(network);
    refusals.extend(always(&[
        libc::SYS_shmget,
        libc::SYS_shmat,
        libc::SYS_shmctl,
        libc::SYS_mq_open,
        libc::SYS_mq_unlink,
    ]));
    refusals.extend(always(&[libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl]));
    refusals.extend(always(&[libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl]));
    refusals.extend(always(&[libc::SYS_inotify_add_watch, libc::SYS_fanotify_init, libc::SYS_ioprio_set]));
    let on_another =
        [libc::SYS_prlimit64, libc::SYS_sched_setaffinity, libc::SYS_sched_setscheduler, libc::SYS_sched_setattr];
    refusals.extend(on_another.map(|call| (call, vec![vec![(0, Ne, 0)]])));
    refusals.push((libc::SYS_setpriority, vec![vec![(0, Ne, 0)], vec![(1, Ne, 0)]]));
    if !signals {
        refusals.push((libc::SYS_kill, vec![vec![(0, Ne, 0), (1, Ne, 0)]]));
        refusals.extend(always(&[libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_pidfd_send_signal]));
        refusals.extend(always(&[libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo]));
        // A descriptor can be set to signal its owner.
        refusals.push((libc::SYS_fcntl, vec![vec![(1, Eq, libc::F_SETOWN)], vec![(1, Eq, F_SETOWN_EX)]]));
        refusals.push((libc::SYS_ioctl, vec![vec![(1, Eq, FIOSETOWN)], vec![(1, Eq, SIOCSPGRP)]]));
    }
    compile(refusals, libc::EPERM)
}

/// Keeps every process in `group`, so that one signal ends them all. Leaving seems to succeed, which lets `setsid`
/// and `timeout` work, and so does signalling the group that the caller then believes to be its own.
pub(super) fn for_group(group: Pid) -> io::Result<BpfProgram> {
    let ignored = vec![
        (libc::SYS_setsid, Vec::new()),
        (libc::SYS_setpgid, vec![vec![(1, Ne, group.as_raw_pid())]]),
        (libc::SYS_kill, vec![vec![(0, Eq, 0)]]),
    ];
    compile(ignored, 0)
}

/// As the kernel reads it.
pub(super) fn to_bytes(program: &BpfProgram) -> Vec<u8> {
    let bytes =
        |step: &sock_filter| [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat();
    program.iter().flat_map(bytes).collect()
}

fn everywhere(internet_sockets: bool) -> Vec<Refusal> {
    let other_family = [libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK].map(|family| (0, Ne, family)).to_vec();
    // Resolving a name asks for the routes.
    let other_netlink = vec![(0, Eq, libc::AF_NETLINK), (2, Ne, libc::NETLINK_ROUTE)];
    // Either end of a datagram pair can still send to any address.
    let datagrams = [libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| vec![(1, MaskedEq(SOCKET_KIND), kind)]);
    let new_user = vec![vec![(0, MaskedEq(libc::CLONE_NEWUSER.cast_unsigned().into()), libc::CLONE_NEWUSER)]];
    let mut refusals = vec![
        (libc::SYS_socket, if internet_sockets { vec![other_family, other_netlink] } else { Vec::new() }),
        (libc::SYS_socketpair, datagrams.into_iter().chain([vec![(0, Ne, libc::AF_UNIX)]]).collect()),
        (libc::SYS_clone, new_user.clone()),
        (libc::SYS_unshare, new_user),
    ];
    // A setuid program would outlast the sandbox.
    let sets_id =
        |mode| [libc::S_ISUID, libc::S_ISGID].map(|bit| vec![(mode, MaskedEq(bit.into()), bit.cast_signed())]).to_vec();
    refusals.extend([(libc::SYS_fchmod, sets_id(1)), (libc::SYS_fchmodat, sets_id(2)), (FCHMODAT2, sets_id(2))]);
    #[cfg(target_arch = "x86_64")]
    refusals.push((libc::SYS_chmod, sets_id(1)));
    refusals.extend(always(&[libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key]));
    // A ring opens sockets without the call that is filtered.
    refusals.extend(always(&[libc::SYS_io_uring_setup, libc::SYS_io_uring_enter, libc::SYS_io_uring_register]));
    refusals.extend(always(&[libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev]));
    refusals.extend(always(&[libc::SYS_pidfd_getfd, libc::SYS_setns, libc::SYS_syslog]));
    refusals.extend(always(&[libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd]));
    refusals
}

fn always(calls: &[libc::c_long]) -> impl Iterator<Item = Refusal> {
    calls.iter().map(|&call| (call, Vec::new()))
}

fn compile(refusals: Vec<Refusal>, error: i32) -> io::Result<BpfProgram> {
    let condition = |(index, comparison, value): Condition| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value.cast_unsigned().into())
    };
    let case = |conditions: Vec<_>| SeccompRule::new(conditions.into_iter().map(condition).collect::<Result<_, _>>()?);
    let build = || -> Result<BpfProgram, BackendError> {
        let rules = refusals
            .into_iter()
            .map(|(call, cases)| Ok((call, cases.into_iter().map(case).collect::<Result<_, _>>()?)));
        let (rules, refuse) =
            (rules.collect::<Result<_, BackendError>>()?, SeccompAction::Errno(error.cast_unsigned()));
        SeccompFilter::new(rules, SeccompAction::Allow, refuse, std::env::consts::ARCH.try_into()?)?.try_into()
    };
    Ok(unfilterable().into_iter().chain(build().map_err(io::Error::other)?).collect())
}

/// Makes two kinds of call seem not to exist: the x32 ones, which are the same calls under other numbers, and
/// `clone3`, whose flags a filter cannot read. The C library then uses `clone`.
fn unfilterable() -> [sock_filter; 4] {
    let step = |code: u32, jt, jf, k| sock_filter { code: code as u16, jt, jf, k };
    [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, 0, X32_CALLS),
        step(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, 0, 1, libc::SYS_clone3 as u32),
        step(libc::BPF_RET | libc::BPF_K, 0, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS.cast_unsigned()),
    ]
}
