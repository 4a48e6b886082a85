package dev.suvanto.kafka.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.kafka.Served;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that know only Kafka: its own tools, kcat on librdkafka, and kafkajs. */
@Tag("integration")
class ToolsTest {
  private static final String TOOLS = "org.apache.kafka.tools.";

  @TempDir Path scratch;
  private final Served served = new Served();

  @AfterEach
  void close() throws Exception {
    served.close();
  }

  private String tool(String main, String input, String words) throws Exception {
    var arguments = "--bootstrap-server " + served.address() + " " + words;
    return Program.run(scratch, input, Program.java(main, arguments.split(" ", -1)));
  }

  private String kcat(String input, String words) throws Exception {
    return Program.run(
        scratch, input, List.of(("kcat -b " + served.address() + " " + words).split(" ", -1)));
  }

  @Test
  void kafkasToolsAdministerTopics() throws Exception {
    var topics = TOOLS + "TopicCommand";
    tool(topics, "", "--create --topic t --partitions 2 --config retention.ms=9000000");
    tool(topics, "", "--alter --topic t --partitions 3");
    tool(TOOLS + "ConfigCommand", "", "--alter --topic t --add-config durability=memory");

    assertThat(tool(topics, "", "--describe"))
        .contains(
            "PartitionCount: 3",
            "ReplicationFactor: 1",
            "retention.ms=9000000",
            "durability=memory")
        .containsPattern("Partition: 2\\s+Leader: 1");

    tool(topics, "", "--delete --topic t");
    assertThat(tool(topics, "", "--list")).isBlank();
  }

  @Test
  void kafkasConsoleToolsWriteReadAndResetAGroup() throws Exception {
    served.create("t", 1);
    var consume = TOOLS + "consumer.ConsoleConsumer";
    var groups = TOOLS + "consumer.group.ConsumerGroupCommand";
    tool(TOOLS + "ConsoleProducer", "a\nb\nc\n", "--topic t");

    assertThat(tool(consume, "", "--topic t --group g --from-beginning --max-messages 2"))
        .contains("a\nb\n");
    assertThat(tool(groups, "", "--describe --group g"))
        .containsPattern("g\\s+t\\s+0\\s+2\\s+3\\s+1");

    tool(groups, "", "--reset-offsets --group g --topic t --shift-by -1 --execute");
    assertThat(tool(consume, "", "--topic t --group g --max-messages 2")).contains("b\nc\n");
    assertThat(tool(TOOLS + "GetOffsetShell", "", "--topic t")).isEqualTo("t:0:3\n");
    tool(groups, "", "--delete --group g");
    assertThat(tool(groups, "", "--list")).isBlank();
  }

  @Test
  void kafkasPerformanceToolsRun() throws Exception {
    served.create("t", 4);

    assertThat(
            tool(
                TOOLS + "ProducerPerformance",
                "",
                "--topic t --num-records 20000 --record-size 100 --throughput -1"))
        .contains("20000 records sent");
    assertThat(tool(TOOLS + "ConsumerPerformance", "", "--topic t --num-records 20000"))
        .contains(", 20000, ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void kcatWritesAndReads(String compression) throws Exception {
    var partitions = served.create("t", 1);
    var value = "v".repeat(500);

    kcat(
        "a:" + value + "\nb:2\n",
        "-P -t t -K : -H h=1 -X enable.idempotence=true -z " + compression);

    assertThat(served.read(partitions))
        .extracting(ConsumerRecord::value)
        .containsExactly(value, "2");
    assertThat(kcat("", "-C -t t -e -q -X check.crcs=true -f %o=%k,%S,%h;"))
        .isEqualTo("0=a,500,h=1;1=b,1,h=1;");
    long stored =
        Served.await(served.engine().admin().describeTopic("t"))
            .partitions()
            .get(0)
            .log()
            .orElseThrow()
            .sizeBytes();
    assertThat(stored < value.length()).isEqualTo(!compression.equals("none"));
  }

  @Test
  void kcatUsesGroupsTransactionsAndTimes() throws Exception {
    served.create("t", 1, "cleanup.policy", "compact");
    kcat("a:1\na:2\n", "-P -t t -K : -X transactional.id=x");
    var member = "-G g -X auto.offset.reset=earliest -e -q t";

    assertThat(kcat("", member)).isEqualTo("1\n2\n");
    kcat("b:3\n", "-P -t t -K : -X transactional.id=x");
    assertThat(kcat("", member)).isEqualTo("3\n");

    Served.await(served.engine().admin().compact("t"));
    assertThat(kcat("", "-C -t t -e -q")).isEqualTo("2\n3\n");
    assertThat(kcat("", "-Q -t t:0:1")).isEqualTo("t [0] offset 1\n");
    assertThat(kcat("", "-L"))
        .contains("broker 1 at " + served.address(), "topic \"t\" with 1 partitions");
  }

  @Test
  void kafkajsAdministersWritesAndReadsInAGroup() throws Exception {
    var said =
        Program.run(scratch, "", List.of("node", "src/test/node/client.js", served.address()));

    assertThat(said.lines())
        .containsExactly("topics js", "read plain,packed,committed,last", "offset 7");
  }
}
