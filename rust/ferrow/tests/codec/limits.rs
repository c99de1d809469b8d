//! Past a limit the refusal is clear, and below it the cost is linear. Where it is not, one of
//! these takes hours.

use ferrow::ErrorKind::{InvalidLength, RecordTooLarge};
use ferrow::types::{BigDecimal, BigInteger};
use ferrow::{Decoder, Encoder, Field, Reader, Schema, Scratch, Value};

use crate::{bytes, encode, fails, misfits, schema};

#[test]
fn the_limit_is_on_each_record() {
    let (input, scratch) = (bytes("00000001 07  00000001 08  00000002 0909"), Scratch::new());
    let decoder = Decoder::<&[u8]>::new(&schema("byte[]")).unwrap();
    let mut reader = Reader::new(&input, &scratch).with_max_record_bytes(5);
    assert_eq!([(); 2].map(|()| decoder.read(&mut reader).unwrap()), [[7], [8]]);
    fails(Value::read(&schema("BYTES"), &mut reader.clone()), RecordTooLarge(5), "", 10);
    fails(decoder.read(&mut reader), RecordTooLarge(5), "", 10);
}

#[test]
fn the_default_limit_is_256_mib() {
    const LIMIT: usize = 256 << 20;
    let (mut input, scratch) = (vec![0; LIMIT + 1], Scratch::new());
    let decoder = Decoder::<&[u8]>::new(&schema("byte[]")).unwrap();
    let length = i32::try_from(LIMIT - 3).unwrap();
    input[..4].copy_from_slice(&length.to_be_bytes());
    let read = |input| decoder.decode(input, &scratch).map(<[u8]>::len);
    fails(read(&input), RecordTooLarge(LIMIT), "", 0);
    fails(read(&input[..LIMIT]), InvalidLength(length), "", 0);
}

fn wide_row(arity: usize) -> Vec<Field> {
    (0..arity).map(|index| Field::new(format!("c{index}"), Schema::String)).collect()
}

#[derive(Debug, PartialEq, ferrow::Row)]
struct Last<'a> {
    c99999: &'a str,
}

#[test]
fn a_row_of_100_000_fields_binds_and_decodes() {
    let row = Schema::Row(wide_row(100_000));
    let (record, scratch) = ([vec![0; 12_501], b"\x02a".repeat(100_000)].concat(), Scratch::new());
    let last = Decoder::<Last>::new(&row).unwrap().decode(&record, &scratch).unwrap();
    assert_eq!(last, Last { c99999: "a" });
    assert_eq!(Encoder::<Last>::new(&row).unwrap_err().paths().count(), 99_999);
}

#[test]
fn a_long_name_does_not_swell_every_line_of_a_refusal() {
    let outer = Schema::Row(vec![Field::new("n".repeat(10_000), Schema::Row(wide_row(1000)))]);
    let nested = Decoder::<(Last,)>::by_position(&outer).unwrap_err();
    assert!(nested.to_string().len() < 200_000);

    let mut fields = wide_row(1000);
    fields[0].name = "n".repeat(10_000);
    assert!(Decoder::<Last>::new(&Schema::Row(fields)).unwrap_err().to_string().len() < 200_000);
}

#[test]
fn a_vast_decimal_is_refused_without_dividing_it() {
    let mut power_of_two = vec![0; 2 << 20];
    power_of_two[0] = 1;
    for scale in [10_000, 5_000_000] {
        let vast = BigDecimal::new(BigInteger::from_be_bytes(&power_of_two), scale);
        misfits(encode("DECIMAL(38, 0)", &vast), "", "DECIMAL(38, 0)");
    }
    let one: BigDecimal = format!("1.{}", "0".repeat(10_000)).parse().unwrap();
    assert_eq!(one.unscaled_at(38), Some(10_i128.pow(38)));
}
