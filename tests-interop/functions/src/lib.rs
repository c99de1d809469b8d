//! The functions that the Java tests call.

mod binding;
mod concurrent;
mod crashing;
mod failing;
mod keyed;
mod kinds;
mod script;
mod types;

ferrow::export!(
    binding::price,
    binding::route,
    binding::locate,
    binding::echo_all,
    binding::swap,
    binding::is_paid,
    binding::odd_names,
    binding::labels,
    kinds::shout,
    kinds::double,
    kinds::words,
    kinds::count_to,
    kinds::is_bulk,
    kinds::invert,
    kinds::batch_size,
    kinds::extract,
    kinds::model_prefix,
    kinds::chatty,
    concurrent::nap,
    concurrent::nap_words,
    concurrent::is_even_later,
    concurrent::nap_together,
    concurrent::tick,
    crashing::misbehave,
    crashing::inflate,
    crashing::flood,
    crashing::trip,
    failing::check,
    failing::explode,
    failing::short_batch,
    failing::panic_on_drop,
    keyed::ledger,
    keyed::keep_quiet,
    keyed::tally,
    keyed::first_seen,
    keyed::first_seen_hinted,
    keyed::hoard,
    keyed::first_digest,
    keyed::last_from_to,
    keyed::last_to_from,
    keyed::last_page,
    script::script,
    types::echo_rich,
    types::next_color,
    types::echo_stamp,
    types::shift,
    types::renumber,
    types::misplace,
    types::bill,
    types::echo_sale,
    types::tenfold,
    types::is_addition,
    types::echo_basket,
);
