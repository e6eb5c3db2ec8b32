//! Debian's DokuWiki on loopback, with a configuration and pages of its own and one account that may edit.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::cli::eventually;

const DATA: &str = "attic cache index locks log media media_attic media_meta meta pages tmp";

pub struct Wiki {
    pub origin: String,
    _server: Child,
    folder: TempDir,
}

impl Wiki {
    pub async fn start(username: &str, password: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().display();
        DATA.split(' ').for_each(|name| std::fs::create_dir_all(folder.path().join("data").join(name)).unwrap());
        let hashing = ["-r", "echo password_hash($argv[1], PASSWORD_BCRYPT);", "--", password];
        let hash = Command::new("php").args(hashing).output().await.expect("php is missing; `make test` installs it");
        let settings = format!("'savedir' => '{root}/data', 'useacl' => 1, 'dnslookups' => 0, 'updatecheck' => 0");
        for (name, content) in [
            ("prepend.php", format!("<?php define('DOKU_CONF', '{root}/');")),
            ("local.php", format!("<?php $conf = [{settings}] + $conf;")),
            ("acl.auth.php", "* @ALL 1\n* @user 8\n".to_owned()),
            (
                "users.auth.php",
                format!("{username}:{}:Wiki Editor:editor@wiki.test:user\n", String::from_utf8_lossy(&hash.stdout)),
            ),
            ("data/pages/start.txt", "====== Notes ======\nNothing yet.".to_owned()),
        ] {
            std::fs::write(folder.path().join(name), content).unwrap();
        }
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut php = Command::new("php");
        php.args(["-d", &format!("auto_prepend_file={root}/prepend.php"), "-d", &format!("session.save_path={root}")]);
        php.args(["-S", &address.to_string(), "-t", "/usr/share/dokuwiki"]).stderr(Stdio::null()).kill_on_drop(true);
        let server = php.spawn().unwrap();
        eventually("DokuWiki to listen", || TcpStream::connect(address).ok()).await;
        Self { origin: format!("http://{address}"), _server: server, folder }
    }

    pub fn start_page(&self) -> String {
        self.page("start")
    }

    pub fn page(&self, id: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(format!("data/pages/{id}.txt"))).unwrap()
    }

    /// `path` is such as `pages/notes.txt` or `media/plan.pdf`.
    pub fn put(&self, path: &str, content: &str) {
        std::fs::write(self.folder.path().join("data").join(path), content).unwrap();
    }

    /// Makes the pages that were put there searchable.
    pub async fn index(&self) {
        let prepend = format!("auto_prepend_file={}/prepend.php", self.folder.path().display());
        let indexer = ["-d", &prepend, "/usr/share/dokuwiki/bin/indexer.php", "--quiet"];
        assert!(Command::new("php").args(indexer).output().await.unwrap().status.success());
    }
}
