//! Writes `Typed`, `Decode` and `Encode` for an enum with data: a Row with a field for each
//! variant, of which one is set.
//!
//! The bytes go through generic structs, one for each number of fields, that derive `Row`.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{DeriveInput, Error, Fields, Ident, Result, Type, parse_quote};

use crate::enumeration::Variant;
use crate::headers::Headers;
use crate::row::{self, struct_shape};
use crate::row_input::RowInput;
use crate::types::ungrouped;

/// What a variant's field in the Row holds.
enum Content {
    /// `true`, for a variant with no fields.
    Flag,
    /// The variant's one field.
    Bare,
    /// A Row of its fields.
    Row,
}

struct DataVariant<'a> {
    variant: &'a Variant<'a>,
    row: RowInput<'a>,
    content: Content,
}

impl<'a> DataVariant<'a> {
    fn new(variant: &'a Variant<'a>) -> Result<Self> {
        let row = RowInput::parse(variant.fields, &[])?;
        if let Some(kind) = row.kind {
            return Err(Error::new(kind.span(), "a variant has no RowKind"));
        }
        let content = match (variant.fields, &row.fields[..]) {
            (_, []) => Content::Flag,
            (Fields::Unnamed(_), [only]) if !is_option(only.ty) => Content::Bare,
            _ => Content::Row,
        };
        Ok(Self { variant, row, content })
    }

    fn shape(&self) -> TokenStream {
        let fields = self.row.fields.iter().map(|it| (&it.options, it.shape(), Some(it.ty)));
        let shape = match self.content {
            Content::Flag => quote!(<bool as ::ferrow::Typed>::shape()),
            Content::Bare => self.row.fields[0].shape(),
            Content::Row => struct_shape(self.variant.ident, fields, false, false),
        };
        quote!(__ferrow::Shape::Option(::std::boxed::Box::new(#shape)))
    }

    /// The type that its field in the Row is read as.
    fn read_type(&self) -> TokenStream {
        let (types, carrier) =
            (self.row.fields.iter().map(|it| it.ty), carrier(self.row.fields.len()));
        match self.content {
            Content::Flag => quote!(bool),
            Content::Bare => quote!(#(#types)*),
            Content::Row => quote!(#carrier<#(#types),*>),
        }
    }

    /// Names for its fields' values.
    fn bindings(&self) -> Vec<Ident> {
        (0..self.row.fields.len()).map(|index| format_ident!("__value{index}")).collect()
    }

    /// The variant with its bindings, as a pattern or an expression.
    fn in_enum(&self) -> TokenStream {
        let (ident, bindings) = (self.variant.ident, self.bindings());
        let members = self.row.fields.iter().map(|field| &field.member);
        quote!(Self::#ident { #(#members: #bindings),* })
    }

    /// Its field in the Row, likewise.
    fn in_row(&self) -> TokenStream {
        let bindings = self.bindings();
        let content = match self.content {
            Content::Flag => quote!(true),
            Content::Bare => quote!(#(#bindings)*),
            Content::Row => carried(bindings.iter().map(|binding| quote!(#binding))),
        };
        quote!(::core::option::Option::Some(#content))
    }
}

fn is_option(ty: &Type) -> bool {
    matches!(ungrouped(ty), Type::Path(it) if it.path.segments.last().is_some_and(|last| last.ident == "Option"))
}

fn carrier(arity: usize) -> Ident {
    format_ident!("__Row{arity}")
}

fn declare_carrier(arity: usize) -> Result<TokenStream> {
    let ident = carrier(arity);
    let fields = (0..arity).map(|index| format_ident!("f{index}"));
    let types: Vec<_> = (0..arity).map(|index| format_ident!("__T{index}")).collect();
    let item: DeriveInput = parse_quote!(struct #ident<#(#types),*> { #(#fields: #types),* });
    let impls = row::expand(&item)?;
    Ok(quote!(#item #impls))
}

/// A carrier of these, as a pattern or an expression.
fn carried(values: impl ExactSizeIterator<Item = TokenStream>) -> TokenStream {
    let ident = carrier(values.len());
    let fields = (0..values.len()).map(|index| format_ident!("f{index}"));
    quote!(#ident { #(#fields: #values),* })
}

pub(crate) fn expand(item: &DeriveInput, variants: &[Variant<'_>]) -> Result<TokenStream> {
    let variants = variants.iter().map(DataVariant::new).collect::<Result<Vec<_>>>()?;
    let rows = variants.iter().filter(|it| matches!(it.content, Content::Row));
    let arities: BTreeSet<_> = rows.map(|it| it.row.fields.len()).chain([variants.len()]).collect();
    let carriers = arities.into_iter().map(declare_carrier).collect::<Result<Vec<_>>>()?;
    let types: Vec<_> = variants.iter().flat_map(|it| &it.row.fields).map(|it| it.ty).collect();
    let bounded = row::with_defaults(item, variants.iter().flat_map(|it| &it.row.fields));
    let Headers { typed, decode, encode } = Headers::of(&bounded, &types);
    let fields = variants.iter().map(|it| (&it.variant.options, it.shape(), None));
    let (shape, name) =
        (struct_shape(&item.ident, fields, false, true), item.ident.unraw().to_string());

    let none = quote!(::core::option::Option::None);
    let read = variants.iter().map(|chosen| {
        let is_chosen = |it: &DataVariant<'_>| it.variant.ident == chosen.variant.ident;
        let pattern = carried(
            variants.iter().map(|it| if is_chosen(it) { it.in_row() } else { none.clone() }),
        );
        let value = chosen.in_enum();
        quote!(#pattern => __ferrow::Result::Ok(#value),)
    });
    let (row, contents) = (carrier(variants.len()), variants.iter().map(DataVariant::read_type));
    let row = quote!(#row<#(::core::option::Option<#contents>),*>);
    let chosen = quote! {
        match __row {
            #(#read)*
            _ => __ferrow::Result::Err(__VARIANTS.not_one(__start)),
        }
    };
    let written = carried(variants.iter().map(|it| {
        let (pattern, field, bindings) = (it.in_enum(), it.in_row(), it.bindings());
        let check = matches!(it.content, Content::Bare)
            .then(|| quote!(__VARIANTS.refuse_null(#(#bindings)*, __out)?;));
        quote!(if let #pattern = self { #check #field } else { #none })
    }));
    let owned = variants.iter().map(|it| {
        let (pattern, bindings) = (it.in_enum(), it.bindings());
        quote!(#pattern => 0 #(+ ::ferrow::Encode::heap_bytes(#bindings))*,)
    });
    Ok(quote! {
        #[allow(irrefutable_let_patterns)]
        const _: () = {
            use ::ferrow::internal as __ferrow;

            const __VARIANTS: __ferrow::Variants = __ferrow::Variants(#name, &[]);

            #(#carriers)*

            #typed {
                const DEPTH: usize =
                    __ferrow::depth_around(&[__ferrow::depth_around(&[#(<#types as ::ferrow::Typed>::DEPTH),*])]);

                fn shape() -> __ferrow::Shape {
                    let _ = <Self as ::ferrow::Typed>::DEPTH;
                    #shape
                }
            }

            #decode {
                fn decode(__reader: &mut ::ferrow::Reader<'__de>, __layout: &__ferrow::Layout) -> __ferrow::Result<Self> {
                    let __start = __reader.offset();
                    let __row: #row = ::ferrow::Decode::decode(__reader, __layout)?;
                    #chosen
                }

                fn from_cell(__cell: __ferrow::Cell<'__de>, __layout: &__ferrow::Layout) -> __ferrow::Result<Self> {
                    let __start = __cell.offset;
                    let __row: #row = ::ferrow::Decode::from_cell(__cell, __layout)?;
                    #chosen
                }
            }

            #encode {
                fn encode(&self, __out: &mut ::std::vec::Vec<u8>, __layout: &__ferrow::Layout) -> __ferrow::Result<()> {
                    ::ferrow::Encode::encode(&#written, __out, __layout)
                }

                fn to_cell(&self, __out: &mut ::std::vec::Vec<u8>, __layout: &__ferrow::Layout) -> __ferrow::Result<__ferrow::Written> {
                    ::ferrow::Encode::to_cell(&#written, __out, __layout)
                }

                fn heap_bytes(&self) -> usize {
                    match self {
                        #(#owned)*
                    }
                }
            }
        };
    })
}
