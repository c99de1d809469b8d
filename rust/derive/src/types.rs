//! What can be told about a type from its spelling.

use syn::{Type, TypeReference};

/// Whether this is `&str` or `&[u8]`, the only references that can be decoded.
pub(crate) fn borrows_input(reference: &TypeReference) -> bool {
    match ungrouped(&reference.elem) {
        Type::Slice(slice) => is_named(&slice.elem, "u8"),
        other => is_named(other, "str"),
    }
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ungrouped(ty), Type::Path(path) if path.path.is_ident(name))
}

/// A type that came through a declarative macro is wrapped in an invisible group.
pub(crate) fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        other => other,
    }
}
