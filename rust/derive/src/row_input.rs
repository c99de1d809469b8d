//! Reads and checks the struct under `#[derive(Row)]`.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToUpperCamelCase};
use syn::ext::IdentExt;
use syn::{Attribute, Data, DataStruct, DeriveInput, Error, Fields, Ident, LitStr, Result, Type};

pub(crate) struct RowInput<'a> {
    pub fields: Vec<RowField<'a>>,
    /// The field marked `#[ferrow(kind)]`.
    pub kind: Option<&'a Ident>,
}

pub(crate) struct RowField<'a> {
    pub ident: &'a Ident,
    pub ty: &'a Type,
    pub flink_name: String,
}

impl<'a> RowInput<'a> {
    pub(crate) fn parse(item: &'a DeriveInput) -> Result<Self> {
        let Data::Struct(DataStruct { fields: Fields::Named(named), .. }) = &item.data else {
            let message = "ferrow::Row needs a struct with named fields; for a Flink Tuple, use a plain tuple";
            return Err(Error::new(item.ident.span(), message));
        };
        let rename_all = rename_all(&item.attrs)?;
        let mut row = Self { fields: Vec::new(), kind: None };
        for field in &named.named {
            let ident = field.ident.as_ref().expect("the fields are named");
            let (mut rename, mut is_kind) = (None, false);
            for attribute in ours(&field.attrs) {
                attribute.parse_nested_meta(|meta| {
                    if meta.path.is_ident("rename") {
                        rename = Some(meta.value()?.parse::<LitStr>()?.value());
                    } else if meta.path.is_ident("kind") {
                        is_kind = true;
                    } else {
                        return Err(meta.error("expected `rename = \"...\"` or `kind`"));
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
            row.fields.push(RowField { ident, ty: &field.ty, flink_name });
        }
        Ok(row)
    }
}

fn ours(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("ferrow"))
}

fn rename_all(attributes: &[Attribute]) -> Result<fn(&str) -> String> {
    let mut rename: fn(&str) -> String = str::to_owned;
    for attribute in ours(attributes) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("rename_all") {
                return Err(meta.error("expected `rename_all = \"...\"`"));
            }
            let style: LitStr = meta.value()?.parse()?;
            rename = match style.value().as_str() {
                "camelCase" => str::to_lower_camel_case,
                "PascalCase" => str::to_upper_camel_case,
                "SCREAMING_SNAKE_CASE" => str::to_shouty_snake_case,
                _ => {
                    return Err(Error::new(
                        style.span(),
                        "expected \"camelCase\", \"PascalCase\" or \"SCREAMING_SNAKE_CASE\"",
                    ));
                }
            };
            Ok(())
        })?;
    }
    Ok(rename)
}
