//! What has no create of its own, and so may be there already.
