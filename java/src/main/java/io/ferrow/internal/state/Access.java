package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;
import java.time.Duration;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.api.common.state.StateTtlConfig;

/** What a {@link Store} does to one state, for the backend's current key. */
interface Access {
  boolean find(int slot, int most, ByteSink items) throws Exception;

  void change(Store.Change change, ByteSource items, int end) throws Exception;

  /** Makes a change with no need of the current key, if that can be done. */
  default boolean changeInPlace(int slot, ByteSource items, int end) {
    return false;
  }

  /** A read never refreshes the TTL here, since it may be in advance. Rust writes back instead. */
  static <D extends StateDescriptor<?, ?>> D withTtl(D descriptor, Declaration state) {
    if (state.ttlMillis > 0) {
      descriptor.enableTimeToLive(
          StateTtlConfig.newBuilder(Duration.ofMillis(state.ttlMillis)).build());
    }
    return descriptor;
  }
}
