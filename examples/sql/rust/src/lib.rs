//! A scalar, a table and an aggregate function for SQL, on the reviews of a shop's products.

/// The host of a link, or null.
#[ferrow::scalar]
fn host_of(link: Option<&str>) -> Option<String> {
    let (_, rest) = link?.split_once("://")?;
    rest.split(['/', '?']).next().map(str::to_ascii_lowercase)
}

#[derive(ferrow::Row)]
struct Hashtag<'a> {
    tag: &'a str,
    place: i32,
}

#[ferrow::table]
fn hashtags(text: Option<&str>) -> impl Iterator<Item = Hashtag<'_>> {
    let tags = text.unwrap_or_default().split(' ').filter_map(|word| word.strip_prefix('#'));
    tags.zip(1..).map(|(tag, place)| Hashtag { tag, place })
}

#[derive(ferrow::Row, Default)]
struct WeightedMean {
    sum: i64,
    weight: i64,
}

#[ferrow::aggregate]
impl WeightedMean {
    fn accumulate(&mut self, stars: Option<i64>, weight: i64) {
        if let Some(stars) = stars {
            self.merge(Self { sum: stars * weight, weight });
        }
    }

    fn retract(&mut self, stars: Option<i64>, weight: i64) {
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
