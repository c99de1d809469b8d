//! Vectors and maps.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use super::{Decode, Encode, Typed, decode_unless, depth_around};
use crate::bind::{Layout, Shape};
use crate::error::Result;
use crate::wire::Reader;
use crate::wire::collection::{read_map, write_map};

impl<T: Typed> Typed for [T] {
    const DEPTH: usize = depth_around(&[T::DEPTH]);

    fn shape() -> Shape {
        Shape::Vec(Box::new(T::shape()))
    }
}

/// A vector or an array is written as its slice is, which for `u8` is as bytes.
macro_rules! as_slice {
    ($type:ty $(, $length:ident)?) => {
        impl<T $(, const $length: usize)?> Typed for $type
        where
            [T]: Typed,
        {
            const DEPTH: usize = <[T]>::DEPTH;

            fn shape() -> Shape {
                <[T]>::shape()
            }
        }

        impl<T $(, const $length: usize)?> Encode for $type
        where
            [T]: Encode,
        {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<()> {
                self[..].encode(out, layout)
            }
        }
    };
}

as_slice!(Vec<T>);
as_slice!([T; N], N);

impl<'de, T: Decode<'de>> Decode<'de> for Vec<T> {
    fn decode(reader: &mut Reader<'de>, layout: &Layout) -> Result<Self> {
        let element = &layout.children[0];
        layout.sequence.read(reader, |reader, is_null| decode_unless(is_null, reader, element))
    }
}

impl<T: Encode> Encode for [T] {
    fn encode(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<()> {
        let element = &layout.children[0];
        layout.sequence.write(self, out, T::is_null, |value, out| value.encode(out, element))
    }
}

macro_rules! map {
    ($map:ident<K, V $(, $hasher:ident)?> where $($bounds:tt)*) => {
        impl<K: Typed, V: Typed $(, $hasher)?> Typed for $map<K, V $(, $hasher)?> {
            const DEPTH: usize = depth_around(&[K::DEPTH, V::DEPTH]);

            fn shape() -> Shape {
                Shape::Map(Box::new(K::shape()), Box::new(V::shape()))
            }
        }

        impl<'de, K: Decode<'de>, V: Decode<'de> $(, $hasher)?> Decode<'de> for $map<K, V $(, $hasher)?>
        where
            $($bounds)*
        {
            fn decode(reader: &mut Reader<'de>, layout: &Layout) -> Result<Self> {
                let entries = read_map(
                    reader,
                    |reader| K::decode(reader, &layout.children[0]),
                    |reader, is_null| decode_unless(is_null, reader, &layout.children[1]),
                )?;
                // As in Flink, the last of several equal keys wins.
                Ok(entries.into_iter().collect())
            }
        }

        impl<K: Encode, V: Encode $(, $hasher)?> Encode for $map<K, V $(, $hasher)?> {
            fn encode(&self, out: &mut Vec<u8>, layout: &Layout) -> Result<()> {
                write_map(
                    self.iter().map(|(key, value)| (key, (!value.is_null()).then_some(value))),
                    out,
                    |key, out| key.encode(out, &layout.children[0]),
                    |value, out| value.encode(out, &layout.children[1]),
                )
            }
        }
    };
}

map!(BTreeMap<K, V> where K: Ord);
map!(HashMap<K, V, S> where K: Eq + Hash, S: BuildHasher + Default);
