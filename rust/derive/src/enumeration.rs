//! Writes `Typed`, `Decode` and `Encode` for an enum.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Fields, Ident, LitStr, Result};

use crate::names::{ours, rename_all};

/// Each variant, and its Java name.
fn variants(item: &DeriveInput) -> Result<(Vec<&Ident>, Vec<String>)> {
    let variants = match &item.data {
        Data::Enum(data) if !data.variants.is_empty() => &data.variants,
        _ => return Err(Error::new(item.ident.span(), "ferrow::Enum needs an enum with variants")),
    };
    let rename_all = rename_all(&item.attrs)?;
    let mut names = Vec::new();
    for variant in variants {
        let refuse = |message: String| Err(Error::new(variant.ident.span(), message));
        if !matches!(variant.fields, Fields::Unit) {
            return refuse("a Java constant has no fields; see ferrow::types::Either".to_owned());
        }
        let mut name = rename_all(&variant.ident.unraw().to_string());
        for attribute in ours(&variant.attrs) {
            attribute.parse_nested_meta(|meta| {
                if !meta.path.is_ident("rename") {
                    return Err(meta.error("expected `rename = \"...\"`"));
                }
                name = meta.value()?.parse::<LitStr>()?.value();
                Ok(())
            })?;
        }
        if names.contains(&name) {
            return refuse(format!("two variants have the Java name {name:?}"));
        }
        names.push(name);
    }
    Ok((variants.iter().map(|variant| &variant.ident).collect(), names))
}

pub(crate) fn expand(item: &DeriveInput) -> Result<TokenStream> {
    let (idents, names) = variants(item)?;
    let indexes: Vec<_> = (0..idents.len()).collect();
    let (ident, name) = (&item.ident, item.ident.unraw().to_string());
    Ok(quote! {
        const _: () = {
            use ::ferrow::internal as __ferrow;

            const __VARIANTS: __ferrow::Variants = __ferrow::Variants(#name, &[#(#names),*]);

            fn __variant(__index: usize) -> #ident {
                match __index {
                    #(#indexes => #ident::#idents,)*
                    _ => ::core::unreachable!("the layout was bound to this type"),
                }
            }

            fn __index(__variant: &#ident) -> usize {
                match __variant {
                    #(#ident::#idents => #indexes,)*
                }
            }

            #[automatically_derived]
            impl ::ferrow::Typed for #ident {
                fn shape() -> __ferrow::Shape {
                    __VARIANTS.shape()
                }
            }

            #[automatically_derived]
            impl ::ferrow::Decode<'_> for #ident {
                fn decode(__reader: &mut ::ferrow::Reader<'_>, __layout: &__ferrow::Layout) -> __ferrow::Result<Self> {
                    __VARIANTS.decode(__reader, __layout).map(__variant)
                }

                fn from_cell(__cell: __ferrow::Cell<'_>, __layout: &__ferrow::Layout) -> __ferrow::Result<Self> {
                    __VARIANTS.read_cell(__cell, __layout).map(__variant)
                }
            }

            #[automatically_derived]
            impl ::ferrow::Encode for #ident {
                fn encode(&self, __out: &mut ::std::vec::Vec<u8>, __layout: &__ferrow::Layout) -> __ferrow::Result<()> {
                    __VARIANTS.encode(__index(self), __out, __layout)
                }

                fn to_cell(&self, __out: &mut ::std::vec::Vec<u8>, __layout: &__ferrow::Layout) -> __ferrow::Result<__ferrow::Written> {
                    __VARIANTS.to_cell(__index(self), __out, __layout)
                }
            }
        };
    })
}
