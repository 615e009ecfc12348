//! Finds the API URL and the token.
