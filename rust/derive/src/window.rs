//! Writes the `WindowFunction` impl for `#[window]`, beside the user's function.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, GenericArgument, ItemFn, Path, PathArguments, Result, Type};

use crate::glue::{Glue, argument, parameter_types};
use crate::types::{borrows_input, ungrouped};

const EXPECTED: &str = "expected `(key: K, window: ferrow::Window, contents: C)`, where C is an aggregate or a Vec of the records; a ferrow::Setup may come first, and the key may be left out";

pub(crate) fn glue(options: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    let (signature, ident, reduce) = (&function.sig, &function.sig.ident, parse_options(options)?);
    if let Some(keyword) = signature.asyncness {
        let message = "a window function cannot be async; put an async map after it";
        return Err(Error::new(keyword.span, message));
    }
    let (setup, key, contents) = match parameter_types(signature)?[..] {
        [_, contents] => (None, None, contents),
        [Type::Reference(setup), _, contents] if !borrows_input(setup) => {
            (Some(setup), None, contents)
        }
        [key, _, contents] => (None, Some(key), contents),
        [Type::Reference(setup), key, _, contents] => (Some(setup), Some(key), contents),
        _ => return Err(Error::new(signature.paren_token.span.join(), EXPECTED)),
    };
    let (takes_contents, held) = match contents {
        Type::Reference(reference) => (false, ungrouped(&reference.elem)),
        owned => (true, owned),
    };
    let contents_type = match (&reduce, record_of(held)) {
        (Some(_), _) => quote_spanned!(held.span()=> __ferrow::Reduction<#held, Self>),
        (None, Some(record)) => quote_spanned!(held.span()=> __ferrow::Records<#record>),
        (None, None) => quote_spanned!(held.span()=> __ferrow::Accumulator<#held>),
    };
    let reduction = reduce.map(|path| {
        let call = quote_spanned!(path.span()=> ::ferrow::__outcome!(#path(__so_far, __next)));
        quote! {
            #[automatically_derived]
            impl __ferrow::Reduce<#held> for #ident {
                #[inline(always)]
                fn reduce(__so_far: #held, __next: #held) -> ::core::result::Result<#held, __ferrow::outcome::Stop> { #call }
            }
        }
    });

    let key_argument = key.map(|key| argument(key, &format_ident!("__key"), false)).into_iter();
    let key_argument = quote!(#(#key_argument,)*);
    let outputs = |setup_value: TokenStream, window: TokenStream, contents: TokenStream| {
        let setup_argument = setup.map(|_| quote!(#setup_value,));
        let call = quote!(#ident(#setup_argument #key_argument #window, #contents));
        quote_spanned!(signature.output.span()=> ::ferrow::__outputs!(::ferrow::__outcome!(#call)?))
    };
    let any = quote!(__ferrow::sql::any());
    let described = outputs(any.clone(), any.clone(), any);
    let contents_value = match takes_contents {
        true => quote!(__contents.take().expect("it is not empty").0),
        false => quote!(&__contents.as_ref().expect("it is not empty").0),
    };
    let fired = outputs(quote!(__setup), quote!(__firing.window), contents_value);
    let (reads_key, read_key) = (key.is_some(), key.map(|_| quote!(let __key = __firing.key()?;)));
    let key_pattern = key.map_or(quote!(_: ::ferrow::types::Void), |_| quote!(__key));
    let setup_type = setup.map_or(quote!(__ferrow::NoState), |setup| setup.elem.to_token_stream());

    let glue = Glue {
        kind: quote!(Window),
        has_setup: setup.is_some(),
        takes_batches: false,
        shapes: quote! {
            __ferrow::Shapes::of_window::<Self, _, _>(|#key_pattern| ::ferrow::__outcome!(__ferrow::item_of(#described)))
        },
        start: quote!(__ferrow::window_stage::<Self>(__opening)),
        beside: quote! {
            #reduction

            #[automatically_derived]
            impl __ferrow::WindowFunction for #ident {
                type Setup = #setup_type;
                type Contents = #contents_type;

                const READS_KEY: bool = #reads_key;
                const TAKES_CONTENTS: bool = #takes_contents;

                #[inline(always)]
                fn fire(
                    __setup: &mut Self::Setup,
                    mut __firing: __ferrow::Firing<'_>,
                    __contents: &mut ::core::option::Option<Self::Contents>,
                ) -> ::core::result::Result<(), __ferrow::outcome::Stop> {
                    #read_key
                    for __item in ::core::iter::IntoIterator::into_iter(#fired) {
                        __firing.emit(&::ferrow::__outcome!(__item)?)?;
                    }
                    ::core::result::Result::Ok(())
                }
            }
        },
    };
    Ok(glue.around(function))
}

/// The function that `reduce = ...` names.
fn parse_options(tokens: TokenStream) -> Result<Option<Path>> {
    let mut reduce = None;
    let parser = syn::meta::parser(|meta| {
        if !meta.path.is_ident("reduce") {
            return Err(meta.error("expected `reduce = function`"));
        }
        reduce = Some(meta.value()?.parse()?);
        Ok(())
    });
    parser.parse2(tokens)?;
    Ok(reduce)
}

/// `T` in `Vec<T>` or `[T]`.
fn record_of(contents: &Type) -> Option<&Type> {
    let last = match contents {
        Type::Slice(slice) => return Some(&slice.elem),
        Type::Path(path) => path.path.segments.last().filter(|it| it.ident == "Vec")?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(list) = &last.arguments else { return None };
    let GenericArgument::Type(record) = list.args.first()? else { return None };
    Some(record)
}
