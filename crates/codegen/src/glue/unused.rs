//! Finds the fields of answers that nothing reads, so that their types cannot fail a read.

use std::collections::HashSet;

use super::client_types::{ClientTypes, Field};
use crate::rust_type::RustType;

/// The fields of the struct that a type is, or is a list of.
fn fields<'a>(ty: &RustType, types: &'a ClientTypes) -> &'a [Field] {
    let name = ty.struct_name();
    name.map_or(&[], |name| types.fields(&RustType::Struct(name.to_owned())))
}

fn note_where(ty: &RustType, types: &ClientTypes, is_read: &dyn Fn(&Field) -> bool) {
    for field in fields(ty, types).iter().filter(|field| is_read(field)) {
        field.is_used.set(true);
        note_where(&field.ty, types, is_read);
    }
}

pub fn note_whole(ty: &RustType, types: &ClientTypes) {
    note_where(ty, types, &|_| true);
}

/// A file of named functions may read each field that it names, of each struct that it names.
pub fn note_named(source: &str, types: &ClientTypes) {
    let code = (source.lines()).filter(|line| !line.trim_start().starts_with("//"));
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let words: HashSet<_> = words.collect();
    for word in &words {
        let ty = RustType::Struct((*word).to_owned());
        note_where(&ty, types, &|field| words.contains(&*field.in_rust));
    }
}

/// Dotted paths, which pass through lists.
pub fn paths(ty: &RustType, types: &ClientTypes) -> Vec<String> {
    let within = |field: &Field| {
        if !field.is_used.get() {
            return vec![field.in_api.clone()];
        }
        let inner = paths(&field.ty, types).into_iter();
        inner
            .map(|path| format!("{}.{path}", field.in_api))
            .collect()
    };
    fields(ty, types).iter().flat_map(within).collect()
}
