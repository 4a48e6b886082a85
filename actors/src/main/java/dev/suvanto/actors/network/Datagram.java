package dev.suvanto.actors.network;

/**
 * The one message that Suvanto sends through Pekko.
 *
 * @param senderUid tells one life of an ActorSystem from the next at the same address
 */
record Datagram(long senderUid, Pieces pieces) {}
