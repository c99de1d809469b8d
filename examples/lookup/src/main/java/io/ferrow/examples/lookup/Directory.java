package io.ferrow.examples.lookup;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A server on loopback that knows most customers' countries, and answers out of order. */
final class Directory implements AutoCloseable {
  private static final List<String> COUNTRIES = List.of("Chile", "España", "Kenya", "日本");
  private static final int KNOWN_CUSTOMERS = 90;
  private static final int BACKLOG = 256;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  Directory() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), BACKLOG);
    server.createContext("/countries/", Directory::answer);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/countries";
  }

  private static void answer(HttpExchange exchange) throws IOException {
    int customer = Integer.parseInt(exchange.getRequestURI().getPath().replaceFirst(".*/", ""));
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(customer % 20));
    if (customer < KNOWN_CUSTOMERS) {
      byte[] body = COUNTRIES.get(customer % COUNTRIES.size()).getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
      exchange.getResponseBody().write(body);
    } else {
      exchange.sendResponseHeaders(HttpURLConnection.HTTP_NOT_FOUND, -1);
    }
    exchange.close();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
