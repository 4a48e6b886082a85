package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.cluster.Authority;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AccessCommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Shell.Way.class)
  void usersAndRulesAreAddedListedAndRemoved(Shell.Way way) {
    try (var shell = new Shell(folder, way)) {
      shell.pipe("secret\n", "user add ada").lines();
      shell
          .run("acl add --allow ada --operation Read,DescribeConfigs --topic shop. --prefix")
          .lines();
      shell
          .run("acl remove --allow User:ada --operation describe-configs --topic shop. --prefix")
          .lines();

      assertThat(shell.run("user list").lines()).containsExactly("ada");
      assertThat(shell.run("acl list").lines())
          .hasSize(2)
          .last()
          .asString()
          .matches("allow +ada +read +topic +shop\\. +prefix +\\*");
      assertThat(shell.run("acl remove --allow ada --operation read --topic shop.").failure())
          .contains("no such rule");
      assertThat(shell.run("acl add --allow ada --operation read").status()).isEqualTo(2);
      assertThat(shell.pipe("", "user add bob").failure()).contains("A password has from 1");
      shell.run("user delete ada").lines();
      assertThat(shell.run("user list").lines()).isEmpty();
    }
  }

  @Test
  void aSecuredServerServesThoseWhoShowWhoTheyAre() throws Exception {
    var authority = new Authority(folder, "authority");
    var own = authority.pem("127.0.0.1", "RSA", authority);
    var local = new Shell(folder, Shell.Way.DATA);
    local.pipe("sécret two\n", "user add ada").lines();
    local.run("acl add --allow ada --operation create,write --topic t").lines();
    local.run("acl add --allow CN=node --operation read --topic t").lines();
    var settings =
        ConfigFactory.parseMap(own)
            .withFallback(ConfigFactory.parseString("authentication = on"))
            .atPath("suvanto.access");
    String ca = " --tls-ca " + own.get("tls.ca");
    String ada = ca + " --user ada --password-file " + local.file("right", "\uFEFFsécret two\r\n");
    String node =
        ca
            + " --tls-certificate "
            + own.get("tls.certificate")
            + " --tls-key "
            + own.get("tls.key");

    try (var shell =
        new Shell(
            folder,
            Shell.Way.SERVER,
            "--config",
            local.file("server.conf", settings.root().render()))) {
      shell.run("topic create t" + ada).lines();
      shell.pipe("hello\n", "produce t --format lines" + ada).lines();

      assertThat(shell.run("consume t" + node).lines())
          .singleElement()
          .asString()
          .contains("hello");
      assertThat(shell.run("consume t" + ada).failure())
          .contains("'ada' has no right to READ on topic 't'");
      assertThat(shell.run("topic list" + ca).failure()).contains("needs --user");
      assertThat(shell.run("topic list").failure()).contains("--tls-ca");
      assertThat(
              shell
                  .run("topic list --user ada --password-file " + local.file("wrong", "guess") + ca)
                  .failure())
          .contains("password is wrong")
          .doesNotContain("guess");
    }
  }
}
