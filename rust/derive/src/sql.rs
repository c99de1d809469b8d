//! Writes the `Function` impl for `#[scalar]`, `#[table]` and `#[aggregate]`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, FnArg, ItemFn, Pat, Result, Signature, Type};

use crate::aggregate::Block;
use crate::glue::{Glue, argument};
use crate::row_input::precision_and_scale;
use crate::types::{borrows_input, ungrouped};

const MAX_ARGUMENTS: usize = 25;

#[derive(Default)]
pub(crate) struct Options {
    precision: Option<(u8, u8)>,
    is_deterministic: bool,
    folds: bool,
    pub is_commutative: bool,
}

impl Options {
    /// `own` is the one that only this kind of function has, if any.
    pub fn parse(tokens: TokenStream, own: Option<&str>) -> Result<Self> {
        let mut options = Self::default();
        let parser = syn::meta::parser(|meta| {
            if meta.path.is_ident("decimal") {
                options.precision = Some(precision_and_scale(&meta)?);
            } else if meta.path.is_ident("deterministic") {
                options.is_deterministic = true;
            } else if meta.path.is_ident("fold") && own == Some("fold") {
                options.folds = true;
            } else if meta.path.is_ident("commutative") && own == Some("commutative") {
                options.is_commutative = true;
            } else {
                return Err(meta.error(
                    "expected `decimal(precision, scale)`, `deterministic`, on a scalar `fold`, or on an aggregate `commutative`",
                ));
            }
            Ok(())
        });
        parser.parse2(tokens)?;
        Ok(options)
    }

    /// The first fields of a `Declared`.
    fn declared(&self, Arguments { names, .. }: &Arguments) -> TokenStream {
        let precision = match self.precision {
            Some((precision, scale)) => quote!(::core::option::Option::Some((#precision, #scale))),
            None => quote!(::core::option::Option::None),
        };
        let Self { is_deterministic, folds, .. } = self;
        quote!(parameters: &[#(#names),*], precision: #precision, is_deterministic: #is_deterministic, folds: #folds)
    }
}

/// A function's SQL parameters.
struct Arguments {
    names: Vec<String>,
    /// The tuple that they are decoded as.
    pattern: TokenStream,
    /// What is passed for them, each with its comma.
    passed: TokenStream,
}

impl Arguments {
    /// Those of a signature, after its first `skipped` parameters.
    fn of(signature: &Signature, skipped: usize) -> Result<Self> {
        let refuse = |span, message| Err(Error::new(span, message));
        if let Some(keyword) = signature.asyncness {
            return refuse(keyword.span, "a SQL function cannot be async");
        }
        if let Some(parameter) = signature.generics.type_params().next() {
            return refuse(parameter.span(), "a Ferrow function cannot be generic over types");
        }
        if signature.inputs.len() > skipped + MAX_ARGUMENTS {
            return refuse(
                signature.inputs.span(),
                "a SQL function has at most 25 arguments; put some in a struct",
            );
        }
        let (mut names, mut idents, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for (position, parameter) in signature.inputs.iter().skip(skipped).enumerate() {
            let FnArg::Typed(parameter) = parameter else {
                return refuse(
                    parameter.span(),
                    "this is a free function; for an accumulator, use #[ferrow::aggregate]",
                );
            };
            names.push(match &*parameter.pat {
                Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
                _ => format!("${position}"),
            });
            let ident = format_ident!("__argument{position}");
            passed.push(argument(ungrouped(&parameter.ty), &ident, false));
            idents.push(ident);
        }
        Ok(Self { names, pattern: quote!((#(#idents,)*)), passed: quote!(#(#passed,)*) })
    }
}

/// Text, bytes and slices are arguments. Any other reference that comes first is a `Setup`.
fn setup_of(signature: &Signature) -> Option<&Type> {
    let FnArg::Typed(first) = signature.inputs.first()? else { return None };
    let Type::Reference(reference) = ungrouped(&first.ty) else { return None };
    let is_argument =
        borrows_input(reference) || matches!(ungrouped(&reference.elem), Type::Slice(_));
    (!is_argument).then_some(&*reference.elem)
}

pub(crate) fn outcome(signature: &Signature, call: &TokenStream) -> TokenStream {
    quote_spanned!(signature.output.span()=> ::ferrow::__outcome!(#call))
}

pub(crate) fn function(is_table: bool, options: TokenStream, item: &ItemFn) -> Result<TokenStream> {
    let (signature, ident) = (&item.sig, &item.sig.ident);
    let setup = setup_of(signature);
    let arguments = Arguments::of(signature, setup.iter().len())?;
    let declared = Options::parse(options, (!is_table).then_some("fold"))?.declared(&arguments);
    let Arguments { pattern, passed, .. } = arguments;
    let setup_type = setup.map_or(quote!(__ferrow::NoState), |setup| quote!(#setup));
    let (setup_pattern, setup_argument) = match setup {
        Some(_) => (quote!(__setup), quote!(__setup,)),
        None => (quote!(()), quote!()),
    };
    let call = outcome(signature, &quote!(#ident(#setup_argument #passed)));
    let (kind, result, emit) = if is_table {
        let emit = quote! {
            for __item in ::core::iter::IntoIterator::into_iter(#call?) {
                __outputs.emit(&(::ferrow::__outcome!(__item)?,))?;
            }
            ::core::result::Result::Ok(())
        };
        (quote!(Table), quote!(::ferrow::__outcome!(__ferrow::item_of(#call?))), emit)
    } else {
        (quote!(Scalar), call.clone(), quote!(__outputs.emit(&(#call?,))))
    };
    let glue = Glue {
        kind,
        has_setup: setup.is_some(),
        takes_batches: false,
        shapes: quote! {
            __ferrow::Shapes::of_record(|#setup_pattern, #pattern| #result).in_sql(
                &__ferrow::sql::Declared { #declared, is_table: #is_table, retracts: false, merges: false },
                ::core::option::Option::None,
            )
        },
        start: quote! {
            __ferrow::stateless_stage(__opening, __ferrow::recovery::PanicFails::Job, |__setup: &mut #setup_type, __batch| {
                __batch.one_by_one(|#pattern, __outputs| { #emit })
            })
        },
        beside: quote!(),
    };
    Ok(glue.around(item))
}

/// The SQL function of an accumulator that has these two methods.
pub(crate) fn aggregate(
    options: &Options,
    block: &Block<'_>,
    accumulate: &Signature,
    value: &Signature,
) -> Result<TokenStream> {
    let (ident, method) = (block.ident, |name| block.method(name));
    let arguments = Arguments::of(accumulate, 1)?;
    let declared = options.declared(&arguments);
    let Arguments { pattern, passed, .. } = arguments;
    let change = |name, passed: &TokenStream| match method(name) {
        Some(signature @ Signature { ident: name, .. }) => {
            let call = outcome(
                signature,
                &quote_spanned!(name.span()=> #ident::#name(&mut __accumulator, #passed)),
            );
            quote!({
                let () = #call?;
                __outputs.emit(&(&__accumulator, ::core::option::Option::None::<bool>))
            })
        }
        None => quote!(::core::result::Result::Err(__ferrow::sql::unknown_step())),
    };
    let [added, retracted, merged] =
        [("accumulate", &passed), ("retract", &passed), ("merge", &quote!(__other))]
            .map(|(name, passed)| change(name, passed));
    let [retracts, merges] = ["retract", "merge"].map(|name| method(name).is_some());
    let result = |accumulator| outcome(value, &quote!(#ident::value(#accumulator)));
    let (described, given) = (result(quote!(__ferrow::sql::any())), result(quote!(&__accumulator)));

    let glue = Glue {
        kind: quote!(Aggregate),
        has_setup: false,
        takes_batches: false,
        shapes: quote! {
            __ferrow::Shapes::of_record(|(), #pattern| {
                let _ = #ident::accumulate(__ferrow::sql::any(), #passed);
                #described
            })
            .in_sql(
                &__ferrow::sql::Declared { #declared, is_table: false, retracts: #retracts, merges: #merges },
                ::core::option::Option::Some(<#ident as ::ferrow::Typed>::shape()),
            )
        },
        start: quote! {
            __ferrow::stateless_stage(__opening, __ferrow::recovery::PanicFails::Job, |_: &mut __ferrow::NoState, __batch| {
                __batch.one_by_one(|__turn: __ferrow::sql::Turn<#ident, _>, __outputs| {
                    let (mut __accumulator, __step) = __ferrow::sql::Step::of(__turn)?;
                    match __step {
                        __ferrow::sql::Step::Accumulate(#pattern) => #added,
                        __ferrow::sql::Step::Retract(#pattern) => #retracted,
                        __ferrow::sql::Step::Merge(__other) => #merged,
                        __ferrow::sql::Step::Value => {
                            __outputs.emit(&(::core::option::Option::None::<bool>, #given?))
                        }
                    }
                })
            })
        },
        beside: quote!(),
    };
    Ok(glue.implement(ident, &ident.unraw().to_string().to_snake_case(), false))
}
