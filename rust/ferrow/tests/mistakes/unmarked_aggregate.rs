struct Total;

ferrow::export!(Total);

fn main() {}
