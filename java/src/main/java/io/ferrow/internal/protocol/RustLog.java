package io.ferrow.internal.protocol;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a library's {@code log} output in Flink's log, under {@code ferrow.<library>}. */
public final class RustLog {
  private interface Method {
    void log(String format, Object target, Object message);
  }

  private final Logger log;

  // Both are in the order of Rust's levels, which count from 1.
  private final List<BooleanSupplier> enabled;
  private final List<Method> methods;

  /** The log of the library of this name. */
  public RustLog(String library) {
    log = LoggerFactory.getLogger("ferrow." + library);
    enabled =
        List.of(
            log::isErrorEnabled,
            log::isWarnEnabled,
            log::isInfoEnabled,
            log::isDebugEnabled,
            log::isTraceEnabled);
    methods = List.of(log::error, log::warn, log::info, log::debug, log::trace);
  }

  /** The most detailed level that is on, so that Rust does not format lines that nobody sees. */
  int level() {
    return (int) enabled.stream().takeWhile(BooleanSupplier::getAsBoolean).count();
  }

  /** Logs a line that a function has printed. */
  public void printed(String function, String line) {
    log.info("[{} printed] {}", function, line);
  }

  void write(ByteSource line) {
    methods.get(line.readByte() - 1).log("[{}] {}", line.readText(), line.readText());
  }
}
