package io.ferrow.bench;

import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;

/** A job that is written once for each side. */
public interface Job {
  /** Adds the job to the feed's environment, and gives its results. */
  DataStream<?> build(Side side, Feed feed) throws Exception;

  /** Throws if the Java side's outputs, as JSON, are wrong by some further oracle. */
  default void checkTwin(List<String> outputs) throws Exception {}
}
