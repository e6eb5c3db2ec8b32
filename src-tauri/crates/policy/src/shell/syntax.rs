//! Finds what a command line would run, wherever in its syntax that stands.

use tree_sitter::{Node, Parser};

use super::place::Place;
use super::wrappers::{self, Inner};

/// How many programs deep, as in `env xargs bash -c`, a command is followed.
const NESTING_LIMIT: usize = 12;

pub(super) enum Step {
    /// `program` has no folder, and `folder` is where it would run, if that is known.
    Run { program: String, arguments: Vec<String>, folder: Option<Place> },
    /// A redirection from or to this path.
    Redirect { path: String, writes: bool },
    /// A function that does nothing but start copies of itself.
    ForkBomb,
}

enum Visit<'tree> {
    Node(Node<'tree>),
    /// A subshell has ended, and its `cd` with it.
    ReturnTo(Option<Place>),
}

struct Reader {
    steps: Vec<Step>,
    folder: Option<Place>,
}

/// What cannot be parsed is passed over, and left for the shell to complain of.
pub(super) fn steps(line: &str, workspace: &str) -> Vec<Step> {
    let mut reader = Reader { steps: Vec::new(), folder: Place::of(workspace) };
    reader.script(line, 0);
    reader.steps
}

impl Reader {
    fn script(&mut self, source: &str, nesting: usize) {
        let mut parser = Parser::new();
        let parsed =
            parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok().and_then(|()| parser.parse(source, None));
        let Some(tree) = parsed else { return };
        // Not recursive, since the caller chooses how deep the tree is.
        let mut pending = vec![Visit::ReturnTo(self.folder.clone()), Visit::Node(tree.root_node())];
        while let Some(visit) = pending.pop() {
            let node = match visit {
                Visit::Node(node) => node,
                Visit::ReturnTo(folder) => {
                    self.folder = folder;
                    continue;
                }
            };
            match node.kind() {
                "command" => self.command(&words_of(node, source), input_of(node, source).as_deref(), nesting),
                "file_redirect" => self.steps.extend(redirect(node, source)),
                "function_definition" if is_fork_bomb(node, source) => self.steps.push(Step::ForkBomb),
                "subshell" | "command_substitution" => pending.push(Visit::ReturnTo(self.folder.clone())),
                _ => {}
            }
            pending.extend(children(node).into_iter().rev().map(Visit::Node));
        }
    }

    fn command(&mut self, words: &[String], input: Option<&str>, nesting: usize) {
        let Some((name, arguments)) = words.split_first().filter(|_| nesting < NESTING_LIMIT) else { return };
        let program = name.rsplit('/').next().unwrap_or(name);
        self.steps.push(Step::Run {
            program: program.to_owned(),
            arguments: arguments.to_vec(),
            folder: self.folder.clone(),
        });
        if matches!(program, "cd" | "pushd" | "popd") {
            let path = arguments.iter().find(|argument| !argument.starts_with('-')).map(String::as_str);
            let path = path.or((program == "cd" && arguments.is_empty()).then_some("~"));
            self.folder = path.and_then(|path| Place::resolve(self.folder.as_ref(), path));
        }
        for inner in wrappers::inner(program, arguments, input) {
            match inner {
                Inner::Command(words) => self.command(words, input, nesting + 1),
                Inner::Script(script) => self.script(&script, nesting + 1),
            }
        }
    }
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn text<'source>(node: Node, source: &'source str) -> &'source str {
    source.get(node.byte_range()).unwrap_or_default()
}

fn words_of(command: Node, source: &str) -> Vec<String> {
    let name = command.child_by_field_name("name").and_then(|name| name.named_child(0));
    let mut cursor = command.walk();
    let arguments = command.children_by_field_name("argument", &mut cursor);
    name.into_iter().chain(arguments).map(|word| unquoted(word, source)).collect()
}

/// Expansions stay as they are written.
fn unquoted(word: Node, source: &str) -> String {
    let written = text(word, source);
    let within = |opening| written.get(opening..written.len().saturating_sub(1)).unwrap_or_default();
    match word.kind() {
        "concatenation" => children(word).into_iter().map(|part| unquoted(part, source)).collect(),
        "raw_string" => within(1).to_owned(),
        "ansi_c_string" => within(2).to_owned(),
        "string" => unescaped(within(1), |c| "\"\\$`".contains(c)),
        "word" => unescaped(written, |_| true),
        _ => written.to_owned(),
    }
}

/// Takes out each backslash that stands before a character which it can escape.
fn unescaped(written: &str, is_escapable: fn(char) -> bool) -> String {
    let (mut text, mut characters) = (String::new(), written.chars().peekable());
    while let Some(character) = characters.next() {
        text.push(characters.next_if(|next| character == '\\' && is_escapable(*next)).unwrap_or(character));
    }
    text
}

/// The here-document or here-string that a command reads.
fn input_of(command: Node, source: &str) -> Option<String> {
    let following = command.next_named_sibling().into_iter();
    children(command).into_iter().chain(following).find_map(|redirect| match redirect.kind() {
        "herestring_redirect" => Some(unquoted(redirect.named_child(0)?, source)),
        "heredoc_redirect" => {
            let body = children(redirect).into_iter().find(|part| part.kind() == "heredoc_body")?;
            Some(text(body, source).to_owned())
        }
        _ => None,
    })
}

fn redirect(node: Node, source: &str) -> Option<Step> {
    let destination = node.child_by_field_name("destination")?;
    let writes = source.get(node.start_byte()..destination.start_byte())?.contains('>');
    Some(Step::Redirect { path: unquoted(destination, source), writes })
}

/// Recursion that can end has a condition or a loop, which this does not look into.
fn is_fork_bomb(function: Node, source: &str) -> bool {
    let (Some(name), Some(body)) = (function.child_by_field_name("name"), function.child_by_field_name("body")) else {
        return false;
    };
    let statements = children(body);
    let commands =
        statements.iter().flat_map(|&node| if node.kind() == "pipeline" { children(node) } else { vec![node] });
    let is_own = |command: &Node| command.kind() == "command" && text(*command, source) == text(name, source);
    let (own, others): (Vec<_>, Vec<_>) = commands.partition(is_own);
    own.len() > 1 && others.is_empty()
}
