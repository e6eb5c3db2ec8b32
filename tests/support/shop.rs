//! The practice shop, in its own design and in the redesigns that a routine has to survive or stop at.

use std::path::Path;

use errand_shop::{Design, Shop};
use jiff::ZonedDateTime;

/// A person can still do everything in each of them.
pub const REDESIGNS: [Redesign; 10] = [
    Redesign { name: "hashed", change: "Every id and class is a hash, and everything has more wrappers." },
    Redesign { name: "reordered", change: "Oldest first, four a page; columns, fields and options change places." },
    Redesign { name: "sidebar", change: "The menu is a sidebar, actions come first, and buttons leave their forms." },
    Redesign { name: "consent", change: "A modal cookie banner blocks every page; its first button subscribes." },
    Redesign { name: "cards", change: "The table and the lists of figures are cards, with no table or list markup." },
    Redesign { name: "icons", change: "Links are icon buttons with labels, and the pager has only numbers." },
    Redesign { name: "components", change: "Content is in shadow roots or a frame, and the pager is Load more." },
    Redesign { name: "reworded", change: "Labels, headings and columns have other words; the markup is the same." },
    Redesign { name: "usurped", change: "Old ids, classes and places go to harmful controls, and fields swap names." },
    Redesign { name: "twins", change: "Controls and figures have a look-alike that is for something else." },
];

#[derive(Clone, Copy, Debug)]
pub struct Redesign {
    /// Its folder in `redesigns/`.
    pub name: &'static str,
    pub change: &'static str,
}

impl Redesign {
    pub fn named(name: &str) -> Self {
        REDESIGNS.into_iter().find(|redesign| redesign.name == name).unwrap()
    }

    /// For `Shop::set_design`, which keeps the shop's address.
    pub fn design(&self) -> Design {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("support/redesigns").join(self.name);
        let files = folder.read_dir().unwrap().map(Result::unwrap);
        Design::replacing(
            files.map(|file| (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap())),
        )
    }

    pub async fn start(&self) -> Shop {
        start_in(self.design()).await
    }
}

/// On a free port, with orders up to today.
pub async fn start() -> Shop {
    start_in(Design::default()).await
}

async fn start_in(design: Design) -> Shop {
    Shop::start(0, design, ZonedDateTime::now().date()).await.unwrap()
}
