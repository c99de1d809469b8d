//! Writes `Typed`, `Decode` and `Encode` for a struct.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{DeriveInput, Generics, Lifetime, Result, Type, parse_quote};

use crate::row_input::{RowField, RowInput};
use crate::types::borrows_input;

pub(crate) fn expand(item: &DeriveInput) -> Result<TokenStream> {
    let row = RowInput::parse(item)?;
    let impls = [typed(item, &row), decode(item, &row), encode(item, &row)];
    Ok(quote! {
        const _: () = {
            use ::ferrow::internal as __ferrow;
            #(#impls)*
        };
    })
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

/// Makes the compiler point at a field's type, and not at the derive, if the type does not fit.
fn blame(ty: &Type) -> Span {
    Span::call_site().located_at(ty.span())
}

fn typed(item: &DeriveInput, row: &RowInput<'_>) -> TokenStream {
    let header = header(item, item.generics.clone(), quote!(::ferrow::Typed), []);
    let name = item.ident.unraw().to_string();
    let names = row.fields.iter().map(|field| &field.flink_name);
    let types: Vec<_> = row.fields.iter().map(|field| field.ty).collect();
    let shapes = row.fields.iter().map(|RowField { ty, decimal, .. }| match decimal {
        Some((precision, scale)) => quote!(__ferrow::with_precision::<#ty>(#precision, #scale)),
        None => quote!(<#ty as ::ferrow::Typed>::shape()),
    });
    let has_kind = row.kind.is_some();
    quote! {
        #header {
            const DEPTH: usize = __ferrow::depth_around(&[#(<#types as ::ferrow::Typed>::DEPTH),*]);

            fn shape() -> __ferrow::Shape {
                // Using the constant is what makes the compiler check it.
                let _ = <Self as ::ferrow::Typed>::DEPTH;
                __ferrow::Shape::Struct(__ferrow::StructShape {
                    name: #name.into(),
                    fields: ::std::vec![#((#names.into(), #shapes)),*],
                    has_kind: #has_kind,
                })
            }
        }
    }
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

/// The fields' types that can stand in a bound. Bounds that differ only in lifetimes would clash.
fn lifeless<'a>(row: &RowInput<'a>) -> impl Iterator<Item = &'a Type> {
    row.fields.iter().map(|field| field.ty).filter(|ty| {
        let mut own = Needs::default();
        own.visit_type(ty);
        own.lifetimes.is_empty()
    })
}

fn decode(item: &DeriveInput, row: &RowInput<'_>) -> TokenStream {
    let mut needs = Needs::default();
    row.fields.iter().for_each(|field| needs.visit_type(field.ty));
    let Needs { lifetimes, write_only } = needs;
    let mut generics = item.generics.clone();
    generics.params.insert(0, parse_quote!('__de: #(#lifetimes)+*));
    // A struct with a field that cannot be read is then an error only if it is used as an input.
    // That includes one that hides a `&'static str`.
    let types = write_only.into_iter().chain(lifeless(row));
    let header = header(item, generics, quote!(::ferrow::Decode<'__de>), types);

    let arity = row.fields.len();
    let indexes: Vec<_> = (0..arity).collect();
    let idents: Vec<_> = row.fields.iter().map(|field| field.ident).collect();
    let slots: Vec<_> = indexes.iter().map(|index| format_ident!("__field{index}")).collect();
    let kind = row.kind.map(|ident| quote!(#ident: __fields.kind(),));
    quote! {
        #header {
            #[inline(always)]
            fn decode(__reader: &mut ::ferrow::Reader<'__de>, __layout: &__ferrow::Layout) -> __ferrow::Result<Self> {
                if let ::core::option::Option::Some(__fields) = __ferrow::DirectReader::<#arity>::begin(__reader, __layout)? {
                    return __ferrow::Result::Ok(Self { #kind #(#idents: __fields.read(#indexes, __reader)?,)* });
                }
                __reader.out_of_line(|__reader| {
                    let mut __fields = __ferrow::FieldReader::begin(__reader, __layout)?;
                    #(let mut #slots = ::core::option::Option::None;)*
                    while let ::core::option::Option::Some(__index) = __fields.next_field(__reader)? {
                        match __index {
                            #(#indexes => #slots = ::core::option::Option::Some(__fields.read(__index, __reader)?),)*
                            _ => ::core::unreachable!("the layout was bound to this type"),
                        }
                    }
                    __ferrow::Result::Ok(Self { #kind #(#idents: #slots.expect("binding finds every field"),)* })
                })
            }

            fn from_cell(__cell: __ferrow::Cell<'__de>, __layout: &__ferrow::Layout) -> __ferrow::Result<Self> {
                let mut __fields = __ferrow::CellReader::begin(__cell, __layout)?;
                let __value = Self { #kind #(#idents: __fields.read(#indexes)?,)* };
                __fields.finish(__value)
            }
        }
    }
}

fn encode(item: &DeriveInput, row: &RowInput<'_>) -> TokenStream {
    let header = header(item, item.generics.clone(), quote!(::ferrow::Encode), lifeless(row));
    let arity = row.fields.len();
    let indexes: Vec<_> = (0..arity).collect();
    let values = row
        .fields
        .iter()
        .map(|RowField { ident, ty, .. }| quote_spanned!(blame(ty)=> &self.#ident));
    let values: Vec<_> = values.collect();
    let kind = row.kind.map_or(quote!(::ferrow::RowKind::Insert), |ident| quote!(self.#ident));
    let in_stored_order = |writer: TokenStream| {
        quote! {
            let mut __fields = __ferrow::#writer::begin(#kind, __out, __layout);
            while let ::core::option::Option::Some(__index) = __fields.next_field() {
                match __index {
                    #(#indexes => __fields.write(__index, #values, __out)?,)*
                    _ => ::core::unreachable!("the layout was bound to this type"),
                }
            }
        }
    };
    let (fields, cells) =
        (in_stored_order(quote!(FieldWriter)), in_stored_order(quote!(CellWriter)));
    quote! {
        #header {
            #[inline]
            fn encode(&self, __out: &mut ::std::vec::Vec<u8>, __layout: &__ferrow::Layout) -> __ferrow::Result<()> {
                if let ::core::option::Option::Some(__fields) = __ferrow::DirectWriter::<#arity>::begin(#kind, __out, __layout) {
                    #(__fields.write(#indexes, #values, __out)?;)*
                    return __ferrow::Result::Ok(());
                }
                #fields
                __ferrow::Result::Ok(())
            }

            fn to_cell(&self, __out: &mut ::std::vec::Vec<u8>, __layout: &__ferrow::Layout) -> __ferrow::Result<__ferrow::Written> {
                #cells
                __ferrow::Result::Ok(__ferrow::Written::Appended)
            }
        }
    }
}
