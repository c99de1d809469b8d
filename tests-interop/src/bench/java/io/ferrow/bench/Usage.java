package io.ferrow.bench;

/** What a contender has done, and the processor time that it took. */
final class Usage {
  final long records;
  final long checkpoints;
  final long nanos;

  Usage(long records, long checkpoints, long nanos) {
    this.records = records;
    this.checkpoints = checkpoints;
    this.nanos = nanos;
  }

  Usage minus(Usage earlier) {
    return new Usage(
        records - earlier.records, checkpoints - earlier.checkpoints, nanos - earlier.nanos);
  }

  double nanosEach() {
    return (double) nanos / records;
  }
}
