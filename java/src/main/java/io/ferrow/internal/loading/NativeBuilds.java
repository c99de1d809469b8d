package io.ferrow.internal.loading;

import io.ferrow.FerrowException;
import io.ferrow.internal.protocol.Messages;
import io.ferrow.internal.protocol.Versions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.flink.util.StringUtils;

/** A folder of resources with one native library or program, built for one or more platforms. */
final class NativeBuilds {
  static final String MANIFEST = "library.properties";
  static final String SIDECAR = "META-INF/ferrow/sidecar/";

  /** The newest layout of the folder that this release knows. It reads every older one. */
  private static final int FORMAT = 1;

  private static final String BUILD_PREFIX = "build.";

  private final String description;
  private final String folder;
  private final ClassLoader classLoader;
  private final Map<String, String> hashByPlatform = new TreeMap<>();

  /** Reads the folder's manifest; {@code description} names the library in messages. */
  NativeBuilds(String description, String folder, ClassLoader classLoader) {
    this.description = description;
    this.folder = folder;
    this.classLoader = classLoader;
    Properties manifest = new Properties();
    try {
      manifest.load(new ByteArrayInputStream(read(MANIFEST)));
      checkVersion(manifest, "format", FORMAT);
      checkVersion(manifest, "protocol", Messages.VERSION);
    } catch (IOException | IllegalArgumentException e) {
      throw damaged(MANIFEST + " cannot be read", e);
    }
    for (String key : manifest.stringPropertyNames()) {
      if (key.startsWith(BUILD_PREFIX)) {
        hashByPlatform.put(key.substring(BUILD_PREFIX.length()), manifest.getProperty(key));
      }
    }
  }

  private void checkVersion(Properties manifest, String key, int spoken) {
    String subject =
        String.format(
            "%s was packaged by Ferrow %s with %s version",
            description, manifest.getProperty("ferrow"), key);
    Versions.checkBuilt(subject, Integer.parseInt(manifest.getProperty(key)), spoken);
  }

  String description() {
    return description;
  }

  boolean coversThisPlatform() {
    return hashByPlatform.containsKey(Platform.current());
  }

  Collection<String> hashes() {
    return hashByPlatform.values();
  }

  /** The SHA-256 of the build for this machine. */
  String hash() {
    if (!coversThisPlatform()) {
      throw new FerrowException(
          String.format(
              "There is no build of %s for this platform, %s. Its jar has builds for %s; build it"
                  + " on %2$s, or for that target",
              description, Platform.current(), hashByPlatform.keySet()));
    }
    return hashByPlatform.get(Platform.current());
  }

  /** The name to unpack it under. A program's is what {@code ps} shows. */
  String fileName() {
    return folder.equals(SIDECAR) ? "ferrow-sidecar" : hash() + ".so";
  }

  /** The build for this machine. It is checked, since loading a damaged one can crash the JVM. */
  byte[] code() {
    byte[] code = read(Platform.current() + "/" + hash() + ".bin");
    try {
      if (!StringUtils.byteToHexString(MessageDigest.getInstance("SHA-256").digest(code))
          .equals(hash())) {
        throw damaged("its code does not match its hash", null);
      }
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
    return code;
  }

  byte[] read(String name) {
    URL resource = classLoader.getResource(folder + name);
    if (resource == null) {
      throw damaged(folder + name + " is missing", null);
    }
    try {
      // The JVM's cache would keep the jar open after its job, and serve it after it is replaced.
      URLConnection connection = resource.openConnection();
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        return in.readAllBytes();
      }
    } catch (IOException e) {
      throw damaged(folder + name + " cannot be read", e);
    }
  }

  FerrowException damaged(String problem, Throwable cause) {
    return new FerrowException(
        "The jar of "
            + description
            + " is damaged: "
            + problem
            + ". Build it again, and let no shading or resource filter change META-INF/ferrow",
        cause);
  }
}
