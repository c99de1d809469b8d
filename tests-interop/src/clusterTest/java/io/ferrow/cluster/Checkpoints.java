package io.ferrow.cluster;

/** A job with unaligned checkpoints also runs under back-pressure. */
enum Checkpoints {
  ALIGNED,
  UNALIGNED
}
