//! The attributes that give a Rust name its Flink name.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToUpperCamelCase};
use syn::{Attribute, Error, LitStr, Result};

pub(crate) fn ours(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("ferrow"))
}

pub(crate) fn rename_all(attributes: &[Attribute]) -> Result<fn(&str) -> String> {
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
