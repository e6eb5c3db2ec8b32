//! Generates the UI's types from the protocol crate. `make types` rewrites the file.

use std::collections::BTreeMap;

use errand_protocol::{Command, Error, Event, Response};
use ts_rs::{Config, TS, TypeVisitor};

#[test]
fn the_generated_types_are_fresh() {
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    declarations.visit::<Command>();
    declarations.visit::<Response>();
    declarations.visit::<Event>();
    declarations.visit::<Error>();

    let mut file = "// Generated from errand-protocol by `make types`. Do not edit.\n".to_owned();
    file.extend(declarations.by_name.into_values());
    let file: String = file.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    expect_test::expect_file![super::root().join("ui/src/generated/protocol.ts")].assert_eq(&file);
}

/// Every named type that can be reached from the ones visited.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}
