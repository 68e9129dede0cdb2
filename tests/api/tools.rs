//! Other people's programs against the API: LangGraph, schemathesis and curl.

use std::{fs, path::Path, process::Command};

use super::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// It inherits no proxy and no tracing key, so it reaches only what it is pointed at.
fn command(rig: &Rig, program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("PYTHONDONTWRITEBYTECODE", "1");
    command.current_dir(rig.folder.path()).env("HOME", rig.folder.path());
    command.env("CONSTANCIA_URL", &rig.server().origin).env("CONSTANCIA_TOKEN", rig.token());
    command.env("WORKFLOW_SECRET", SECRET).env("CRM_URL", rig.crm.url());
    command
}

fn example() -> Rig {
    let config = fs::read_to_string(format!("{ROOT}/examples/langgraph/constancia.toml")).unwrap();
    Rig::start(Setup::whole(&config).set("server", "listen = '$LISTEN'").env("WORKFLOW_SECRET", SECRET))
}

#[test]
fn a_resumed_langgraph_node_makes_two_tasks_without_the_guard_and_one_with_it() {
    let rig = example();
    let graph = |args: &[&str]| {
        let mut python = command(&rig, format!("{ROOT}/target/tools/python/bin/python"));
        Ran::of(python.arg(format!("{ROOT}/examples/langgraph/graph.py")).args(args), "")
    };
    graph(&["S-100", "--unguarded"]).ok();
    assert_eq!(rig.crm.task_count(), 2);

    let printed = graph(&["S-101"]).ok();
    assert_eq!(rig.crm.task_count(), 3);
    assert_eq!(printed.matches(&format!("the node has task {}", rig.crm.tasks()[2].id)).count(), 2, "{printed}");

    rig.crm.on_write.next([CrmMove::LoseReply]);
    graph(&["S-102"]).failed();
    assert!(graph(&["S-102"]).failed().contains("outcome_unknown"));
    assert_eq!(rig.crm.task_count(), 4);
}

#[test]
fn the_manuals_curl_script_acts_once() {
    let manual = fs::read_to_string(format!("{ROOT}/docs/guard.md")).unwrap();
    let script = manual.split("```sh\n").find(|block| block.starts_with("#!/bin/sh")).unwrap();
    let script = script.split("```").next().unwrap();
    let rig = example();
    let run = |key: &str| Ran::of(command(&rig, "sh").args(["-c", script, "guard", key]), "");
    run("S-100").ok();
    assert!(run("S-100").ok().contains(&rig.crm.tasks()[0].id));
    rig.crm.on_write.next([CrmMove::LoseReply]);
    run("S-101").failed();
    assert!(run("S-101").failed().contains("outcome_unknown"));
    assert_eq!(rig.crm.task_count(), 2);
}

#[test]
fn schemathesis_finds_no_server_error_and_no_undocumented_answer() {
    let receipts = r#"receipts = { kind = "dsn", secret = "$SECRET" }"#;
    let rig = Rig::start(Setup::default().external().approval().crm("timeout = '1h'").mail(receipts));
    let ids = ["open", "at-the-mail", "reserved"].map(|key| rig.begin(&event(key)));
    report(&rig, &claim(&rig, &ids[1]), confirmed("1")).expect(200);
    let attempt = claim(&rig, &ids[2]);
    let run = |name: &str, paths: &str, bearer: &str, parameters: &str| {
        let config = rig.write(&format!("{name}.toml"), format!("[parameters]\n{parameters}"));
        let checks = "not_a_server_error,status_code_conformance,content_type_conformance,\
                      response_headers_conformance,response_schema_conformance";
        let origin = &rig.server().origin;
        let mut schemathesis = command(&rig, format!("{ROOT}/target/tools/python/bin/schemathesis"));
        schemathesis.arg("--config-file").arg(config).arg("--no-color");
        schemathesis.args(["run", &format!("{origin}/api/v1/openapi.json"), "--url", origin]);
        schemathesis.args(["--include-path-regex", paths, "--header", &format!("Authorization: Bearer {bearer}")]);
        schemathesis.args(["--checks", checks, "--seed", "1", "--max-examples", "25", "--workers", "1"]);
        schemathesis.args(["--phases", "examples,coverage,fuzzing", "--generation-database", "none"]);
        schemathesis.args(["--max-redirects", "0", "--request-timeout", "60", "--suppress-health-check", "all"]);
        println!("{}", Ran::of(&mut schemathesis, "").ok());
    };
    // Generated ids name nothing, so further runs fix them, and reach what lies behind the 404.
    run("task", "/operations/.*(?<!cancel)$", rig.token(), &format!("'path.id' = '{}'\nstage = 'task'", ids[0]));
    run("mail", "/versions", rig.token(), &format!("'path.id' = '{}'\nstage = 'mail'", ids[1]));
    // It learns real ids from the lists and may cancel any of them, so it comes after the drafts.
    run("everything", ".", rig.token(), "");
    run("cancel", "/cancel", rig.token(), &format!("'path.id' = '{}'", ids[0]));
    run("report", "/attempts/", rig.token(), &format!("'path.id' = '{attempt}'"));
    run("senders", "^/(hooks|receipts)", SECRET, "'path.workflow' = 'campaign'\n'path.destination' = 'mail'");
    for reached in ["audit WHERE action = 'note'", "audit WHERE action = 'edit'", "operations WHERE reason = 'no_key'"]
    {
        assert!(rig.db.count(reached) > 0, "no generated request reached {reached}");
    }
    assert_ne!(attempts(&rig.operation(&ids[2]), 0), ["send:open"]);
}
