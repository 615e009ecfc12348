//! The text of the override, with a comment above each guess.

use heck::ToSnakeCase;
use serde_json::Value as Json;

use super::Project;
use super::family::{Family, Update};
use crate::conventions::STATUS;
use crate::shape::{Form, Shape};

const HEADER: &str = "# yaml-language-server: $schema=../generated/override.schema.json\n";
/// A parameter with such a word is left for the build to refuse, or only one page would be read.
const PAGING: [&str; 10] = [
    "after", "before", "cursor", "limit", "marker", "next", "offset", "page", "skip", "token",
];
const MINUTES: u64 = 20;

/// Lines of YAML at one depth.
struct Lines {
    indent: &'static str,
    text: String,
}

impl Lines {
    fn at(indent: &'static str) -> Self {
        let text = String::new();
        Self { indent, text }
    }

    fn add(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", self.indent, line.as_ref());
    }

    fn guess(&mut self, why: impl AsRef<str>, line: impl AsRef<str>) {
        self.add(format!("# Guess: {}", why.as_ref()));
        self.add(line);
    }

    fn section(&mut self, key: &str, inner: Self) {
        if !inner.text.is_empty() {
            self.add(format!("{key}:"));
            self.text += &inner.text;
        }
    }
}

pub fn write(project: &Project, family: &Family) -> String {
    let mut file = Lines::at("");
    identity(&mut file, project, family);
    create(&mut file, project, family);
    read(&mut file, family);
    file.section("update", updates(project, family));
    delete(&mut file, family);
    waits(&mut file, project, family);
    ignore(&mut file, family);
    file.section("attributes", attributes(project, family));
    for unused in &family.unused {
        file.add(format!(
            "# Not used: {} ({} {})",
            unused.id, unused.method, unused.path
        ));
    }
    format!("{HEADER}{}", file.text)
}

fn identity(file: &mut Lines, project: &Project, family: &Family) {
    let name = &family.name;
    let why = format!(
        "named after `{}`. The example's folder has this name too.",
        family.list.id
    );
    file.guess(why, format!("resource: {name}"));
    let description = match family.object.description.as_str() {
        "" => format!("One {} of the account.", family.noun()),
        documented => documented.to_owned(),
    };
    file.guess(
        "this opens the reference page.",
        format!("description: {}", scalar(&description)),
    );
    if let Some((parent, attribute)) = &family.parent {
        file.guess(
            format!("the list needs the id of its {parent}, and the API deletes the two together."),
            format!("parent: {{ resource: {parent}, attribute: {attribute} }}"),
        );
    }
    let id = id_field(project, family);
    if project.conventions["id"] != id {
        file.guess("this field identifies it.", format!("id: {id}"));
    }
    if let Some(name) = name_attribute(family) {
        let why = "import and the data source take this in place of the id.";
        file.guess(why, format!("known_as: [{name}]"));
    }
    if family.updates.iter().any(|one| !sizes(one).is_empty()) {
        let why = "what has a size stores something that a destroy loses.";
        file.guess(why, "holds: all its data");
    }
}

fn id_field<'a>(project: &'a Project, family: &'a Family) -> &'a str {
    let usual = project.conventions["id"].as_str().unwrap_or("id");
    let own = family.delete.or(family.get).into_iter();
    let parameters = own.flat_map(|one| one.parameters.iter().rfind(|one| one.in_path));
    let mut names = [usual, "id", "uuid"]
        .into_iter()
        .chain(parameters.map(|one| one.name.as_str()))
        .chain(family.name_field());
    names.find(|name| family.shows(name)).unwrap_or(usual)
}

fn name_attribute(family: &Family) -> Option<String> {
    let field = family.name_field()?;
    Some(family.attribute(field, family.object.field(field)?))
}

fn create(file: &mut Lines, project: &Project, family: &Family) {
    let (id, answer) = (id_field(project, family), &family.create.answer);
    let has_id = |shape: &Shape| matches!(shape.form, Form::Object(_)) && shape.field(id).is_some();
    let holders = answer.fields().filter(|(_, field)| has_id(field));
    let holder = holders.max_by_key(|(_, field)| {
        let names = field.fields().map(|(name, _)| name);
        names.filter(|name| family.shows(name)).count()
    });
    let is_other_id = |name: &str| name.to_snake_case().ends_with("_id") && !family.shows(name);
    let operation = &family.create.id;
    match holder.filter(|_| !has_id(answer)) {
        Some((field, _)) => file.guess(
            format!("the answer has the new object under `{field}`."),
            format!("create: {{ operation: {operation}, object: {field} }}"),
        ),
        None if !has_id(answer) && !matches!(answer.form, Form::List(_)) => file.guess(
            "the answer does not name the new object, so it is looked for in the list.",
            format!(
                "create: {{ operation: {operation}, object: {} }}",
                family.list.id
            ),
        ),
        None if answer.fields().any(|(name, _)| is_other_id(name)) => file.guess(
            "of the ids in the answer, this is the new object's.",
            format!("create: {{ operation: {operation}, object: {id} }}"),
        ),
        None => file.add(format!("create: {operation}")),
    }
    let shown = |only_required: bool| {
        let arguments = family.arguments().into_iter();
        let names = arguments
            .filter(|(field, shape)| family.shows(field) && (shape.required || !only_required))
            .filter(|(field, _)| family.create.request_fields().any(|(own, _)| own == field))
            .map(|(field, shape)| family.attribute(field, shape));
        Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    };
    let by = name_attribute(family)
        .or_else(|| shown(true))
        .or_else(|| shown(false));
    file.guess(
        "this finds it if the create's answer is lost. Add `duplicates: refused` if it is unique.",
        format!("adopt: {{ by: [{}] }}", by.unwrap_or_default()),
    );
}

fn read(file: &mut Lines, family: &Family) {
    let list = &family.list.id;
    let get = (family.get).map_or(String::new(), |get| format!(", get: {}", get.id));
    match family.list_field {
        Some(field) => file.guess(
            format!("the answer has the objects under `{field}`."),
            format!("read: {{ list: {list}.{field}{get} }}"),
        ),
        None => file.add(format!("read: {{ list: {list}{get} }}")),
    }
    let optional = family
        .list
        .own_parameters()
        .filter(|one| !one.shape.required);
    let filters = optional.filter(|one| {
        let name = one.name.to_snake_case();
        !name.split('_').any(|word| PAGING.contains(&word))
    });
    let unsent: Vec<_> = filters
        .map(|one| format!("{list}.{}: null", one.name))
        .collect();
    if !unsent.is_empty() {
        file.guess(
            "these only filter the list, so they are not sent. One that turns pages belongs in the conventions.",
            format!("send: {{ {} }}", unsent.join(", ")),
        );
    }
}

fn updates(project: &Project, family: &Family) -> Lines {
    let mut steps = Lines::at("  ");
    for update in &family.updates {
        let id = &update.operation().id;
        match update {
            Update::Resize(_)
                if status(project, family).is_some_and(|one| has_words(project, one)) =>
            {
                steps.guess(
                    "it takes time, so the apply waits until the change shows.",
                    format!("- {{ operation: {id}, restarts: true }}"),
                )
            }
            Update::Plain(_) | Update::Resize(_) => steps.add(format!("- {id}")),
            Update::Attachment { detach, field, .. } => {
                steps.guess(
                    format!("this undoes `{id}`, and must come before the next one."),
                    format!(
                        "- {{ operation: {}, on: [{}] }}",
                        detach.id,
                        field.to_snake_case()
                    ),
                );
                steps.add(format!("- {id}"));
            }
            Update::Rotation(_, secret) => steps.guess(
                format!("its answer has a new `{secret}`."),
                format!("- {{ operation: {id}, on: [{}] }}", version_of(secret)),
            ),
        }
    }
    steps
}

pub fn version_of(secret: &str) -> String {
    format!("{}_version", secret.to_snake_case())
}

fn delete(file: &mut Lines, family: &Family) {
    let Some(delete) = family.delete else {
        file.add("# Guess: nothing deletes it, so a destroy only forgets it.");
        return;
    };
    let detaches = family.updates.iter().filter_map(|update| match update {
        Update::Attachment { detach, .. } => Some(detach.id.as_str()),
        _ => None,
    });
    match &*detaches.collect::<Vec<_>>().join(", ") {
        "" => file.add(format!("delete: {}", delete.id)),
        first => file.guess(
            "it can't be deleted while it is attached.",
            format!("delete: [{first}, {}]", delete.id),
        ),
    }
}

/// The field of that name, or else one that has the API's words.
fn status<'a>(project: &Project, family: &Family<'a>) -> Option<&'a Shape> {
    let mut fields = family.object.fields().map(|(_, field)| field);
    (family.object.field(STATUS)).or_else(|| fields.find(|field| has_words(project, field)))
}

fn has_words(project: &Project, status: &Shape) -> bool {
    ["ready", "failed", "deleting"].into_iter().all(|key| {
        let usual = &project.conventions["status"][key];
        status.rules.one_of.iter().any(|word| usual == word)
    })
}

fn waits(file: &mut Lines, project: &Project, family: &Family) {
    let Some(status) = status(project, family) else {
        return;
    };
    if !has_words(project, status) {
        file.guess(
            "its status lacks the API's usual words. Give its own here if an apply must wait.",
            "status: false",
        );
        return;
    }
    if let Some((pause, resume)) = family.pause {
        file.add(format!(
            "pause: {{ pause: {}, resume: {} }}",
            pause.id, resume.id
        ));
    }
    let changes = !family.updates.is_empty() || family.pause.is_some();
    let limits = [
        ("create", true),
        ("update", changes),
        ("delete", family.delete.is_some()),
    ];
    let limits: Vec<_> = (limits.iter().filter(|(_, applies)| *applies))
        .map(|(key, _)| format!("{key}: {MINUTES}"))
        .collect();
    file.guess(
        "it has a status, so a write takes minutes. With `delete`, a destroy waits until it is gone.",
        format!("timeouts: {{ {} }}", limits.join(", ")),
    );
}

fn ignore(file: &mut Lines, family: &Family) {
    let arguments = family.arguments();
    let is_vague = |(name, shape): &(&String, &Shape)| {
        matches!(shape.element().form, Form::Any) && arguments.iter().all(|(own, _)| own != name)
    };
    let vague = family.object.fields().filter(is_vague);
    let names: Vec<_> = vague.map(|(name, _)| name.as_str()).collect();
    if !names.is_empty() {
        file.guess(
            "Terraform has no type for these, and nobody needs them.",
            format!("ignore: [{}]", names.join(", ")),
        );
    }
}

/// The numbers that a resize sets.
fn sizes<'a>(update: &Update<'a>) -> Vec<&'a str> {
    let Update::Resize(resize) = update else {
        return Vec::new();
    };
    let fields = resize.request_fields();
    let numbers = fields.filter(|(_, one)| matches!(one.form, Form::Integer | Form::Number));
    numbers.map(|(name, _)| name.as_str()).collect()
}

fn attributes(project: &Project, family: &Family) -> Lines {
    let (mut entries, arguments) = (Lines::at("  "), family.arguments());
    let shown = family
        .object
        .fields()
        .map(|(name, shape)| (name.as_str(), shape));
    let only_shown = shown.filter(|(name, _)| arguments.iter().all(|(own, _)| own != name));
    for (field, shape) in arguments.iter().copied().chain(only_shown) {
        let name = family.attribute(field, shape);
        let is_argument = arguments.iter().any(|(own, _)| *own == field);
        let mut guesses = match is_argument {
            true => of_argument(project, family, field, shape),
            false => of_result(family, field, shape),
        };
        if name != field.to_snake_case() {
            guesses.insert(
                0,
                (
                    format!("field: {field}"),
                    "this name suits Terraform better".into(),
                ),
            );
        }
        let (keys, reasons): (Vec<_>, Vec<_>) = guesses.into_iter().unzip();
        let entry = match &keys[..] {
            [] => continue,
            [only] if only.starts_with("field: ") => field.to_owned(),
            keys => format!("{{ {} }}", keys.join(", ")),
        };
        entries.guess(
            format!("{}.", reasons.join("; ")),
            format!("{name}: {entry}"),
        );
    }
    for secret in family.secrets() {
        let name = secret.to_snake_case();
        let field = (name != secret).then(|| format!(", field: {secret}"));
        entries.guess(
            "only the answer that makes it shows it.",
            format!(
                "{name}: {{ once: {}{} }}",
                family.create.id,
                field.unwrap_or_default()
            ),
        );
    }
    for update in &family.updates {
        if let Update::Rotation(_, secret) = update {
            let description = format!(
                "Change this number to get a new `{}`.",
                secret.to_snake_case()
            );
            entries.add(format!(
                "{}: {{ type: number, mode: optional, description: {description} }}",
                version_of(secret)
            ));
        }
    }
    entries
}

/// Keys of an entry, each with its reason.
type Guesses = Vec<(String, String)>;

fn of_argument(project: &Project, family: &Family, field: &str, shape: &Shape) -> Guesses {
    let mut guesses = Guesses::new();
    let mut guess = |key: &str, why: &str| guesses.push((key.to_owned(), why.to_owned()));
    if family.is_block(field, shape) {
        guess("block: true", "each entry is a block");
    }
    let holds_text = matches!(shape.element().form, Form::String);
    if let Some(other) = project.referent(field).filter(|_| holds_text) {
        guess(
            &format!("refers_to: {other}"),
            &format!("it names a `{other}`"),
        );
    }
    for update in &family.updates {
        if matches!(update, Update::Attachment { field: own, .. } if *own == field) {
            guess("mode: optional", "while it is unset, nothing is attached");
        }
        if sizes(update).contains(&field) {
            let key = format!(
                "replace: {{ shrinks: [{}] }}",
                family.attribute(field, shape)
            );
            guess(
                &key,
                "it only grows, so a smaller value replaces the object",
            );
        }
    }
    guesses
}

fn of_result(family: &Family, field: &str, shape: &Shape) -> Guesses {
    let name = field.to_snake_case();
    let is_moved = ["updated", "modified", "changed"]
        .iter()
        .any(|word| name.contains(word));
    if is_moved && matches!(shape.form, Form::Time) && !family.updates.is_empty() {
        return vec![(
            "changes_with: [\"*\"]".into(),
            "every update moves it".into(),
        )];
    }
    Guesses::new()
}

/// In quotes unless YAML is sure to read it as this text.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_uppercase)
        && text.ends_with('.')
        && !text.contains([':', '#', '\n']);
    if is_plain {
        text.to_owned()
    } else {
        Json::from(text).to_string()
    }
}
