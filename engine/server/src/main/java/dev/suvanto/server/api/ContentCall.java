package dev.suvanto.server.api;

import dev.suvanto.Suvanto;
import dev.suvanto.access.Caller;
import dev.suvanto.server.api.Call.Nothing;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * A {@code GET} that answers with a file or with text, and pays no heed to a query. With {@link
 * Need#noLogin} it is served while there is no engine, too.
 *
 * @param mediaType of its usual answer, for the OpenAPI document
 */
public record ContentCall(Call<Nothing, Content> call, String mediaType, Effect effect) {
  /** What a call does. */
  public interface Effect {
    /** {@code engine} throws a {@link dev.suvanto.RefusedException} while there is none. */
    CompletionStage<Content> apply(Supplier<Suvanto> engine, Caller caller, String subject);
  }

  public static ContentCall get(
      String path, String summary, String mediaType, Need<Nothing> need, Effect effect) {
    return new ContentCall(
        new Call<>("GET", path, summary, Nothing.class, Content.class, need), mediaType, effect);
  }
}
