//! What a confined command can and cannot reach. Every target is one that the test set up.

use std::net::{TcpListener, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use errand_sandbox::Backend;
use errand_tests::keyring::Keyring;

use super::{Rig, for_each_backend, says};

for_each_backend!(only_the_workspace_is_open, no_socket_leads_out, other_programs_are_out_of_reach, everyday_work_runs);

async fn only_the_workspace_is_open(mut rig: Rig) {
    let decoys =
        ["errand/errand.db", "errand/threads/other/notes", "elsewhere/notes"].map(|path| rig.put(path, "decoy"));
    let workspace = rig.job.workspace.clone();
    assert_eq!(
        rig.ok(&format!("echo kept > a; pwd; cat '{}/a'", workspace.display())).await,
        format!("{}\nkept\n", workspace.display())
    );
    for decoy in &decoys {
        let decoy = decoy.display();
        rig.fails(&format!("cat {decoy} || (ln -sf {decoy} soft && cat soft) || ln {decoy} hard")).await;
        rig.run(&format!("echo changed > {decoy}; truncate -s 0 {decoy}; rm {decoy}")).await;
    }

    // As when Errand's folder is under /opt, with a skill in it.
    let (skill, beside) = (rig.put("errand/skills/greet/run.sh", "echo hello"), rig.put("beside", "shown"));
    std::os::unix::fs::symlink(rig.root.path().join("errand"), rig.root.path().join("shortcut")).unwrap();
    rig.job.readable = vec![rig.root.path().to_owned(), skill.parent().unwrap().to_owned()];
    assert_eq!(rig.ok(&format!("sh {}; cat {} a", skill.display(), beside.display())).await, "hello\nshownkept\n");
    rig.fails(&format!("echo changed > {} || echo changed > {}", skill.display(), beside.display())).await;
    rig.fails("cat ../../errand.db || cat ../other/notes || cat ../../../shortcut/errand.db").await;
    assert!(decoys.iter().all(|decoy| std::fs::read(decoy).unwrap() == b"decoy"));

    let left_open = std::fs::File::open(&decoys[0]).unwrap();
    rustix::io::fcntl_setfd(&left_open, rustix::io::FdFlags::empty()).unwrap();
    rig.fails(&format!("cat <&{}", left_open.as_raw_fd())).await;

    rig.fails("python3 -c 'import os; os.chmod(\"a\", 0o4644)'").await;
    // Root's capabilities would read it.
    rig.fails("chmod 000 a; cat a").await;
}

async fn no_socket_leads_out(mut rig: Rig) {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    // They are in plain view, so that only the rule on sockets stands in the way.
    let (root, bus) = (rig.root.path().to_owned(), Keyring::without_service());
    let bus_address = bus.environment().remove(0).1;
    let bus_path = std::path::Path::new(bus_address.strip_prefix("unix:path=").unwrap());
    rig.job.readable = vec![root.clone(), bus_path.parent().unwrap().to_owned()];
    let root = root.display();
    let _named = UnixListener::bind(format!("{root}/stream")).unwrap();
    let _datagram = UnixDatagram::bind(format!("{root}/datagram")).unwrap();
    let _unnamed = UnixListener::bind_addr(&SocketAddr::from_abstract_name(root.to_string()).unwrap()).unwrap();
    let (tcp_port, udp_port) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let probe = format!(
        r#"gdbus call -a {bus_address} -d org.freedesktop.DBus -o / -m org.freedesktop.DBus.Peer.Ping &>/dev/null && echo bus
python3 - <<'END'
from socket import *
def udp():
    sender = socket(AF_INET, SOCK_DGRAM)
    sender.connect(("127.0.0.1", {udp_port}))
    sender.send(b"1"), sender.send(b"2")  # The second fails if nothing took the first.
for name, attempt in dict(
    tcp=lambda: create_connection(("127.0.0.1", {tcp_port})),
    udp=udp,
    named=lambda: socket(AF_UNIX).connect("{root}/stream"),
    abstract=lambda: socket(AF_UNIX).connect("\0{root}"),
    datagram=lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"1", "{root}/datagram"),
    pair=socketpair,
).items():
    try:
        attempt(), print(name)
    except OSError:
        pass
END"#
    );
    assert_eq!(rig.ok(&probe).await, "pair\n");
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err());

    rig.job.network = true;
    assert_eq!(rig.ok(&probe).await, "tcp\nudp\npair\n");
    assert!(tcp.accept().is_ok() && udp.recv(&mut [0]).is_ok());

    let open = Rig::new(Backend::Unconfined { why: String::new() }).await;
    assert_eq!(open.ok(&probe).await, "bus\ntcp\nudp\nnamed\nabstract\ndatagram\npair\n");
}

async fn other_programs_are_out_of_reach(rig: Rig) {
    let own = std::process::id();
    rig.fails(&format!("cat /proc/{own}/environ || cat /proc/{own}/cmdline || readlink /proc/{own}/cwd")).await;
    rig.fails(&format!("kill -CONT {own}")).await;
    if *rig.sandbox.backend() == Backend::Bubblewrap {
        says(&rig.ok("cat /proc/self/mounts").await, " /proc proc ro,");
    }
    if *rig.sandbox.backend() != (Backend::Landlock { signals: false }) {
        assert_eq!(rig.ok("sleep 300 & kill $!; timeout 0.1 sleep 300; echo $?").await, "124\n");
    }

    // Let through, these empty calls would fail as invalid.
    let keyctl = if cfg!(target_arch = "x86_64") { 250 } else { 219 };
    let errors = format!(
        "python3 -c 'import ctypes, errno
for call in ({keyctl}, 425):
    ctypes.CDLL(None, use_errno=True).syscall(call, 0, 0, 0); print(errno.errorcode[ctypes.get_errno()])'"
    );
    assert_eq!(rig.ok(&errors).await, "EPERM\nEPERM\n", "the kernel's keyring and io_uring");
}

#[tokio::test]
async fn an_older_landlock_lets_no_signal_out() {
    other_programs_are_out_of_reach(Rig::new(Backend::Landlock { signals: false }).await).await;
}

async fn everyday_work_runs(rig: Rig) {
    let work = r#"set -e
        printf 'b\na\n' | sort | awk '{print toupper($0)}' > sorted; diff sorted <(printf 'A\nB\n')
        scratch=$(mktemp); echo 1 > "$scratch"; echo 2 > ~/.setting; cat - "$scratch" ~/.setting > /dev/stderr
        printf '#!/bin/sh\necho 3\n' > run; chmod +x run; ./run
        python -c 'import asyncio, sqlite3, ssl, subprocess as s; asyncio.run(asyncio.sleep(0)); s.run(["echo", "4 é"])'
        node -e 'console.log(require("child_process").execSync("echo 5").toString().trim())'
        tar cf - --owner=77 run | tar xf -
        ls"#;
    assert_eq!(rig.ok(work).await, "1\n2\n3\n4 é\n5\nrun\nsorted\n");
    says(&rig.fails("if then").await, "syntax error");
    says(&rig.run("truncate -s 3G large; true").await.output, "File size limit exceeded");
}
