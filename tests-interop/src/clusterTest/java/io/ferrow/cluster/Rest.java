package io.ferrow.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** The JobManager's REST interface. */
final class Rest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int UNAVAILABLE = 503;

  /** Tests poll, and would otherwise take the cores that the cluster needs. */
  private static final int PAUSE_MILLIS = 50;

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final int port;

  Rest(int port) {
    this.port = port;
  }

  /** The answer is empty while the JobManager or the job is starting. */
  JsonNode get(String path) throws Exception {
    try {
      return send("GET", path, "");
    } catch (ConnectException notListeningYet) {
      return MissingNode.getInstance();
    }
  }

  void patch(String path) throws Exception {
    send("PATCH", path, "");
  }

  JsonNode post(String path, Object body) throws Exception {
    return send("POST", path, JSON.writeValueAsString(body));
  }

  private JsonNode send(String method, String path, String body) throws Exception {
    Thread.sleep(PAUSE_MILLIS);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .timeout(Duration.ofMinutes(1))
            .build();
    HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() == UNAVAILABLE) {
      return MissingNode.getInstance();
    } else if (response.statusCode() / 100 != 2) {
      throw new IOException(method + " " + path + " gave " + response.body());
    }
    return JSON.readTree(response.body());
  }
}
