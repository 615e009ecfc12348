//! Panics as diagnostics, so that one faulty call does not take the others down with it.

use std::any::Any;
use std::cell::Cell;
use std::panic::AssertUnwindSafe;

use futures::FutureExt;

use crate::Diagnostic;

thread_local! {
    /// Where this thread last panicked, which only the hook is told.
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
}

/// Replaces the default hook, which prints the message whatever it holds.
pub(crate) fn install_hook() {
    std::panic::set_hook(Box::new(|panic| {
        let location = panic.location().map(ToString::to_string);
        tracing::error!("{}", describe(panic.payload(), location.as_deref()));
        LOCATION.set(location);
    }));
}

pub(crate) async fn catch<T>(
    call: impl Future<Output = Result<T, Diagnostic>>,
) -> Result<T, Diagnostic> {
    let outcome = AssertUnwindSafe(call).catch_unwind().await;
    outcome.unwrap_or_else(|payload| {
        let cause = describe(&*payload, LOCATION.take().as_deref());
        Err(Diagnostic::error(
            "The provider failed unexpectedly",
            format!(
                "{cause}\n\nThis is a bug in the provider; please report it. If it happened \
                 during an apply, check whether the change was made before trying again."
            ),
        ))
    })
}

/// Shows a literal message only: a formatted one may hold a secret that no redaction knows of.
fn describe(payload: &(dyn Any + Send), location: Option<&str>) -> String {
    let place = location.map(|at| format!(" at {at}")).unwrap_or_default();
    match payload.downcast_ref::<&'static str>() {
        Some(literal) => format!("Panic{place}: {literal}"),
        None => format!("Panic{place}. Its message is withheld, as it may hold a secret."),
    }
}
