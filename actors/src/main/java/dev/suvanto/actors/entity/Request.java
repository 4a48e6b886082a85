package dev.suvanto.actors.entity;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.routing.Reply;

/** A question at its keeper. It is answered once, and only by the keeper's own steps. */
final class Request {
  final Question question;

  /** While it waited, nothing that it asks for was written before this offset. */
  long quietUntil;

  private final Reply<Answer> reply;
  private boolean over;

  Request(Question question, Reply<Answer> reply) {
    this.question = question;
    this.reply = reply;
  }

  boolean isOver() {
    return over;
  }

  void answer(Answer answer) {
    if (!over) {
      over = true;
      reply.last(answer);
    }
  }

  void fail(Fault fault) {
    if (!over) {
      over = true;
      reply.failed(fault);
    }
  }

  void withdraw() {
    over = true;
  }
}
