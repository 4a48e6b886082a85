package dev.suvanto.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.RefusedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class DatabaseTest {
  @Test
  void showsHostsAndNameAlone() {
    var database = Database.at("jdbc:postgresql://a:1,[::1]:2/shop?user=ada&password=s%26cret");
    assertThat(database).hasToString("a:1,[::1]:2/shop");
    assertThat(((PGSimpleDataSource) database.dataSource()).getPassword()).isEqualTo("s&cret");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://ada:secret@127.0.0.1/shop",
        "jdbc:postgresql://ada:secret@127.0.0.1/shop",
        "jdbc:postgresql://127.0.0.1/shop&password=secret",
        "jdbc:postgresql://127.0.0.1/shop;password=secret",
        "jdbc:postgresql://127.0.0.1/shop?password=secret%",
        "jdbc:postgresql://127.0.0.1/shop?password=top&secret"
      })
  void aBadAddressIsRefusedWithoutBeingShown(String url) {
    assertThatThrownBy(() -> Database.at(url))
        .isInstanceOf(RefusedException.class)
        .hasNoCause()
        .hasMessageNotContaining("secret");
  }
}
