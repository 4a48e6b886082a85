package dev.suvanto.server.api;

import static java.util.Objects.requireNonNull;

import dev.suvanto.access.Access;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Rule;
import dev.suvanto.server.api.Call.Nothing;
import java.util.List;

/** The calls of the HTTP API that stand for those of {@link Access}. */
public final class AccessCalls {
  /** Never printed. */
  public record Password(String password) {
    public Password {
      requireNonNull(password, "'password' is missing");
    }

    @Override
    public String toString() {
      return "a password";
    }
  }

  /** See {@link Access#listUsers}. */
  public record Users(List<String> users) {}

  /** Rules to add or remove, or those that there are or were. */
  public record Rules(List<Rule> rules) {}

  private static final String USER = "/v1/users/{user}";
  private static final String RULES = "/v1/rules";

  public static final AdminCall<Nothing, Users> LIST_USERS =
      AdminCall.get(
          "/v1/users",
          "Lists the users.",
          Users.class,
          Need.onCluster(Operation.DESCRIBE),
          (admin, none) -> admin.access().listUsers().thenApply(Users::new));
  public static final AdminCall<Password, Nothing> PUT_USER =
      new AdminCall<>(
          new Call<>(
              "PUT",
              USER,
              "Adds a user, or changes its password.",
              Password.class,
              Nothing.class,
              Need.onCluster(Operation.ALTER)),
          (admin, name, body) ->
              admin.access().putUser(name, body.password()).thenApply(done -> new Nothing()));
  public static final AdminCall<Nothing, Nothing> DELETE_USER =
      AdminCall.silent(
          "DELETE",
          USER,
          "Deletes a user.",
          Need.onCluster(Operation.ALTER),
          (admin, name) -> admin.access().deleteUser(name));
  public static final AdminCall<Nothing, Rules> LIST_RULES =
      AdminCall.get(
          RULES,
          "Lists the access rules.",
          Rules.class,
          Need.onCluster(Operation.DESCRIBE),
          (admin, none) -> admin.access().listRules().thenApply(Rules::new));
  public static final AdminCall<Rules, Nothing> ADD_RULES =
      new AdminCall<>(
          new Call<>(
              "POST",
              RULES + "/add",
              "Adds access rules.",
              Rules.class,
              Nothing.class,
              Need.onCluster(Operation.ALTER)),
          (admin, none, body) ->
              admin.access().addRules(body.rules()).thenApply(done -> new Nothing()));
  public static final AdminCall<Rules, Rules> REMOVE_RULES =
      new AdminCall<>(
          new Call<>(
              "POST",
              RULES + "/remove",
              "Removes access rules, and gives those of them that were there.",
              Rules.class,
              Rules.class,
              Need.onCluster(Operation.ALTER)),
          (admin, none, body) -> admin.access().removeRules(body.rules()).thenApply(Rules::new));

  public static final List<AdminCall<?, ?>> ALL =
      List.of(LIST_USERS, PUT_USER, DELETE_USER, LIST_RULES, ADD_RULES, REMOVE_RULES);

  private AccessCalls() {}
}
