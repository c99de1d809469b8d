package io.ferrow.internal.state;

import io.ferrow.internal.protocol.ByteSink;
import io.ferrow.internal.protocol.ByteSource;
import io.ferrow.internal.protocol.Store;

/** What a {@link Store} does to one state, for the backend's current key. */
public interface Access {
  boolean find(int most, int mostBytes, ByteSink items) throws Exception;

  void change(Store.Change change, ByteSource items, int end) throws Exception;
}
