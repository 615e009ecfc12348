//! Turns the OpenAPI document and the overrides into Rust and Markdown.
