//! Turns the OpenAPI document and the overrides into Rust and Markdown.
//!
//! [`generate`] is a pure function; [`build_script`] holds all file access.

mod api;
pub mod build_script;
mod client;
mod conventions;
mod functions;
mod glue;
mod infer;
mod keywords;
mod mistakes;
mod model;
mod overrides;
mod pages;
mod rules;
mod rust;
mod rust_type;
mod shape;
mod yaml;

use std::collections::BTreeMap;

pub use mistakes::{Mistake, Report};

use api::Api;
use functions::Functions;
use mistakes::Mistakes;

pub const DOCUMENT: &str = "openapi/cloider.yaml";
pub const OVERRIDES: &str = "schema-overrides";
pub const CONVENTIONS: &str = "schema-overrides/_conventions.yaml";
pub const FUNCTIONS: &str = "src/named";
pub const EXAMPLES: &str = "examples/resources";

/// File contents by path, with `/` separators, relative to the project's root.
pub type Files = BTreeMap<String, String>;

/// Makes every generated file from the document, the overrides, the named functions and the
/// examples, or reports every mistake in them.
pub fn generate(sources: &Files) -> Result<Files, Report> {
    generate_around(sources, None)
}

/// As [`generate`], but keeps a client that was made from the same document.
fn generate_around(sources: &Files, client: Option<String>) -> Result<Files, Report> {
    let mistakes = Mistakes::default();
    let document = sources.get(DOCUMENT).map_or("", String::as_str);
    let document = yaml::File::parse(DOCUMENT, document, &mistakes);
    let api = document.as_ref().and_then(|file| Api::read(file.root()));
    let functions = Functions::scan(under(sources, FUNCTIONS), &mistakes);
    let conventions = conventions::read(sources, api.as_ref(), &mistakes);
    // Overrides would be blamed for whatever these three lack.
    let is_sound = mistakes.count() == 0;
    let files = overrides::parse(under(sources, OVERRIDES), &mistakes);
    let overrides = overrides::load(&files);
    let (Some(document), Some(api), Some(conventions), true) =
        (&document, api, conventions, is_sound)
    else {
        return Err(mistakes.report());
    };

    let provider = infer::provider(&infer::Project {
        api: &api,
        conventions: &conventions,
        functions: &functions,
        overrides: &overrides,
        sources,
    });
    mistakes.check()?;
    let client = client.unwrap_or_else(|| rust::client(&client::generate(document.root())));
    mistakes.check()?;

    let glue = glue::generate(&provider, &client, &functions, sources, &mistakes);
    let (Some(glue), 0) = (glue, mistakes.count()) else {
        return Err(mistakes.report());
    };

    let mut output = rust::render(&provider, &glue);
    output.insert(rust::CLIENT.to_owned(), client);
    output.extend([conventions::render(&conventions)]);
    output.extend(pages::render(&provider, &functions));
    Ok(output)
}

fn under<'a>(sources: &'a Files, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let files = sources.iter().map(|(path, text)| (&**path, &**text));
    files.filter(move |(path, _)| path.starts_with(folder))
}
