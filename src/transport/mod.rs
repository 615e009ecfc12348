//! Sends requests.
