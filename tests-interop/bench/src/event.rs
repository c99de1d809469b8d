//! The row that every benchmark uses.

#[derive(ferrow::Row)]
pub(crate) struct Event<'a> {
    pub id: i64,
    pub user: &'a str,
    pub ts: i64,
    pub amount: f64,
    pub qty: i32,
    pub flag: bool,
    pub url: &'a str,
    pub note: Option<&'a str>,
}
