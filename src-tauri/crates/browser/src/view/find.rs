//! Searches the whole of a tab, frames included, and gives every match a ref.

use serde_json::json;

use super::collect::Tree;
use super::render;
use crate::turn::Need;
use crate::{Context, Error, Result};

pub enum Query {
    /// Matched whatever its case and spacing.
    Text(String),
    /// A JavaScript regular expression, bare or as `/pattern/flags`.
    Pattern(String),
}

pub struct Found {
    /// The matches with what stands around them, as lines of a view.
    pub text: String,
    pub matches: usize,
    /// Further places that hold the words. Some may be hidden.
    pub more: usize,
    /// Places that hold the words but are not displayed, such as a closed section.
    pub folded: usize,
    /// False when the page was too large to search to its end.
    pub whole: bool,
}

impl Query {
    fn source_and_flags(&self) -> (String, String) {
        match self {
            Self::Text(text) => {
                let escape = |word: &str| regex::escape(word).replace(['\'', '’'], "['’]");
                (text.split_whitespace().map(escape).collect::<Vec<_>>().join(" "), "i".to_owned())
            }
            Self::Pattern(pattern) => match pattern.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
                Some((source, flags)) if flags.chars().all(|flag| "gimsuy".contains(flag)) => {
                    (source.to_owned(), flags.replace(['g', 'y'], ""))
                }
                _ => (pattern.clone(), String::new()),
            },
        }
    }
}

impl Context {
    pub async fn find(&self, query: &Query, most: usize) -> Result<Found> {
        let (source, flags) = query.source_and_flags();
        if source.is_empty() {
            return Err(Error::Invalid("There is nothing to search for.".to_owned()));
        }
        let mut turn = self.turn(Need::Page).await?;
        turn.check_searchable().await?;
        let request = json!({ "source": source, "flags": flags, "most": most, "backdrop": null });
        let mut tree =
            turn.gather(turn.tab.clone(), "search", request, None, 0).await.map_err(|error| match error {
                Error::Script(message) if message.starts_with("SyntaxError") => Error::Invalid(message),
                error => error,
            })?;
        let mut found = Found { text: String::new(), matches: 0, more: 0, folded: 0, whole: true };
        found.count(&mut tree, most);
        let mut lines = turn.splice(tree).lines;
        // A frame is worth naming only for what was found in it.
        for at in (0..lines.len()).rev() {
            if lines[at].role == "frame" && lines.get(at + 1).is_none_or(|next| next.depth <= lines[at].depth) {
                lines.remove(at);
            }
        }
        render::fit(&mut lines, self.0.view_budget());
        found.text = lines.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        Ok(found)
    }
}

impl Found {
    /// A frame that comes after enough has been found is only counted.
    fn count(&mut self, tree: &mut Tree, most: usize) {
        if self.matches >= most {
            self.more += tree.share.matches;
            tree.share.forget_lines();
        } else {
            self.matches += tree.share.matches;
        }
        self.more += tree.share.unseen;
        self.folded += tree.share.folded;
        self.whole &= !tree.share.cut_short;
        tree.children.iter_mut().flatten().for_each(|child| self.count(child, most));
    }
}
