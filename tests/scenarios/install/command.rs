//! Shell completions.

use errand_tests::cli::Home;

#[tokio::test]
async fn bash_completes_commands_and_values() {
    let home = Home::new();
    let script = home.run(&["completions", "bash"]).await.expect_code(0).stdout;
    std::fs::write(home.folder().join("errand.bash"), script).unwrap();
    for (typed, offered) in [("errand rou", "routine"), ("errand run --approve e", "every")] {
        let complete = r#"source errand.bash; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _errand errand "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        let mut bash = std::process::Command::new("bash");
        let printed = bash.args(["-c", complete, "bash", typed]).current_dir(home.folder()).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap().trim(), offered);
    }
    assert!(home.run(&["completions", "dash"]).await.expect_code(2).stderr.contains("zsh"));
    assert!(!home.path().exists());
}
