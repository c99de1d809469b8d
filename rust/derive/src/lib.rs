//! Ferrow's macros. Use them through the `ferrow` crate, which documents them.

mod enumeration;
mod function;
mod names;
mod row;
mod row_input;
mod types;

use function::Kind;
use proc_macro::TokenStream;

/// Makes a struct with named fields a Flink Row.
#[proc_macro_derive(Row, attributes(ferrow))]
pub fn derive_row(item: TokenStream) -> TokenStream {
    syn::parse(item)
        .and_then(|item| row::expand(&item))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Makes an enum with no fields a Java enum.
#[proc_macro_derive(Enum, attributes(ferrow))]
pub fn derive_enum(item: TokenStream) -> TokenStream {
    syn::parse(item)
        .and_then(|item| enumeration::expand(&item))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Marks a function that makes one output for each input.
#[proc_macro_attribute]
pub fn map(options: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(Kind::Map, options.into(), item.into()).into()
}

/// Marks a function that makes any number of outputs for each input.
#[proc_macro_attribute]
pub fn flat_map(options: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(Kind::FlatMap, options.into(), item.into()).into()
}

/// Marks a function that keeps the records for which it returns true.
#[proc_macro_attribute]
pub fn filter(options: TokenStream, item: TokenStream) -> TokenStream {
    function::expand(Kind::Filter, options.into(), item.into()).into()
}
