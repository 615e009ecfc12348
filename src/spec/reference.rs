//! Arguments that name other objects.

use tfplugin::Path;

use super::Resource;

pub struct Reference {
    /// The dotted path of an argument that holds a string, or several.
    pub path: &'static str,
    pub resource: &'static Resource,
    /// What comes before the id. A string without it is no such reference.
    pub prefix: &'static str,
    /// The string holds a name in place of the id, of an object that need not exist yet.
    pub by_name: bool,
    /// The API deletes the object that has the argument with the one that it names.
    pub deleted_with_it: bool,
}

/// What to say in place of a refusal whose own words are meant for the dashboard.
pub struct Remedy {
    /// The dotted path of the argument at fault.
    pub path: &'static str,
    pub phrase: &'static str,
    pub text: &'static str,
}

/// The place of an argument, for a diagnostic.
pub fn argument_at(dotted: &str) -> Path {
    dotted.split('.').fold(Path::default(), Path::child)
}
