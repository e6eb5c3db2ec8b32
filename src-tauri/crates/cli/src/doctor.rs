//! `errand doctor`.

use errand_engine::{Check, Environment, diagnose};

use crate::{Exit, output};

pub(crate) async fn examine() -> Exit {
    let mut exit = Exit::Done;
    diagnose(Environment::from_process(), |Check { name, result, required }| match result {
        Ok(finding) => output::result(&format!("ok       {name:9} {finding}")),
        Err(error) => {
            let mark = if required { "FAILED" } else { "warning" };
            output::result(&format!("{mark:8} {name:9} {}\n{:18} {}", error.cause, "", error.next_step));
            if required {
                exit = Exit::Failed;
            }
        }
    })
    .await;
    exit
}
