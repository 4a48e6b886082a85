package dev.suvanto.server.api;

import static java.util.Objects.requireNonNull;

import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.admin.Admin;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.GroupSummary;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import dev.suvanto.admin.TransactionDescription;
import dev.suvanto.server.api.Call.Nothing;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A call of the HTTP API that stands for one of {@link Admin}.
 *
 * @param visible the part of an answer that a caller may see
 */
public record AdminCall<Q, A>(
    Call<Q, A> call, Effect<Q, A> effect, BiFunction<Caller, A, A> visible) {
  AdminCall(Call<Q, A> call, Effect<Q, A> effect) {
    this(call, effect, (caller, answer) -> answer);
  }

  /** What a call does. */
  public interface Effect<Q, A> {
    CompletionStage<A> apply(Admin admin, String subject, Q body);
  }

  /** By default a topic has one partition. */
  public record NewTopic(@Nullable Integer partitions, Map<String, String> settings) {}

  /** See {@link Admin#alterTopic}. */
  public record Alteration(Map<String, String> set, Set<String> reset) {}

  /** See {@link Admin#addPartitions}. */
  public record Growth(int total, boolean force) {}

  /** Without a topic, the group moves in all that it has read. */
  public record Move(@Nullable String topic, Start to) {
    public Move {
      requireNonNull(to, "'to' is missing");
    }
  }

  /** See {@link Admin#listTopics}. */
  public record Topics(List<TopicSummary> topics) {
    private static Topics visibleTo(Caller caller, Topics all) {
      return new Topics(
          all.topics.stream()
              .filter(topic -> caller.may(Operation.DESCRIBE, Resource.topic(topic.name())))
              .map(topic -> Visible.summary(caller, topic))
              .toList());
    }
  }

  /** See {@link Admin#summarizeGroups}. */
  public record Groups(List<GroupSummary> groups) {
    /** What is hidden of a group must be left out before it is summed up. */
    public static Groups visibleTo(Caller caller, List<GroupDescription> all) {
      return new Groups(
          all.stream()
              .filter(
                  group ->
                      caller.mayHereOrOnCluster(Operation.DESCRIBE, Resource.group(group.name())))
              .map(group -> Visible.group(caller, group).summary())
              .toList());
    }
  }

  /** See {@link Admin#listTransactions}. */
  public record Transactions(List<TransactionDescription> transactions) {}

  /** See {@link Admin#listNodes}. */
  public record Nodes(List<NodeDescription> nodes) {}

  /** See {@link Admin#removeNode(int, boolean)}. */
  public record Removal(boolean acceptLoss) {}

  private static final String NODE = "/v1/nodes/{id}";
  private static final String TOPIC = "/v1/topics/{topic}";
  private static final String GROUP = "/v1/groups/{group}";

  public static final AdminCall<Nothing, Topics> LIST_TOPICS =
      get(
              "/v1/topics",
              "Lists the topics that the caller may describe.",
              Topics.class,
              Need.filtered(),
              (admin, none) -> admin.listTopics().thenApply(Topics::new))
          .showing(Topics::visibleTo);

  public static final AdminCall<NewTopic, TopicSummary> CREATE_TOPIC =
      new AdminCall<>(
          new Call<>(
              "PUT",
              TOPIC,
              "Creates a topic.",
              NewTopic.class,
              TopicSummary.class,
              AdminCall::mayCreate),
          (admin, name, topic) ->
              admin.createTopic(
                  name, Objects.requireNonNullElse(topic.partitions(), 1), topic.settings()),
          Visible::summary);

  public static final AdminCall<Nothing, TopicDescription> DESCRIBE_TOPIC =
      get(
              TOPIC,
              "Describes a topic and its partitions.",
              TopicDescription.class,
              Need.onTopic(Operation.DESCRIBE),
              Admin::describeTopic)
          .showing(Visible::topic);

  public static final AdminCall<Alteration, TopicSummary> ALTER_TOPIC =
      new AdminCall<>(
          new Call<>(
              "POST",
              TOPIC + "/settings",
              "Sets and resets a topic's settings.",
              Alteration.class,
              TopicSummary.class,
              Need.onTopic(Operation.ALTER_CONFIGS)),
          (admin, name, change) -> admin.alterTopic(name, change.set(), change.reset()),
          Visible::summary);

  public static final AdminCall<Growth, TopicSummary> ADD_PARTITIONS =
      new AdminCall<>(
          new Call<>(
              "POST",
              TOPIC + "/partitions",
              "Raises a topic's number of partitions.",
              Growth.class,
              TopicSummary.class,
              Need.onTopic(Operation.ALTER)),
          (admin, name, growth) -> admin.addPartitions(name, growth.total(), growth.force()),
          Visible::summary);

  public static final AdminCall<Nothing, Nothing> DELETE_TOPIC =
      silent(
          "DELETE",
          TOPIC,
          "Deletes a topic and its records.",
          Need.onTopic(Operation.DELETE),
          Admin::deleteTopic);

  public static final AdminCall<Nothing, TopicDescription> COMPACT =
      bodiless(
              "POST",
              TOPIC + "/compact",
              "Compacts a topic now.",
              TopicDescription.class,
              Need.onTopic(Operation.ALTER),
              Admin::compact)
          .showing(Visible::topic);

  public static final AdminCall<Nothing, Groups> LIST_GROUPS =
      get(
          "/v1/groups",
          "Lists the groups that the caller may describe.",
          Groups.class,
          Need.filtered(),
          (admin, none) -> admin.summarizeGroups().thenApply(Groups::new));

  public static final AdminCall<Nothing, GroupDescription> DESCRIBE_GROUP =
      get(
              GROUP,
              "Describes a group, its members and its lag.",
              GroupDescription.class,
              Need.onGroup(Operation.DESCRIBE),
              Admin::describeGroup)
          .showing(Visible::group);

  public static final AdminCall<Move, GroupDescription> RESET_GROUP =
      new AdminCall<>(
          new Call<>(
              "POST",
              GROUP + "/reset",
              "Moves a group that has no members.",
              Move.class,
              GroupDescription.class,
              AdminCall::mayMove),
          (admin, name, move) ->
              move.topic() == null
                  ? admin.resetGroup(name, move.to())
                  : admin.resetGroup(name, move.topic(), move.to()),
          Visible::group);

  public static final AdminCall<Nothing, Nothing> DELETE_GROUP =
      silent(
          "DELETE",
          GROUP,
          "Deletes a group's positions.",
          Need.onGroup(Operation.DELETE),
          Admin::deleteGroup);

  public static final AdminCall<Nothing, Transactions> LIST_TRANSACTIONS =
      get(
          "/v1/transactions",
          "Lists the unfinished transactions.",
          Transactions.class,
          Need.onCluster(Operation.DESCRIBE),
          (admin, none) -> admin.listTransactions().thenApply(Transactions::new));

  public static final AdminCall<Nothing, Nothing> ABORT_TRANSACTION =
      silent(
          "POST",
          "/v1/transactions/{id}/abort",
          "Aborts a transaction.",
          Need.onCluster(Operation.ALTER),
          Admin::abortTransaction);

  public static final AdminCall<Nothing, Nodes> LIST_NODES =
      get(
          "/v1/nodes",
          "Lists the nodes.",
          Nodes.class,
          Need.onCluster(Operation.DESCRIBE),
          (admin, none) -> admin.listNodes().thenApply(Nodes::new));

  public static final AdminCall<Nothing, Nothing> DRAIN_NODE =
      silent(
          "POST",
          NODE + "/drain",
          "Moves all work off a node.",
          Need.onCluster(Operation.ALTER),
          (admin, id) -> admin.drainNode(nodeId(id)));

  public static final AdminCall<Nothing, Nothing> RESUME_NODE =
      silent(
          "POST",
          NODE + "/resume",
          "Lets a drained node take work again.",
          Need.onCluster(Operation.ALTER),
          (admin, id) -> admin.resumeNode(nodeId(id)));

  public static final AdminCall<Removal, Nothing> REMOVE_NODE =
      new AdminCall<>(
          new Call<>(
              "POST",
              NODE + "/remove",
              "Takes a node out of the cluster for good.",
              Removal.class,
              Nothing.class,
              Need.onCluster(Operation.ALTER)),
          (admin, id, removal) ->
              admin.removeNode(nodeId(id), removal.acceptLoss()).thenApply(done -> new Nothing()));

  /** All but {@link #LIST_GROUPS}, which a server answers by {@link Groups#visibleTo}. */
  public static final List<AdminCall<?, ?>> ALL =
      List.of(
          LIST_TOPICS,
          CREATE_TOPIC,
          DESCRIBE_TOPIC,
          ALTER_TOPIC,
          ADD_PARTITIONS,
          DELETE_TOPIC,
          COMPACT,
          DESCRIBE_GROUP,
          RESET_GROUP,
          DELETE_GROUP,
          LIST_TRANSACTIONS,
          ABORT_TRANSACTION,
          LIST_NODES,
          DRAIN_NODE,
          RESUME_NODE,
          REMOVE_NODE);

  AdminCall<Q, A> showing(BiFunction<Caller, A, A> part) {
    return new AdminCall<>(call, effect, part);
  }

  private static void mayCreate(Caller caller, String topic, NewTopic unused) {
    if (!caller.mayHereOrOnCluster(Operation.CREATE, Resource.topic(topic))) {
      caller.require(Operation.CREATE, Resource.topic(topic));
    }
  }

  /** Moving a group in topics that are not named takes the right to forget all its positions. */
  private static void mayMove(Caller caller, String group, Move move) {
    caller.require(Operation.READ, Resource.group(group));
    if (move.topic() == null) {
      caller.require(Operation.DELETE, Resource.group(group));
    } else {
      caller.require(Operation.READ, Resource.topic(move.topic()));
    }
  }

  private static int nodeId(String text) {
    if (!text.matches("-?\\d{1,9}")) {
      throw new RefusedException(
          RefusedException.Reason.INVALID, "'" + text + "' is not a node's id.");
    }
    return Integer.parseInt(text);
  }

  static <A> AdminCall<Nothing, A> get(
      String path,
      String summary,
      Class<A> answer,
      Need<Nothing> need,
      BiFunction<Admin, String, CompletionStage<A>> effect) {
    return bodiless("GET", path, summary, answer, need, effect);
  }

  static AdminCall<Nothing, Nothing> silent(
      String method,
      String path,
      String summary,
      Need<Nothing> need,
      BiFunction<Admin, String, CompletionStage<?>> effect) {
    return bodiless(
        method,
        path,
        summary,
        Nothing.class,
        need,
        (admin, name) -> effect.apply(admin, name).thenApply(done -> new Nothing()));
  }

  private static <A> AdminCall<Nothing, A> bodiless(
      String method,
      String path,
      String summary,
      Class<A> answer,
      Need<Nothing> need,
      BiFunction<Admin, String, CompletionStage<A>> effect) {
    return new AdminCall<>(
        new Call<>(method, path, summary, Nothing.class, answer, need),
        (admin, subject, nothing) -> effect.apply(admin, subject));
  }
}
