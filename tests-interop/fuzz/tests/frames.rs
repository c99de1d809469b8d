//! The fuzz target's checks, on every cut and many changes of one conversation.

use ferrow_fuzz::{check_frames, frame_seed};

#[test]
fn a_damaged_conversation_is_refused_or_read() {
    let whole = frame_seed();
    for at in 0..whole.len() {
        check_frames(&whole[..at]);
        for value in [0, 1, 2, 0x7f, 0xff] {
            let mut changed = whole.clone();
            changed[at] = value;
            check_frames(&changed);
        }
    }
}
