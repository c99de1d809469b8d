package io.ferrow.cluster;

/** Where a function runs, and the worst that it can do there and spare the TaskManager. */
enum Host {
  JNI("panic", "panicked at"),
  SIDECAR("segfault", "was killed by signal 11 (SIGSEGV)");

  /** What the tripwire holds. */
  final String fault;

  /** What Flink's exception then says. */
  final String symptom;

  Host(String fault, String symptom) {
    this.fault = fault;
    this.symptom = symptom;
  }
}
