package io.ferrow.bench;

import java.io.IOException;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;

/** A job that is written once for each side. */
public interface Job {
  /** Adds the job to the feed's environment, and gives its results. */
  DataStream<?> build(Side side, Feed feed) throws Exception;

  /** The records on which the sides are compared. */
  default Feed checkedFeed() throws IOException {
    return Feed.ofPasses(1);
  }

  /** What must be the same in each side's outputs. */
  default List<String> comparable(List<String> outputs) {
    return outputs;
  }

  /** Throws if the Java side's outputs, as JSON, are wrong by some further oracle. */
  default void checkTwin(List<String> outputs) throws Exception {}
}
