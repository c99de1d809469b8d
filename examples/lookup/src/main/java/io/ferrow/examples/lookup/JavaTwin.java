package io.ferrow.examples.lookup;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.types.Row;

/** The Rust function's work, with Flink's own async I/O. */
final class JavaTwin implements AsyncFunction<Row, Row> {
  static final TypeInformation<Row> LOCATED =
      Types.ROW_NAMED(new String[] {"id", "country"}, Types.LONG, Types.STRING);

  private static final long serialVersionUID = 1L;
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String url;

  JavaTwin(String url) {
    this.url = url;
  }

  @Override
  public void asyncInvoke(Row order, ResultFuture<Row> result) {
    HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/" + order.getField(1))).build();
    CLIENT
        .sendAsync(request, BodyHandlers.ofString())
        .whenComplete(
            (response, error) -> {
              if (error != null) {
                result.completeExceptionally(error);
              } else if (response.statusCode() == HttpURLConnection.HTTP_OK) {
                result.complete(List.of(Row.of(order.getField(0), response.body())));
              } else if (response.statusCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                result.complete(List.of(Row.of(order.getField(0), null)));
              } else {
                result.completeExceptionally(new IOException("the server answered " + response));
              }
            });
  }
}
