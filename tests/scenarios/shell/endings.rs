//! However a command ends, all that it started ends too.

use std::time::Duration;

use errand_sandbox::{Ending, Job, OUTPUT_LIMIT};

use super::{Rig, TREE, for_each_backend, tree_ended, tree_started};

for_each_backend!(by_itself, by_being_dropped, by_its_time_limit, by_endless_output);

async fn by_itself(rig: Rig) {
    assert_eq!(rig.run(&format!("{TREE}; exit 7")).await.ending, Ending::Exited(7));
    tree_ended(&rig.job.workspace).await;
}

async fn by_being_dropped(rig: Rig) {
    let command = format!("{TREE}; sleep 300");
    tokio::select! {
        finished = rig.run(&command) => panic!("{finished:?}"),
        () = tree_started(&rig.job.workspace) => {}
    }
    tree_ended(&rig.job.workspace).await;
}

async fn by_its_time_limit(rig: Rig) {
    // A busy machine needs longer to start the children.
    for seconds in [1, 5, 30] {
        let job = Job { time_limit: Duration::from_secs(seconds), ..rig.job(&format!("{TREE}; sleep 300")) };
        assert_eq!(rig.sandbox.run(&job, |_| ()).await.unwrap().ending, Ending::OutOfTime);
        if job.workspace.join("ready").exists() {
            break;
        }
    }
    tree_ended(&rig.job.workspace).await;
}

async fn by_endless_output(rig: Rig) {
    let finished = rig.run(&format!("{TREE}; yes")).await;
    assert_eq!(finished.ending, Ending::TooMuchOutput);
    assert!(finished.output.len() < OUTPUT_LIMIT + 100_000);
    tree_ended(&rig.job.workspace).await;
}
