//! `num-bigint`, `bigdecimal` and `rust_decimal`.

#[cfg(feature = "num-bigint")]
mod with_num_bigint {
    use crate::types::BigInteger;

    convert!(BigInteger, num_bigint::BigInt, |x| Some(x.0), |x| Some(BigInteger(x.clone())));
}

#[cfg(feature = "bigdecimal")]
mod with_bigdecimal {
    use crate::typed::decimal::Decimals;
    use crate::types::{BigDecimal, BigInteger};

    impl Decimals for bigdecimal::BigDecimal {}

    convert!(
        BigDecimal,
        bigdecimal::BigDecimal,
        |x| {
            let scale = x.scale().into();
            Some(bigdecimal::BigDecimal::new(x.unscaled.0, scale))
        },
        |x| {
            let (unscaled, scale) = x.as_bigint_and_exponent();
            Some(BigDecimal::new(BigInteger(unscaled), scale.try_into().ok()?))
        },
    );
}

#[cfg(feature = "rust_decimal")]
mod with_rust_decimal {
    use rust_decimal::Decimal;

    use crate::typed::decimal::Decimals;
    use crate::types::BigDecimal;

    const MAX_SCALE: i32 = 28;

    impl Decimals for Decimal {}

    convert!(
        BigDecimal,
        rust_decimal::Decimal,
        // It has 96 bits, so a DECIMAL(38, 18) may fit only without its trailing zeros.
        |x| (0..=x.scale().clamp(0, MAX_SCALE)).rev().find_map(|scale| {
            Decimal::try_from_i128_with_scale(x.unscaled_at(scale)?, scale.cast_unsigned()).ok()
        }),
        |x| Some(BigDecimal::new(x.mantissa(), x.scale().cast_signed())),
    );
}
