//! `errand completions`: the script with which a shell completes Errand's commands and options.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Arguments, Exit, output};

pub(crate) fn print(shell: Shell) -> Exit {
    // The generator panics at a closed stream.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "errand", &mut script);
    output::result(String::from_utf8_lossy(&script).trim_end());
    Exit::Done
}
