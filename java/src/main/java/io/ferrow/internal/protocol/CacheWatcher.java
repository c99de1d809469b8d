package io.ferrow.internal.protocol;

/** Hears what a keyed function does with the state that stays in Rust. */
public interface CacheWatcher {
  /** The function waits for state. */
  void fetching();

  /** A write-back starts. */
  void writing();

  /** It ends, and has written this many of what {@link Start#mostUnsaved} counts. */
  void written(long units);

  /** A batch ends. */
  void report(CacheReport report);
}
