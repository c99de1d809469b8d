//! Writes the `Function` impl for `#[map]`, `#[flat_map]` and `#[filter]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, ItemFn, Result, Signature, Type, TypeReference};

use crate::glue::{Glue, argument, panic_fails, parameter_types};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Map,
    FlatMap,
    Filter,
}

fn is_batch(options: TokenStream) -> Result<bool> {
    let mut is_batch = false;
    let parser = syn::meta::parser(|meta| {
        is_batch = meta.path.is_ident("batch");
        if is_batch { Ok(()) } else { Err(meta.error("the only option is `batch`")) }
    });
    parser.parse2(options)?;
    Ok(is_batch)
}

pub(crate) fn glue(kind: Kind, options: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    let is_batch = is_batch(options)?;
    let (state, input) = parameters(&function.sig)?;
    let ident = &function.sig.ident;
    let has_setup = state.is_some();
    let state_type = state.map_or(quote!(__ferrow::NoState), |state| state.elem.to_token_stream());
    let panic_fails = panic_fails(state);
    let is_async = function.sig.asyncness.is_some();
    let state_argument = has_setup.then(|| quote!(__state,));
    let outcome = |value: TokenStream| quote_spanned!(function.sig.output.span()=> ::ferrow::__outcome!(#value));

    // The closure that gives the signature is never called; only its types matter.
    let call = quote!(#ident(#state_argument __input));
    let mut output = outcome(if is_async { quote!(__ferrow::output_of(#call)) } else { call });
    for _ in 0..usize::from(is_batch) + usize::from(kind == Kind::FlatMap) {
        output = quote!(::ferrow::__outcome!(__ferrow::item_of(#output?)));
    }
    let state_pattern = if has_setup { quote!(__state) } else { quote!(()) };
    let describe = if is_batch { quote!(of_batch) } else { quote!(of_record) };

    let variant = match kind {
        Kind::Map => quote!(Map),
        Kind::FlatMap => quote!(FlatMap),
        Kind::Filter => quote!(Filter),
    };
    let (input, wait) =
        (argument(input, &format_ident!("__input"), is_batch), is_async.then(|| quote!(.await)));
    let run = run(kind, is_batch, is_async, &outcome(quote!(#ident(#state_argument #input) #wait)));
    let start = if is_async {
        quote!(__ferrow::async_stage(__opening, #panic_fails, |__state: &#state_type, __executor, __batch| { #run }))
    } else {
        quote!(__ferrow::stateless_stage(__opening, #panic_fails, |__state: &mut #state_type, __batch| { #run }))
    };

    let shapes = quote!(__ferrow::Shapes::#describe(|#state_pattern, __input| #output));
    Ok(Glue { kind: variant, has_setup, takes_batches: is_batch, shapes, start, beside: quote!() }
        .around(function))
}

/// The code that runs one batch, given the expression for the `result` of `__input`.
fn run(kind: Kind, is_batch: bool, is_async: bool, result: &TokenStream) -> TokenStream {
    let emit = match kind {
        Kind::Map => quote!(__outputs.emit(&__result)),
        Kind::Filter => quote!(__outputs.keep(__result)),
        Kind::FlatMap => quote! {
            for __item in ::core::iter::IntoIterator::into_iter(__result) {
                __outputs.emit(&::ferrow::__outcome!(__item)?)?;
            }
            ::core::result::Result::Ok(())
        },
    };
    let settle = quote! {
        __pending.settle(__results, |__result, __outputs| {
            let __result = ::ferrow::__outcome!(__result)?;
            #emit
        })
    };
    match (is_batch, is_async) {
        (true, true) => quote! {
            __batch.all_at_once(|__input, __pending| {
                let __results = __executor.whole(async { #result }, __pending)?;
                #settle
            })
        },
        (true, false) => quote! {
            __batch.all_at_once(|__input, __pending| {
                let __results = #result?;
                #settle
            })
        },
        (false, true) => quote! {
            __executor.one_by_one(__batch, |__input| async move { #result }, |__result, __outputs| { #emit })
        },
        (false, false) => quote! {
            __batch.one_by_one(|__input, __outputs| {
                let __result = #result?;
                #emit
            })
        },
    }
}

/// The reference to the state, if there is one, and the type of the input.
fn parameters(signature: &Signature) -> Result<(Option<&TypeReference>, &Type)> {
    match parameter_types(signature)?[..] {
        [input] => Ok((None, input)),
        [Type::Reference(state), _]
            if state.mutability.is_some() && signature.asyncness.is_some() =>
        {
            Err(Error::new(
                state.span(),
                "the calls of an async function share its state; take `&S`, and put what changes in a Cell or a Mutex",
            ))
        }
        [Type::Reference(state), input] => Ok((Some(state), input)),
        _ => Err(Error::new(
            signature.paren_token.span.join(),
            "expected `(input: T)`, or `(state: &mut S, input: T)` where S implements ferrow::Setup",
        )),
    }
}
