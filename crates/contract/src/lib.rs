//! Checks HTTP exchanges against the OpenAPI document.
