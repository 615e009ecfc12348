use super::{provider, utf16, write_cli_file};
use crate::e2e::support::*;

#[test]
fn the_first_source_of_a_token_is_used_and_named_when_it_is_refused() {
    let project = project();
    let wrong = "cldr_0123456789abcdef";
    project
        .file("argument.txt", wrong)
        .file("variable.txt", wrong);
    project
        .env("CLOIDER_TOKEN", wrong)
        .env("CLOIDER_TOKEN_FILE", "variable.txt");
    write_cli_file(&project, "token", wrong);
    let refused = |arguments: &[&str], source| {
        let output = project.refuses(provider(arguments));
        output
            .says("Cloider refused the API token")
            .says(source)
            .never_says(wrong);
    };

    let arguments = [
        r#"token = file("argument.txt")"#,
        r#"token_file = "argument.txt""#,
    ];
    refused(&arguments, "from the `token` argument");
    refused(
        &arguments[1..],
        "argument.txt (named by the `token_file` argument)",
    );
    refused(&[r#"token = """#], "from CLOIDER_TOKEN.");
    project.env_remove("CLOIDER_TOKEN");
    refused(&[], "variable.txt (named by CLOIDER_TOKEN_FILE)");
    project.env_remove("CLOIDER_TOKEN_FILE");
    refused(&[], r#"the CLI profile "default""#);

    let sandbox = project.sandbox();
    assert_eq!(sandbox.count("whoami"), sandbox.requests().len());
}

#[test]
fn without_a_token_validate_passes_and_plan_says_where_to_put_one() {
    let project = project();
    project
        .env_remove("CLOIDER_TOKEN")
        .write(cluster(&[]))
        .validate()
        .succeeds();
    project
        .try_plan()
        .fails()
        .says("No Cloider API token")
        .says("set CLOIDER_TOKEN")
        .says("run `cloider login`");
    assert!(project.sandbox().requests().is_empty());
}

#[test]
fn a_read_token_plans_but_cannot_apply() {
    let project = project();
    project.applies(cluster(&[]) + &database(&[]));
    project.env("CLOIDER_TOKEN", project.sandbox().read_token());
    let plan = project
        .write(cluster(&["paused = true"]) + &database(&[]) + &bucket(&[]))
        .plan();
    plan.says("1 to add, 1 to change, 0 to destroy");
    plan.apply()
        .fails()
        .says("applying needs a Read & Write token");
    assert_eq!(project.addresses(), [CLUSTER, DATABASE]);
    assert_eq!(project.resource(CLUSTER)["paused"], false);
}

#[test]
fn token_files_work_as_people_save_them() {
    let project = project();
    let token = project.sandbox().token();
    project.env_remove("CLOIDER_TOKEN");
    project
        .file("lf", format!("{token}\n"))
        .file("notepad", format!("\u{feff}  {token} \r\n"));
    project.file(project.home().join("powershell"), utf16(&token));
    write_cli_file(
        &project,
        "config.json",
        utf16(r#"{ "current_profile": "work" }"#),
    );
    write_cli_file(&project, "tokens/work", format!("{token}\r\n"));
    let sources = [
        r#"token = file("lf")"#,
        r#"token = file("notepad")"#,
        r#"token_file = "notepad""#,
        r#"token_file = "~/powershell""#,
        "",
    ];
    let blocks = sources.iter().enumerate().map(|(n, source)| {
        format!("provider \"cloider\" {{\nalias = \"p{n}\"\n{source}\n}}\n")
            + &resource(
                &format!("cloider_cluster.c{n}"),
                &[&format!("provider = cloider.p{n}"), r#"name = "staging""#],
            )
    });
    project
        .write(blocks.collect::<String>())
        .plan()
        .says("5 to add")
        .never_says("Warning");
    assert_eq!(project.sandbox().count("whoami"), sources.len());
}

#[test]
fn a_token_broken_across_lines_is_refused_without_being_shown() {
    let project = project();
    let token = project.sandbox().token();
    let (start, end) = token.split_at(token.len() / 2);
    project
        .file("token.txt", format!("{start}\n{end}\n"))
        .env("TF_LOG", "TRACE");
    let line = r#"token = file("token.txt")"#;
    let output = project.refuses(provider(&[line]));
    assert_blames(
        output
            .says("a line break")
            .never_says(start)
            .never_says(end),
        line,
    );
    assert!(project.sandbox().requests().is_empty());
}

#[test]
fn a_variable_that_overrides_a_chosen_profile_is_warned_of() {
    let project = project();
    write_cli_file(&project, "tokens/work", "cldr_0123456789abcdef");
    let plan = project.write(provider(&[r#"profile = "work""#])).plan();
    plan.says("The environment overrides the profile's token");
}

#[test]
fn a_broken_cli_configuration_matters_only_when_it_is_needed() {
    let project = project();
    write_cli_file(&project, "config.json", "{ broken");
    project.write(cluster(&[])).plan().never_says("Warning");
    project
        .env_remove("CLOIDER_TOKEN")
        .try_plan()
        .fails()
        .says("config.json is not valid json");

    project.env("CLOIDER_TOKEN", project.sandbox().token());
    project
        .env("HOME", project.home().join("missing"))
        .plan()
        .never_says("Warning");
}
