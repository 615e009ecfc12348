//! The order in which an apply does what was planned.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{Change, Changes};
use super::{Action, Phase, State, without_remark};

/// A replacement has a destroy and a write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node<'a> {
    Destroy(&'a str),
    Write(&'a str),
    Ephemeral(&'a str),
}

impl Phase<'_> {
    /// Each node, with those that must succeed before it.
    pub(super) fn graph<'a>(
        &'a self,
        state: &State,
        changes: &'a Changes,
    ) -> BTreeMap<Node<'a>, BTreeSet<Node<'a>>> {
        let options = &self.terraform.options;
        let twins = options.ephemeral_twins.iter();
        let mut nodes: Vec<_> = twins.map(|address| Node::Ephemeral(address)).collect();
        for (address, Change { action, .. }) in changes {
            nodes.extend(
                matches!(action, Action::Destroy | Action::Replace)
                    .then_some(Node::Destroy(address)),
            );
            nodes.extend((*action != Action::Destroy).then_some(Node::Write(address)));
        }
        let used = |user: &str, other: &str| {
            state
                .get(user)
                .is_some_and(|user| user.dependencies.contains(without_remark(other)))
        };
        let are_related = |one: &str, other: &str| {
            without_remark(one) == without_remark(other) || used(one, other) || used(other, one)
        };
        let needs = |node: Node, other: Node| match (node, other) {
            (Node::Destroy(own), Node::Destroy(other)) => used(other, own),
            (Node::Destroy(own), Node::Write(other)) => {
                options.creates_first(own) && are_related(own, other)
            }
            (Node::Write(own), Node::Destroy(other)) => {
                !options.creates_first(other) && are_related(own, other)
            }
            (Node::Write(own) | Node::Ephemeral(own), Node::Write(other)) => {
                self.terraform.all_dependencies(own).contains(other)
            }
            (Node::Ephemeral(_), _) | (_, Node::Ephemeral(_)) => false,
        };
        let before = |node| {
            nodes
                .iter()
                .copied()
                .filter(|other| needs(node, *other))
                .collect()
        };
        nodes.iter().map(|node| (*node, before(*node))).collect()
    }
}
