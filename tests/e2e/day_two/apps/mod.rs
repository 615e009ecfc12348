//! Changes to a running app.
