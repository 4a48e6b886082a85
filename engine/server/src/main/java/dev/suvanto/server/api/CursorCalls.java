package dev.suvanto.server.api;

import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.server.api.Call.Nothing;

/**
 * Reading over HTTP. A cursor gives numbered pages of JSON Lines. It gives the same one until the
 * client says that it has dealt with it; only then may a group commit it.
 */
public final class CursorCalls {
  /** On an answer to {@link #NEXT}: {@code true} once there will be no more pages. */
  public static final String END_HEADER = "Suvanto-End";

  /** A cursor that hears nothing for {@code leaseMs} is closed. */
  public record Opened(String id, long leaseMs) {}

  /** How many pages, from the first, the client has dealt with. */
  public record Progress(long pagesDone) {}

  /** No lines means that none came in time, or that there are no more. */
  @SuppressWarnings("ArrayRecordComponent") // Passed along once, never compared.
  public record Page(byte[] lines, boolean end) {}

  public static final Call<RecordQuery, Opened> OPEN_RECORDS =
      new Call<>(
          "POST",
          "/v1/topics/{topic}/cursors",
          "Opens a cursor over a topic's records, alone or in a group.",
          RecordQuery.class,
          Opened.class,
          CursorCalls::mayRead);

  public static final Call<TableQuery, Opened> OPEN_TABLE =
      new Call<>(
          "POST",
          "/v1/tables/{topic}/cursors",
          "Opens a cursor over a table's rows.",
          TableQuery.class,
          Opened.class,
          Need.onTopic(Operation.READ));

  public static final Call<Progress, Page> NEXT =
      new Call<>(
          "POST",
          "/v1/cursors/{id}/next",
          "Gives the page after those that are done.",
          Progress.class,
          Page.class,
          Need.asWhenOpened());

  public static final Call<Nothing, Nothing> RENEW =
      new Call<>(
          "POST",
          "/v1/cursors/{id}/renew",
          "Keeps a cursor open.",
          Nothing.class,
          Nothing.class,
          Need.asWhenOpened());

  /** Answers when a group's member has committed and left. */
  public static final Call<Progress, Nothing> CLOSE =
      new Call<>(
          "POST",
          "/v1/cursors/{id}/close",
          "Commits the pages that are done, and closes the cursor.",
          Progress.class,
          Nothing.class,
          Need.asWhenOpened());

  private CursorCalls() {}

  private static void mayRead(Caller caller, String topic, RecordQuery query) {
    caller.require(Operation.READ, Resource.topic(topic));
    if (query.group() != null) {
      caller.require(Operation.READ, Resource.group(query.group()));
    }
  }
}
