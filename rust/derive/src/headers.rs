//! The first lines of the impls of `Typed`, `Decode` and `Encode`, for an item with fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit::Visit;
use syn::{DeriveInput, Generics, Lifetime, Type, parse_quote};

use crate::types::borrows_input;

pub(crate) struct Headers {
    pub typed: TokenStream,
    pub decode: TokenStream,
    pub encode: TokenStream,
}

impl Headers {
    /// Takes the types of the item's fields.
    pub fn of(item: &DeriveInput, types: &[&Type]) -> Self {
        let mut needs = Needs::default();
        types.iter().for_each(|ty| needs.visit_type(ty));
        let Needs { lifetimes, write_only } = needs;
        let mut borrowing = item.generics.clone();
        borrowing.params.insert(0, parse_quote!('__de: #(#lifetimes)+*));
        // A struct with a field that cannot be read is then an error only if it is used as an
        // input. That includes one that hides a `&'static str`.
        let read = write_only.into_iter().chain(lifeless(types));
        Self {
            typed: header(item, item.generics.clone(), quote!(::ferrow::Typed), []),
            decode: header(item, borrowing, quote!(::ferrow::Decode<'__de>), read),
            encode: header(item, item.generics.clone(), quote!(::ferrow::Encode), lifeless(types)),
        }
    }
}

/// The header of an impl of `name`, which every type parameter and `types` must implement too.
fn header<'a>(
    item: &DeriveInput,
    mut generics: Generics,
    name: TokenStream,
    types: impl IntoIterator<Item = &'a Type>,
) -> TokenStream {
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(#name)));
    // The `for` lets a bound be false, so that only `Typed` reports a field that has no Flink type.
    for ty in types {
        generics.make_where_clause().predicates.push(parse_quote!(for<'__any> #ty: #name));
    }
    let (parameters, _, where_clause) = generics.split_for_impl();
    let (ident, arguments) = (&item.ident, item.generics.split_for_impl().1);
    quote!(#[automatically_derived] impl #parameters #name for #ident #arguments #where_clause)
}

/// What the fields' types ask of `Decode`.
#[derive(Default)]
struct Needs<'a> {
    /// The lifetimes that fields borrow for, `'static` included.
    lifetimes: Vec<&'a Lifetime>,
    /// References and arrays that can only be written.
    write_only: Vec<&'a Type>,
}

impl<'a> Visit<'a> for Needs<'a> {
    fn visit_lifetime(&mut self, lifetime: &'a Lifetime) {
        if !self.lifetimes.contains(&lifetime) {
            self.lifetimes.push(lifetime);
        }
    }

    fn visit_type(&mut self, ty: &'a Type) {
        if matches!(ty, Type::Reference(reference) if !borrows_input(reference))
            || matches!(ty, Type::Array(_))
        {
            self.write_only.push(ty);
        }
        syn::visit::visit_type(self, ty);
    }
}

/// The types that can stand in a bound. Bounds that differ only in lifetimes would clash.
fn lifeless<'a>(types: &[&'a Type]) -> impl Iterator<Item = &'a Type> {
    types.iter().copied().filter(|ty| {
        let mut own = Needs::default();
        own.visit_type(ty);
        own.lifetimes.is_empty()
    })
}
