//! Local folders: walking, ignore rules, digests, archives, and transfer to storage.
