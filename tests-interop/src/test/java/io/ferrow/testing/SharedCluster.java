package io.ferrow.testing;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.MiniClusterResource;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/**
 * Runs a class's jobs on the one {@link Cluster} that such classes share. Unlike with Flink's own
 * extension, so does an environment in a field, which would else start a cluster for each job.
 */
public final class SharedCluster extends TypeBasedParameterResolver<MiniCluster>
    implements BeforeAllCallback, AfterAllCallback {
  /** JUnit closes it after the last class. */
  private record Running(MiniClusterResource flink) implements AutoCloseable {
    static Running start() {
      MiniClusterResource flink = new MiniClusterResource(Cluster.onLoopback(new Configuration()));
      try {
        flink.before();
      } catch (Exception e) {
        throw new AssertionError("The cluster does not start", e);
      }
      return new Running(flink);
    }

    @Override
    public void close() {
      flink.after();
    }
  }

  private static MiniClusterResource flink(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(Running.class, key -> Running.start(), Running.class)
        .flink();
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    MiniClusterResource flink = flink(context);
    TestStreamEnvironment.setAsContext(flink.getMiniCluster(), flink.getNumberSlots());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    TestStreamEnvironment.unsetAsContext();
    flink(context).cancelAllJobs();
  }

  @Override
  public MiniCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return flink(context).getMiniCluster();
  }
}
