//! The Rust side of the job benchmarks. `JavaFunctions` does the same work in Java.

mod event;

use std::borrow::Cow;

use event::Event;
use ferrow::keyed::{Context, State, ValueState};
use ferrow::{Params, Setup, SetupError};
use regex::{CaptureLocations, Regex};

#[derive(ferrow::Row)]
struct Order<'a> {
    id: i64,
    user: &'a str,
    amount: f64,
    qty: i32,
}

#[derive(ferrow::Row)]
struct Priced {
    id: i64,
    user: String,
    total: f64,
}

#[ferrow::map]
fn light(order: Order<'_>) -> Priced {
    Priced {
        id: order.id,
        user: order.user.to_uppercase(),
        total: order.amount * f64::from(order.qty),
    }
}

#[derive(ferrow::Row)]
struct Charge<'a> {
    id: i64,
    user: &'a str,
    total: f64,
}

#[ferrow::map]
fn discounted(charge: Charge<'_>) -> Charge<'_> {
    Charge { total: if charge.total > 100.0 { charge.total * 0.9 } else { charge.total }, ..charge }
}

#[ferrow::map]
fn taxed(charge: Charge<'_>) -> Charge<'_> {
    Charge { total: charge.total * 1.2, ..charge }
}

#[derive(ferrow::Row)]
struct Basket<'a> {
    id: i64,
    customer: Customer<'a>,
    items: Vec<Item>,
}

#[derive(ferrow::Row)]
struct Customer<'a> {
    user: &'a str,
}

#[ferrow::map]
fn nested(Basket { id, customer, items }: Basket<'_>) -> Priced {
    Priced { id, user: customer.user.to_uppercase(), total: total_of(&items) }
}

fn total_of(items: &[Item]) -> f64 {
    items.iter().map(|item| item.price * f64::from(item.count)).sum()
}

/// An event again, so that every field crosses in both directions.
#[derive(ferrow::Row)]
struct Updated<'a> {
    id: i64,
    user: String,
    ts: i64,
    amount: f64,
    qty: i32,
    flag: bool,
    url: &'a str,
    note: Option<&'a str>,
}

#[ferrow::map]
fn light_whole(event: Event<'_>) -> Updated<'_> {
    let Event { id, user, ts, amount, qty, flag, url, note } = event;
    Updated {
        id,
        user: user.to_uppercase(),
        ts,
        amount: amount * f64::from(qty),
        qty,
        flag,
        url,
        note,
    }
}

#[derive(serde::Deserialize)]
struct Payload<'a> {
    #[serde(borrow)]
    country: Cow<'a, str>,
    #[serde(borrow)]
    referrer: Cow<'a, str>,
    items: Vec<Item>,
}

#[derive(ferrow::Row, serde::Deserialize)]
struct Item {
    price: f64,
    count: i32,
}

#[derive(ferrow::Row)]
struct Enriched<'a> {
    id: i64,
    user: &'a str,
    country: Cow<'a, str>,
    campaign: Option<String>,
    total: f64,
}

struct Campaigns(Regex, CaptureLocations);

impl Setup for Campaigns {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        let pattern: Regex = params.get("pattern")?;
        let groups = pattern.capture_locations();
        Ok(Self(pattern, groups))
    }
}

#[derive(ferrow::Row)]
struct Summary<'a> {
    country: Cow<'a, str>,
    campaign: Option<String>,
    total: f64,
}

#[ferrow::scalar]
fn summary<'a>(
    campaigns: &mut Campaigns,
    note: Option<&'a str>,
) -> serde_json::Result<Summary<'a>> {
    let Payload { country, referrer, items } = serde_json::from_str(note.unwrap_or_default())?;
    let Campaigns(pattern, groups) = campaigns;
    let campaign = pattern.captures_read(groups, &referrer).and_then(|_| groups.get(1));
    let campaign = campaign.map(|(start, end)| referrer[start..end].to_owned());
    Ok(Summary { country, campaign, total: total_of(&items) })
}

#[ferrow::map]
fn heavy<'a>(campaigns: &mut Campaigns, event: Event<'a>) -> serde_json::Result<Enriched<'a>> {
    let Summary { country, campaign, total } = summary(campaigns, event.note)?;
    Ok(Enriched { id: event.id, user: event.user, country, campaign, total })
}

#[ferrow::flat_map]
fn explode(event: Event<'_>) -> impl Iterator<Item = Event<'_>> {
    (0..event.id).map(move |id| Event { id, ..event })
}

#[derive(ferrow::Row, Default)]
struct Totals {
    count: i64,
    sum: f64,
    max: f64,
}

#[derive(State)]
struct Account {
    totals: ValueState<Totals>,
}

#[derive(ferrow::Row)]
struct Payment {
    id: i64,
    amount: f64,
}

#[derive(ferrow::Row)]
struct Running {
    id: i64,
    count: i64,
    mean: f64,
    max: f64,
}

#[ferrow::process]
fn running(state: &mut Account, ctx: &Context<i64, Running>, Payment { id, amount }: Payment) {
    let totals = state.totals.get_or_default();
    totals.count += 1;
    totals.sum += amount;
    totals.max = totals.max.max(amount);
    let Totals { count, sum, max } = *totals;
    ctx.emit(Running { id, count, mean: sum / count as f64, max });
}

ferrow::export!(light, discounted, taxed, light_whole, nested, heavy, explode, running, summary);
