package io.ferrow.internal.operator;

/** The process that a function runs in. */
public enum Host {
  JNI,
  SIDECAR,
  WORKER
}
