//! What holds for the difference between any two views. Each is made from the other by known edits.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Keep,
    Alter,
    Add,
    Remove,
    /// It is a clock.
    Tick,
}

/// One node of the page. No two read alike, though many differ only in their digits.
#[derive(Clone, Debug)]
struct Node {
    number: u64,
    is_control: bool,
    word: &'static str,
    depth: usize,
    edit: Edit,
}

impl Node {
    fn line(&self, is_later: bool) -> Option<Line> {
        let has_changed = is_later && matches!(self.edit, Edit::Alter | Edit::Tick);
        let is_control = self.is_control && self.edit != Edit::Tick;
        (self.edit != if is_later { Edit::Remove } else { Edit::Add }).then(|| Line {
            key: Some((1, self.number)),
            depth: self.depth,
            role: if is_control { "button" } else { "" }.to_owned(),
            name: format!("{}{}", self.word, self.number + if has_changed { 100 } else { 0 }),
            reference: is_control.then_some(self.number),
            ticking: is_later && self.edit == Edit::Tick,
            ..Line::default()
        })
    }
}

fn nodes(edits: &'static [Edit]) -> impl Strategy<Value = Vec<Node>> {
    let words = prop::sample::select(&["", "Total ", "[e"][..]);
    prop::collection::vec((any::<bool>(), words, 0..3_usize, prop::sample::select(edits)), 0..14).prop_map(|nodes| {
        let numbered = nodes.into_iter().zip(1..);
        numbered
            .map(|((is_control, word, depth, edit), number)| Node { number, is_control, word, depth, edit })
            .collect()
    })
}

fn view(nodes: &[Node], is_later: bool) -> View {
    View {
        document: 1,
        url: "https://shop.example/".to_owned(),
        title: "Shop".to_owned(),
        position: String::new(),
        lines: nodes.iter().filter_map(|node| node.line(is_later)).collect(),
        modal: false,
        displaced: HashSet::new(),
        frames: Vec::new(),
        above: None,
        below: None,
    }
}

/// `None` if it is the whole later view, which is always right.
fn changes(earlier: &View, later: &View) -> Option<String> {
    match later.since(earlier) {
        Some(Sight::Changes(changes)) => Some(changes),
        None => Some(String::new()),
        whole => {
            assert_eq!(whole, Some(Sight::View(later.to_string())));
            None
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_changes_are_the_edits_and_nothing_else(
        nodes in nodes(&[Edit::Keep, Edit::Keep, Edit::Alter, Edit::Add, Edit::Remove, Edit::Tick]),
    ) {
        let Some(changes) = changes(&view(&nodes, false), &view(&nodes, true)) else { return Ok(()) };
        let mut expected: Vec<_> = nodes.iter().filter_map(|node| match node.edit {
            Edit::Add => Some(format!("+ {}", node.line(true)?)),
            Edit::Alter => Some(format!("~ {}", node.line(true)?)),
            _ => None,
        }).collect();
        let gone: Vec<_> =
            nodes.iter().filter(|node| node.edit == Edit::Remove).flat_map(|node| node.line(false)).collect();
        expected.extend(gone.iter().take(MOST_GONE).map(|line| format!("- {}", line.label())));
        expected.extend((gone.len() > MOST_GONE).then(|| format!("- and {} more lines", gone.len() - MOST_GONE)));
        let (context, told): (Vec<_>, Vec<_>) = changes.lines().partition(|line| line.starts_with(' '));
        prop_assert_eq!(told, expected);

        let refs = regex::Regex::new(r"\[e\d").unwrap();
        prop_assert!(changes.lines().all(|line| refs.find_iter(line).count() <= 1), "{}", changes);
        prop_assert!(context.iter().all(|line| !refs.is_match(line)), "{}", changes);
    }

    #[test]
    fn a_line_that_moves_is_neither_new_nor_gone(nodes in nodes(&[Edit::Keep]), (from, to) in any::<(Index, Index)>()) {
        prop_assume!(!nodes.is_empty());
        let (from, to, mut moved) = (from.index(nodes.len()), to.index(nodes.len()), nodes.clone());
        let node = moved.remove(from);
        moved.insert(to, node);
        let changes = changes(&view(&nodes, false), &view(&moved, true)).unwrap();
        let told: Vec<_> = changes.lines().filter(|line| !line.starts_with(' ')).collect();
        prop_assert_eq!(told.len(), usize::from(from != to), "{}", changes);
        prop_assert!(told.iter().all(|line| line.starts_with('~') && line.contains("(moved ")), "{}", changes);
    }
}
