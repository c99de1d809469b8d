//! The queries that give a new result for each bid: q15 to q18.

use std::borrow::Cow;

use ferrow::keyed::{Context, MapState, State, ValueState};
use serde::{Deserialize, Serialize};

use super::{Outcome, bid, message};

const MILLIS_A_MINUTE: i64 = 60_000;
const MINUTES_A_DAY: i64 = 1440;

fn day_of(time: i64) -> i64 {
    time / MILLIS_A_MINUTE / MINUTES_A_DAY
}

#[derive(ferrow::Row, Deserialize)]
pub(crate) struct Daily {
    auction: i64,
    bidder: i64,
    price: i64,
    #[serde(rename = "date_time")]
    day: i64,
}

#[ferrow::flat_map]
pub(crate) fn daily(message: &[u8]) -> Outcome<Option<Daily>> {
    Ok(bid(message)?.map(|it: Daily| Daily { day: day_of(it.day), ..it }))
}

#[derive(ferrow::Row, Deserialize)]
pub(crate) struct OnChannel<'a> {
    auction: i64,
    bidder: i64,
    price: i64,
    #[serde(borrow)]
    channel: Cow<'a, str>,
    date_time: i64,
    #[serde(skip)]
    day: i64,
}

#[ferrow::flat_map]
pub(crate) fn on_channel(message: &[u8]) -> Outcome<Option<OnChannel<'_>>> {
    Ok(bid(message)?.map(|it: OnChannel<'_>| OnChannel { day: day_of(it.date_time), ..it }))
}

/// A count in all, and for each rank of price.
#[derive(ferrow::Row, Default, Serialize)]
pub(crate) struct Ranks {
    total: i64,
    rank1: i64,
    rank2: i64,
    rank3: i64,
}

/// A bit for a price's rank.
fn rank_of(price: i64) -> i8 {
    match price {
        ..10_000 => 1,
        10_000..1_000_000 => 2,
        _ => 4,
    }
}

impl Ranks {
    fn count(&mut self, rank: i8, is_first: bool) {
        self.total += i64::from(is_first);
        *match rank {
            1 => &mut self.rank1,
            2 => &mut self.rank2,
            _ => &mut self.rank3,
        } += 1;
    }

    fn count_once(&mut self, seen: &mut MapState<i64, i8>, id: i64, rank: i8) {
        let ranks = seen.get(&id).copied().unwrap_or(0);
        if ranks & rank == 0 {
            seen.insert(id, ranks | rank);
            self.count(rank, ranks == 0);
        }
    }
}

#[derive(ferrow::Row, Default, Serialize)]
pub(crate) struct Statistics {
    bids: Ranks,
    bidders: Ranks,
    auctions: Ranks,
    #[serde(skip)]
    last_minute: i64,
}

#[derive(State)]
pub(crate) struct Distinct {
    statistics: ValueState<Statistics>,
    bidders: MapState<i64, i8>,
    auctions: MapState<i64, i8>,
}

impl Distinct {
    fn add(&mut self, auction: i64, bidder: i64, price: i64) -> &mut Statistics {
        let (statistics, rank) = (self.statistics.get_or_default(), rank_of(price));
        statistics.bids.count(rank, true);
        statistics.bidders.count_once(&mut self.bidders, bidder, rank);
        statistics.auctions.count_once(&mut self.auctions, auction, rank);
        statistics
    }
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_minute: Option<i64>,
    day: i64,
    all: &'a Statistics,
}

#[ferrow::process]
pub(crate) fn q15(state: &mut Distinct, ctx: &Context<i64, Vec<u8>>, bid: Daily) -> Outcome<()> {
    let all = state.add(bid.auction, bid.bidder, bid.price);
    ctx.emit(message(Report { channel: None, last_minute: None, day: bid.day, all })?);
    Ok(())
}

/// A key that the function does not read.
#[derive(ferrow::Row)]
pub(crate) struct Unread {}

#[ferrow::process]
pub(crate) fn q16(
    state: &mut Distinct,
    ctx: &Context<Unread, Vec<u8>>,
    bid: OnChannel<'_>,
) -> Outcome<()> {
    let all = state.add(bid.auction, bid.bidder, bid.price);
    all.last_minute = all.last_minute.max(bid.date_time / MILLIS_A_MINUTE % MINUTES_A_DAY);
    let (channel, last_minute) = (Some(&*bid.channel), Some(all.last_minute));
    ctx.emit(message(Report { channel, last_minute, day: bid.day, all })?);
    Ok(())
}

#[derive(ferrow::Row, Default, Serialize)]
pub(crate) struct Prices {
    bids: Ranks,
    min_price: i64,
    max_price: i64,
    sum_price: i64,
}

#[derive(State)]
pub(crate) struct Auction {
    prices: ValueState<Prices>,
}

#[derive(Serialize)]
struct AuctionReport<'a> {
    auction: i64,
    day: i64,
    all: &'a Prices,
    avg_price: i64,
}

#[ferrow::process]
pub(crate) fn q17(state: &mut Auction, ctx: &Context<Unread, Vec<u8>>, bid: Daily) -> Outcome<()> {
    let (all, Daily { auction, day, price, .. }) = (state.prices.get_or_default(), bid);
    all.min_price = if all.bids.total == 0 { price } else { all.min_price.min(price) };
    all.max_price = all.max_price.max(price);
    all.sum_price += price;
    all.bids.count(rank_of(price), true);
    ctx.emit(message(AuctionReport {
        auction,
        day,
        avg_price: all.sum_price / all.bids.total,
        all,
    })?);
    Ok(())
}

#[derive(ferrow::Row, Deserialize, Serialize)]
pub(crate) struct WholeBid<'a> {
    auction: i64,
    bidder: i64,
    price: i64,
    #[serde(borrow)]
    channel: Cow<'a, str>,
    #[serde(borrow)]
    url: Cow<'a, str>,
    date_time: i64,
    #[serde(borrow)]
    extra: Cow<'a, str>,
}

#[ferrow::flat_map]
pub(crate) fn whole_bid(message: &[u8]) -> Outcome<Option<WholeBid<'_>>> {
    bid(message)
}

#[derive(State)]
pub(crate) struct Latest {
    time: ValueState<i64>,
}

#[ferrow::process]
pub(crate) fn q18(
    state: &mut Latest,
    ctx: &Context<Unread, Vec<u8>>,
    bid: WholeBid<'_>,
) -> Outcome<()> {
    if state.time.get().is_none_or(|latest| bid.date_time > *latest) {
        state.time.set(bid.date_time);
        ctx.emit(message(bid)?);
    }
    Ok(())
}
