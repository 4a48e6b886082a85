package dev.suvanto.server.cli;

import dev.suvanto.server.endpoint.Endpoint;
import picocli.CommandLine.Mixin;

/** A command on an existing engine, with no options to check before that is opened. */
abstract class EngineCommand implements Commands.Action {
  @Mixin Where where;

  abstract void run(Endpoint engine, Console console);

  @Override
  public final void run(Console console) {
    try (Endpoint engine = where.open(console)) {
      run(engine, console);
    }
  }
}
