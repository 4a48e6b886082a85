package dev.suvanto.bench.survey;

import static dev.suvanto.bench.harness.SuvantoSide.await;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.survey.Load.Order;
import dev.suvanto.server.embedded.HttpListener;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * JSON through the HTTP API, one request at a time. Kafka has no such API, so the peer is its own
 * client. Every round writes and reads, and one of the two is timed.
 */
record OverHttp(String name, Load<Order> load, boolean writes) implements Survey.Row {
  private static final int BATCH_RECORDS = 2_000;
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  record Sent(long key, String keyEncoding, Order value) {}

  record Shown(long key, Order value) {}

  record Page(List<Shown> records, boolean more, @Nullable String next) {}

  @Override
  public double suvanto(Method method) throws Exception {
    var input = new Input<>(load, method);
    var client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    try (var side = new SuvantoSide(method)) {
      var server = await(HttpListener.start(side.engine(), "127.0.0.1:0")).url();
      return method.median(
          Survey.WARM_UPS,
          () -> {
            var topic = side.create(input.spec("topic-" + UUID.randomUUID()));
            var url = server + "/v1/topics/" + topic.spec().name();
            var written = write(client, url, input);
            var read = read(client, url, input);
            side.delete(topic);
            return writes ? written : read;
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    return writes
        ? new Write<>(name, load, Writing.SEND).peer(method)
        : new Read<>(name, load, Replay.HANDLER).peer(method);
  }

  private static Sample write(HttpClient client, String url, Input<Order> input)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    for (int from = 0; from < input.count(); from += BATCH_RECORDS) {
      var records =
          IntStream.range(from, Math.min(from + BATCH_RECORDS, input.count()))
              .mapToObj(index -> new Sent(input.key(index), "int64", input.value(index)))
              .toList();
      var body = JSON.writeValueAsBytes(Map.of("records", records));
      call(
          client,
          HttpRequest.newBuilder(URI.create(url + "/batches"))
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofByteArray(body)));
    }
    return Sample.rate(input.count(), start);
  }

  private static Sample read(HttpClient client, String url, Input<Order> input)
      throws IOException, InterruptedException {
    var sum = input.newSum();
    long start = System.nanoTime();
    for (var place = "from=oldest"; ; ) {
      var address = URI.create(url + "/records?limit=1000&keyEncoding=int64&" + place);
      var page = JSON.readValue(call(client, HttpRequest.newBuilder(address)), Page.class);
      page.records().forEach(record -> sum.add(record.key(), record.value()));
      if (!page.more()) {
        var sample = Sample.rate(input.count(), start);
        sum.check();
        return sample;
      }
      place = "cursor=" + URLEncoder.encode(requireNonNull(page.next()), StandardCharsets.UTF_8);
    }
  }

  private static byte[] call(HttpClient client, HttpRequest.Builder request)
      throws IOException, InterruptedException {
    var answer = client.send(request.build(), BodyHandlers.ofByteArray());
    if (answer.statusCode() >= 300) {
      throw new IOException(new String(answer.body(), StandardCharsets.UTF_8));
    }
    return answer.body();
  }
}
