//! A local Cloider API.
