//! `#[ferrow(decimal(precision, scale))]`.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::Typed;
use crate::bind::Shape;
use crate::types::BigDecimal;

/// A decimal, or a collection of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a decimal, so it has no precision",
    note = "#[ferrow(decimal(..))] goes on a decimal, or on an Option, Vec or map of decimals"
)]
pub trait Decimals {}

impl Decimals for BigDecimal {}
impl<T: Decimals + ?Sized> Decimals for &T {}
impl<T: Decimals> Decimals for Option<T> {}
impl<T: Decimals> Decimals for [T] {}
impl<T: Decimals> Decimals for Vec<T> {}
impl<T: Decimals> Decimals for VecDeque<T> {}
impl<K, V: Decimals> Decimals for BTreeMap<K, V> {}
impl<K, V: Decimals, S> Decimals for HashMap<K, V, S> {}

/// The shape of `T`, with a precision and a scale on its decimals.
pub fn with_precision<T: Typed + Decimals>(precision: u8, scale: u8) -> Shape {
    fn innermost(shape: &mut Shape) -> &mut Shape {
        match shape {
            Shape::Option(inner) | Shape::Vec(inner) | Shape::Map(_, inner) => innermost(inner),
            decimal => decimal,
        }
    }
    let mut shape = T::shape();
    *innermost(&mut shape) = Shape::Decimal(precision, scale);
    shape
}
