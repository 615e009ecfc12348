//! The constraints on an argument: the document's, unless its override has others.

use document::Problem;

use super::drafts::Draft;
use super::scope::Scope;
use super::types::way_out;
use crate::rules::{Pattern, Rules};
use crate::shape::{Form, Shape};

/// Those on the value, and those on its elements.
pub fn of(scope: &Scope, draft: &Draft) -> (Option<Rules>, Option<Rules>) {
    let keys = &draft.keys;
    let documented = (draft.request.as_ref()).filter(|_| keys.convert.is_none() && !keys.is_json());
    let mut rules = documented
        .map(|shape| shape.rules.clone())
        .unwrap_or_default();
    if !keys.one_of.is_empty() {
        rules.one_of.clone_from(&keys.one_of);
    }
    if let Some(pattern) = &keys.pattern {
        let (must, location) = (keys.must.as_deref(), draft.location.at("pattern"));
        (rules.pattern, rules.unusable) = (Some(Pattern::new(pattern, must, &location)), None);
    }
    let element = documented.and_then(element);
    let report = |problem: Problem, remedy: String| {
        let cause = format!("{}. {remedy}", problem.cause);
        let file = scope.declaration.project.api.file;
        draft
            .location
            .mistake_in(file, Problem { cause, ..problem });
    };
    if let Some(problem) = rules.unusable.clone() {
        let (file, name) = (draft.location.path(), &draft.name);
        report(
            problem,
            format!("In {file}, give the attribute `{name}` a simpler `pattern`"),
        );
    }
    if let Some(problem) = element.and_then(unchecked) {
        report(problem, way_out(draft));
    }
    let with_keys = |rules| Rules {
        strict: keys.strict,
        advice: keys.advice.clone(),
        ..rules
    };
    let element_rules = element.map(|shape| shape.rules.clone());
    (
        Some(rules).filter(any).map(with_keys),
        element_rules.filter(any).map(with_keys),
    )
}

fn any(rules: &Rules) -> bool {
    *rules != Rules::default()
}

fn element(shape: &Shape) -> Option<&Shape> {
    match &shape.form {
        Form::List(element) | Form::Map(element) => Some(element),
        _ => None,
    }
}

/// A constraint within a collection that no plan would check.
fn unchecked(outer: &Shape) -> Option<Problem> {
    let mut deeper = std::iter::successors(element(outer), |one| element(one));
    let constrained = deeper.find(|one| any(&one.rules)).map(|one| Problem {
        line: one.line,
        cause: "a constraint within two collections is not checked".to_owned(),
    });
    outer.rules.unusable.clone().or(constrained)
}
