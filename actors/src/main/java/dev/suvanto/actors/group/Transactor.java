package dev.suvanto.actors.group;

/** A transactional producer in one of its epochs. */
public record Transactor(String transactionalId, long producerId, short epoch) {}
