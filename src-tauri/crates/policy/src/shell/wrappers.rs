//! The programs that run another, and where in their arguments that one is.

pub(super) enum Inner<'a> {
    Command(&'a [String]),
    Script(String),
}

/// `input` is the here-document that the program reads.
pub(super) fn inner<'a>(program: &str, arguments: &'a [String], input: Option<&str>) -> Vec<Inner<'a>> {
    let after = |valued| after_options(arguments, valued);
    let command = match program {
        "command" if arguments.first().is_some_and(|option| option.eq_ignore_ascii_case("-v")) => return Vec::new(),
        "command" | "builtin" | "nohup" | "setsid" | "busybox" | "coproc" => after(&[]),
        "exec" => after(&["-a"]),
        "time" => after(&["-f", "-o"]),
        "nice" | "ionice" => after(&["-n", "-c"]),
        "stdbuf" => after(&["-i", "-o", "-e"]),
        "xargs" => after(&["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"]),
        "timeout" => after(&["-k", "-s"]).get(1..).unwrap_or_default(),
        "env" => {
            let rest = after(&["-u", "-C"]);
            &rest[rest.iter().take_while(|word| word.contains('=')).count()..]
        }
        "eval" => return vec![Inner::Script(arguments.join(" "))],
        "sh" | "bash" | "dash" | "zsh" | "ksh" => return script_of(arguments, input).into_iter().collect(),
        "find" => {
            let actions = arguments.split(|word| matches!(word.as_str(), "-exec" | "-execdir")).skip(1);
            return actions
                .filter_map(|words| words.split(|word| word == ";" || word == "+").next())
                .map(Inner::Command)
                .collect();
        }
        _ if without_version(program) == "python" => {
            let own = arguments.len() - after(&["-W", "-X"]).len();
            let module = arguments[..own].iter().position(|option| option == "-m");
            module.map_or(&[][..], |at| &arguments[at + 1..])
        }
        _ => return Vec::new(),
    };
    vec![Inner::Command(command)]
}

/// "pip" for `pip3.12`.
pub(super) fn without_version(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// The arguments from the first that is no option. Those in `valued` take the next word too.
pub(super) fn after_options<'a>(mut arguments: &'a [String], valued: &[&str]) -> &'a [String] {
    while let Some(option) = arguments.first().filter(|word| word.starts_with('-')) {
        arguments = arguments.get(1 + usize::from(valued.contains(&option.as_str()))..).unwrap_or_default();
    }
    arguments
}

fn script_of(arguments: &[String], input: Option<&str>) -> Option<Inner<'static>> {
    let operands = after_options(arguments, &["-o", "-eo", "-euo", "-euxo"]);
    let options = &arguments[..arguments.len() - operands.len()];
    let is_given =
        options.iter().any(|option| option.starts_with('-') && !option.starts_with("--") && option.contains('c'));
    match operands.first() {
        Some(script) => is_given.then(|| Inner::Script(script.clone())),
        None => input.map(|script| Inner::Script(script.to_owned())),
    }
}
