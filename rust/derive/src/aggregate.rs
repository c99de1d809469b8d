//! Writes what an `#[aggregate]` block's methods allow: the contents of a window, and a SQL function.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, FnArg, ImplItem, ItemImpl, Result, Signature, Type};

use crate::glue::argument;
use crate::sql::{self, Options, outcome};
use crate::types::ungrouped;

/// An accumulator's `impl` block.
pub(crate) struct Block<'a> {
    pub ident: &'a Ident,
    items: &'a [ImplItem],
}

impl<'a> Block<'a> {
    fn of(item: &'a ItemImpl) -> Result<Self> {
        let ident = match ungrouped(&item.self_ty) {
            Type::Path(path) if item.trait_.is_none() && item.generics.params.is_empty() => {
                path.path.get_ident()
            }
            _ => None,
        };
        let message = "expected `impl Accumulator { ... }`, for a struct that derives ferrow::Row and Default, and does not borrow";
        let ident = ident.ok_or_else(|| Error::new(item.self_ty.span(), message))?;
        Ok(Self { ident, items: &item.items })
    }

    pub fn method(&self, name: &str) -> Option<&'a Signature> {
        self.items.iter().find_map(|item| match item {
            ImplItem::Fn(method) if method.sig.ident == name => Some(&method.sig),
            _ => None,
        })
    }
}

pub(crate) fn glue(options: TokenStream, item: &ItemImpl) -> Result<TokenStream> {
    let (options, block) = (Options::parse(options, Some("commutative"))?, Block::of(item)?);
    let refuse = |message| Err(Error::new(block.ident.span(), message));
    let Some(accumulate) = block.method("accumulate") else {
        return refuse("an aggregate needs `fn accumulate(&mut self, record: T)`");
    };
    if options.is_commutative && block.method("merge").is_none() {
        return refuse("a commutative aggregate needs `fn merge(&mut self, other: Self)`");
    }
    let in_sql =
        block.method("value").map(|value| sql::aggregate(&options, &block, accumulate, value));
    match (for_windows(&options, &block, accumulate), in_sql.transpose()?) {
        (None, None) => refuse(
            "for a window, `accumulate` takes `&mut self` and one record; for SQL, add `fn value(&self)`",
        ),
        (for_windows, in_sql) => Ok(quote!(#for_windows #in_sql)),
    }
}

/// Gives `None` unless `accumulate` takes one record.
fn for_windows(
    options: &Options,
    block: &Block<'_>,
    accumulate: &Signature,
) -> Option<TokenStream> {
    let [_, FnArg::Typed(record)] = accumulate.inputs.iter().collect::<Vec<_>>()[..] else {
        return None;
    };
    let (ident, record) =
        (block.ident, argument(ungrouped(&record.ty), &format_ident!("__record"), false));
    let call = |method: &Signature, argument: &TokenStream| {
        let name = &method.ident;
        outcome(method, &quote_spanned!(name.span()=> #ident::#name(__accumulator, #argument)))
    };
    let (merge, is_commutative) = (block.method("merge"), options.is_commutative);
    let (added, merges) = (call(accumulate, &record), merge.is_some());
    let merged = merge
        .map_or(quote!(::core::result::Result::Err(__ferrow::sql::unknown_step())), |it| {
            call(it, &quote!(__other))
        });
    let result = quote!(::core::result::Result<(), __ferrow::outcome::Stop>);
    Some(quote! {
        const _: () = {
            use ::ferrow::internal as __ferrow;

            #[automatically_derived]
            impl __ferrow::Aggregate for #ident {
                const MERGES: bool = #merges;
                const IS_COMMUTATIVE: bool = #is_commutative;

                fn input_shape() -> __ferrow::Shape {
                    __ferrow::Shapes::of_record(|__accumulator: &mut Self, __record| #added).into_input()
                }

                #[inline(always)]
                fn add_record(&mut self, __input: __ferrow::Input<'_>) -> #result {
                    let (__accumulator, __record) = (self, __input.read()?);
                    #added
                }

                #[inline(always)]
                fn add_other(&mut self, __other: Self) -> #result {
                    let __accumulator = self;
                    #merged
                }
            }
        };
    })
}
