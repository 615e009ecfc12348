//! One view of a block and of a nested attribute's object, for the walks that follow a schema.

use crate::{Attribute, Block, NestedBlock, Nesting, Path, Shape, Value};

#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub attributes: &'a [Attribute],
    pub blocks: &'a [NestedBlock],
}

impl Block {
    pub(crate) fn body(&self) -> Body<'_> {
        Body {
            attributes: &self.attributes,
            blocks: &self.blocks,
        }
    }
}

impl Attribute {
    pub(crate) fn nested(&self) -> Option<(Nesting, Body<'_>)> {
        match &self.shape {
            Shape::Plain(_) => None,
            Shape::Nested(nesting, attributes) => {
                let blocks = &[];
                Some((*nesting, Body { attributes, blocks }))
            }
        }
    }
}

impl<'a> Body<'a> {
    /// The nested attributes and the nested blocks.
    pub fn children(self) -> impl Iterator<Item = (&'a str, Nesting, Body<'a>)> {
        let attributes = self.attributes.iter().filter_map(|attribute| {
            let (nesting, body) = attribute.nested()?;
            Some((attribute.name.as_str(), nesting, body))
        });
        let blocks = self.blocks.iter();
        attributes.chain(blocks.map(|b| (b.name.as_str(), b.nesting, b.block.body())))
    }

    /// Whether an attribute at any depth passes the test.
    pub fn any(self, test: fn(&Attribute) -> bool) -> bool {
        self.attributes.iter().any(test) || self.children().any(|(_, _, body)| body.any(test))
    }

    /// Calls `visit` with this object and then with each one nested in it.
    pub fn edit(self, value: &mut Value, visit: fn(Body, &mut Value)) {
        if matches!(value, Value::Map(_)) {
            visit(self, value);
        }
        let Value::Map(entries) = value else { return };
        for (name, nesting, body) in self.children() {
            let edit = |object| body.edit(object, visit);
            match (nesting, entries.get_mut(name)) {
                (Nesting::Single, Some(object)) => edit(object),
                (Nesting::Map, Some(Value::Map(objects))) => objects.values_mut().for_each(edit),
                (_, Some(Value::List(objects))) => objects.iter_mut().for_each(edit),
                _ => {}
            }
        }
    }

    /// The places in `value`, itself at `path`, whose attribute and value pass the test.
    pub fn find(
        self,
        value: &Value,
        path: &Path,
        test: fn(&Attribute, &Value) -> bool,
    ) -> Vec<Path> {
        if !matches!(value, Value::Map(_)) {
            return Vec::new();
        }
        let here = self
            .attributes
            .iter()
            .filter(|a| test(a, value.get(&a.name)));
        let mut found: Vec<_> = here.map(|a| path.clone().child(&a.name)).collect();
        for (name, nesting, body) in self.children() {
            for (path, object) in nesting.objects(value.get(name), &path.clone().child(name)) {
                found.extend(body.find(object, &path, test));
            }
        }
        found
    }
}

impl Nesting {
    /// The objects that `value`, itself at `path`, holds.
    pub(crate) fn objects<'v>(self, value: &'v Value, path: &Path) -> Vec<(Path, &'v Value)> {
        let items = value.items().iter();
        match self {
            Self::Single => vec![(path.clone(), value)],
            Self::Set => items.map(|object| (path.clone(), object)).collect(),
            Self::List => items
                .enumerate()
                .map(|(index, object)| (path.clone().index(index), object))
                .collect(),
            Self::Map => value
                .entries()
                .map(|(key, object)| (path.clone().key(key), object))
                .collect(),
        }
    }
}
