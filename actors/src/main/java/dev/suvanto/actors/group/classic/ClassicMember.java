package dev.suvanto.actors.group.classic;

import java.util.List;
import java.util.Optional;
import org.apache.pekko.util.ByteString;

/**
 * What a member says of itself as it joins.
 *
 * @param offers the protocols that it speaks, the one that it likes best first
 */
public record ClassicMember(
    Identity identity,
    String clientId,
    String host,
    int sessionTimeoutMs,
    int rebalanceTimeoutMs,
    String protocolType,
    List<Offer> offers) {
  /** A protocol, and what the member tells its leader under it. */
  public record Offer(String protocol, ByteString metadata) {}

  public String id() {
    return identity.memberId();
  }

  /** For people: its instance id, or else the start of its client id. */
  public String name() {
    return identity
        .instanceId()
        .orElseGet(
            () ->
                clientId.substring(
                    0,
                    clientId.offsetByCodePoints(
                        0,
                        Math.min(
                            clientId.codePointCount(0, clientId.length()),
                            ClassicLimits.MAX_NAME_LENGTH))));
  }

  Optional<ByteString> metadata(String protocol) {
    return offers.stream()
        .filter(offer -> offer.protocol.equals(protocol))
        .findFirst()
        .map(Offer::metadata);
  }

  /** Absent unless it is a consumer whose subscription can be read. */
  public Optional<List<String>> topics() {
    return protocolType.equals(ConsumerProtocol.TYPE)
        ? ConsumerProtocol.readSubscription(offers.get(0).metadata)
        : Optional.empty();
  }

  ClassicMember withId(String memberId) {
    return new ClassicMember(
        new Identity(memberId, identity.instanceId()),
        clientId,
        host,
        sessionTimeoutMs,
        rebalanceTimeoutMs,
        protocolType,
        offers);
  }

  long sizeBytes() {
    return clientId.length()
        + protocolType.length()
        + offers.stream()
            .mapToLong(offer -> (long) offer.protocol.length() + offer.metadata.size())
            .sum();
  }
}
