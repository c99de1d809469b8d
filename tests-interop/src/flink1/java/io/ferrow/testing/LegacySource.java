package io.ferrow.testing;

/** Flink's {@code SourceFunction}, whose package depends on the major version. */
@SuppressWarnings("deprecation")
public interface LegacySource<T>
    extends org.apache.flink.streaming.api.functions.source.SourceFunction<T> {}
