//! A scalar, a table and an aggregate function for SQL, on the reviews of a shop's products.

/// The host of a link, or null.
#[ferrow::scalar(deterministic)]
fn host_of(link: &str) -> Option<String> {
    let (_, rest) = link.split_once("://")?;
    rest.split(['/', '?']).next().map(str::to_ascii_lowercase)
}

#[derive(ferrow::Row)]
struct Hashtag<'a> {
    tag: &'a str,
    place: i32,
}

#[ferrow::table(deterministic)]
fn hashtags(text: &str) -> impl Iterator<Item = Hashtag<'_>> {
    let tags = text.split(' ').filter_map(|word| word.strip_prefix('#'));
    tags.zip(1..).map(|(tag, place)| Hashtag { tag, place })
}

#[derive(ferrow::Row, Default)]
struct WeightedMean {
    sum: i64,
    weight: i64,
}

#[ferrow::aggregate(deterministic)]
impl WeightedMean {
    fn accumulate(&mut self, stars: i64, weight: i64) {
        self.merge(Self { sum: stars * weight, weight });
    }

    fn retract(&mut self, stars: i64, weight: i64) {
        self.accumulate(stars, -weight);
    }

    fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.weight += other.weight;
    }

    fn value(&self) -> Option<f64> {
        (self.weight != 0).then(|| self.sum as f64 / self.weight as f64)
    }
}

ferrow::export!(host_of, hashtags, WeightedMean);
