//! Reads and checks the struct under `#[derive(Row)]`.

use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{
    Data, DataStruct, DeriveInput, Error, Fields, Ident, LitInt, LitStr, Result, Token, Type,
};

use crate::names::{ours, rename_all};

pub(crate) struct RowInput<'a> {
    pub fields: Vec<RowField<'a>>,
    /// The field marked `#[ferrow(kind)]`.
    pub kind: Option<&'a Ident>,
}

pub(crate) struct RowField<'a> {
    pub ident: &'a Ident,
    pub ty: &'a Type,
    pub flink_name: String,
    /// The precision and scale that it declares.
    pub decimal: Option<(u8, u8)>,
}

impl<'a> RowInput<'a> {
    pub(crate) fn parse(item: &'a DeriveInput) -> Result<Self> {
        let Data::Struct(DataStruct { fields: Fields::Named(named), .. }) = &item.data else {
            let message = "ferrow::Row needs a struct with named fields; for a Flink Tuple, use a plain tuple, and for an enum, derive ferrow::Enum";
            return Err(Error::new(item.ident.span(), message));
        };
        let rename_all = rename_all(&item.attrs)?;
        let mut row = Self { fields: Vec::new(), kind: None };
        for field in &named.named {
            let ident = field.ident.as_ref().expect("the fields are named");
            let (mut rename, mut decimal, mut is_kind) = (None, None, false);
            for attribute in ours(&field.attrs) {
                attribute.parse_nested_meta(|meta| {
                    if meta.path.is_ident("rename") {
                        rename = Some(meta.value()?.parse::<LitStr>()?.value());
                    } else if meta.path.is_ident("kind") {
                        is_kind = true;
                    } else if meta.path.is_ident("decimal") {
                        decimal = Some(precision_and_scale(&meta)?);
                    } else {
                        return Err(meta.error(
                            "expected `rename = \"...\"`, `decimal(precision, scale)` or `kind`",
                        ));
                    }
                    Ok(())
                })?;
            }
            if is_kind {
                if row.kind.replace(ident).is_some() || rename.is_some() {
                    return Err(Error::new(ident.span(), "a Row has one kind, and it has no name"));
                }
                continue;
            }
            let flink_name = rename.unwrap_or_else(|| rename_all(&ident.unraw().to_string()));
            if row.fields.iter().any(|other| other.flink_name == flink_name) {
                return Err(Error::new(
                    ident.span(),
                    format!("two fields have the Flink name {flink_name:?}"),
                ));
            }
            row.fields.push(RowField { ident, ty: &field.ty, flink_name, decimal });
        }
        Ok(row)
    }
}

/// Reads `(precision, scale)`, within SQL's limits.
pub(crate) fn precision_and_scale(meta: &ParseNestedMeta<'_>) -> Result<(u8, u8)> {
    let numbers;
    syn::parenthesized!(numbers in meta.input);
    let precision = numbers.parse::<LitInt>()?.base10_parse()?;
    numbers.parse::<Token![,]>()?;
    let scale = numbers.parse::<LitInt>()?.base10_parse()?;
    if !(1..=38).contains(&precision) || scale > precision {
        return Err(meta.error("a decimal's precision is 1 to 38, and its scale is no greater"));
    }
    Ok((precision, scale))
}
