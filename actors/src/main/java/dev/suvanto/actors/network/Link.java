package dev.suvanto.actors.network;

import dev.suvanto.actors.network.Header.Kind;
import dev.suvanto.actors.network.LinkEvent.Cause;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The rules of the link to one peer. Not thread-safe.
 *
 * <p>Each side has a name for the session, and takes a new one whenever the session ends. A side
 * comes up on hearing its present name from the peer, which proves that both directions work, and
 * pairs that name with the peer's for good. Only datagrams that bear both names count, so nothing
 * from an earlier session or an earlier life gets in, and whoever sends a stale pair is told to
 * reset.
 *
 * <p>Silence is counted in this node's own heartbeats rather than read from a clock. A node that is
 * paused or starved counts nothing meanwhile, and so never blames a peer for its own absence.
 */
final class Link {
  /** What the rules make happen. */
  interface Effects {
    void transmit(List<ByteBuffer> pieces);

    void announce(LinkEvent event);

    void deliver(long session, Inbox.Message message);

    UUID cluster();
  }

  /** A peer that beats but acknowledges nothing is given this many time-outs. */
  private static final int STALL_TIMEOUTS = 8;

  /** More silence than two healthy nodes' heartbeats can drift apart. */
  private static final int SUSPECT_BEATS = 3;

  private enum State {
    UNUSED,
    CONNECTING,
    UP,
    DOWN
  }

  private final NodeAddress peer;
  private final LinkSettings settings;
  private final int bodyBytes;
  private final long life;
  private final Effects effects;

  private State state = State.UNUSED;
  private long session = 1;
  private long peersName;
  private Outbox outbox;
  private Inbox inbox = new Inbox();
  private Cause lastCause = Cause.IDLE;
  private int holds;
  private boolean peerWants;
  private long unusedBeats;
  private long silentBeats;
  private long stalledBeats;
  private long askedAgainFrom = -1;

  /** {@code life} is a positive number below 2^62 that differs from one start to the next. */
  Link(NodeAddress peer, LinkSettings settings, int datagramBytes, long life, Effects effects) {
    this.peer = peer;
    this.settings = settings;
    this.life = life;
    this.effects = effects;
    bodyBytes = datagramBytes - Header.BYTES;
    outbox = new Outbox(bodyBytes, settings.windowBytes());
    unusedBeats = settings.idleBeats();
  }

  boolean isUp() {
    return state == State.UP;
  }

  boolean needsBeats() {
    return state != State.UNUSED;
  }

  long session() {
    return session;
  }

  /** Returns what {@link Channel#send} does. */
  long send(int service, List<ByteBuffer> parts, long costBytes) {
    use();
    if (outbox.queuedBytes() + costBytes > settings.queueBytes()) {
      end(
          Cause.RESET,
          "more than suvanto.cluster.link.queue, %d bytes, was waiting to be sent to it"
              .formatted(settings.queueBytes()));
    }
    if (state == State.DOWN) {
      return Channel.DROPPED;
    }
    outbox.add(service, parts);
    pump();
    return session;
  }

  void hold() {
    holds++;
    use();
  }

  void release() {
    holds--;
    unusedBeats = 0;
  }

  private void use() {
    unusedBeats = 0;
    if (state == State.UNUSED) {
      state = State.CONNECTING;
      silentBeats = 0;
      greet();
    }
  }

  private boolean wanted() {
    return holds > 0 || unusedBeats < settings.idleBeats();
  }

  void onHeartbeat() {
    unusedBeats++;
    if (state == State.UNUSED) {
      return;
    }
    if (state == State.DOWN) {
      state = wanted() ? State.DOWN : State.UNUSED;
      greet();
    } else if (++silentBeats > settings.silentBeats()) {
      long ms = settings.heartbeat().toMillis() * settings.silentBeats();
      end(Cause.SILENT, "it was silent for " + ms + " ms");
    } else if (state == State.CONNECTING) {
      greet();
    } else if (!wanted() && !peerWants) {
      end(Cause.IDLE, "the link was not in use");
    } else if (outbox.awaitsAcknowledgement()
        && ++stalledBeats > STALL_TIMEOUTS * settings.silentBeats()) {
      end(
          Cause.RESET,
          "its heartbeats arrive, but it receives no messages; check that Artery's"
              + " maximum-frame-size is the same on every node");
    } else {
      beat();
    }
  }

  /** Takes a datagram of this version and cluster. If it throws, the session must be ended. */
  void onDatagram(Header header, ByteBuffer body) {
    boolean paired = isUp() && header.to() == name() && header.from() == peersName;
    if (header.kind() == Kind.RESET) {
      if (paired) {
        onReset(header);
      }
    } else if (header.kind() == Kind.HELLO) {
      if (isUp()) {
        // The greeting is stale, or the peer has lost the session and will answer this with a
        // reset.
        beat();
      } else {
        signal(Kind.BEAT, 0, name(), header.from());
      }
    } else if (paired) {
      onTraffic(header, body);
    } else if (!isUp() && header.to() == name()) {
      state = State.UP;
      lastCause = Cause.IDLE;
      peersName = header.from();
      effects.announce(new LinkEvent.Up(peer));
      beat();
      onTraffic(header, body);
    } else {
      signal(Kind.RESET, 0, header.to(), header.from());
    }
  }

  private void onReset(Header header) {
    if (header.has(Header.IDLE)) {
      drop(Cause.IDLE, "the link was not in use");
    } else if (header.has(Header.CLOSING)) {
      drop(Cause.CLOSED, "it has stopped");
    } else {
      drop(Cause.RESET, "it restarted, or gave the session up");
      greet();
    }
  }

  private void onTraffic(Header header, ByteBuffer body) {
    silentBeats = 0;
    peerWants = header.has(Header.WANTED);
    if (outbox.acknowledge(header.received())) {
      stalledBeats = 0;
    }
    if (header.missing() > 0) {
      outbox.before(header.received() + header.missing()).forEach(this::transmit);
    }
    if (header.kind() == Kind.DATA) {
      inbox.accept(header.sequence(), body, message -> effects.deliver(session, message));
    } else {
      inbox.peerHasSent(header.sequence());
    }
    boolean newGap = inbox.missing() > 0 && askedAgainFrom != inbox.received();
    boolean gapClosed = askedAgainFrom >= 0 && askedAgainFrom != inbox.received();
    if (newGap || gapClosed || header.has(Header.ACKNOWLEDGE)) {
      beat();
    }
    pump();
  }

  /**
   * Takes another's word that the peer is gone, unless it was heard just now. Pekko says so of
   * healthy peers after this node's own pause, and of those that only some third node cannot reach.
   */
  void suspect(String why) {
    if (silentBeats >= SUSPECT_BEATS) {
      end(Cause.SILENT, why);
    }
  }

  /** The peer will not talk to this node, or the reverse. Says so once, not for every try. */
  void refuse(Cause cause, String why) {
    if (isUp() || state == State.CONNECTING || lastCause != cause) {
      drop(cause, why);
    }
  }

  /** Ends the session, if there is one, and tells the peer. */
  void end(Cause cause, String why) {
    if (isUp()) {
      int reason = cause == Cause.IDLE ? Header.IDLE : cause == Cause.CLOSED ? Header.CLOSING : 0;
      signal(Kind.RESET, reason, name(), peersName);
    }
    if (isUp() || state == State.CONNECTING) {
      drop(cause, why);
    }
  }

  private void drop(Cause cause, String why) {
    effects.announce(new LinkEvent.Down(peer, session, isUp(), cause, why));
    state = cause != Cause.IDLE ? State.DOWN : wanted() ? State.CONNECTING : State.UNUSED;
    lastCause = cause;
    session++;
    outbox = new Outbox(bodyBytes, settings.windowBytes());
    inbox = new Inbox();
    silentBeats = 0;
    stalledBeats = 0;
    askedAgainFrom = -1;
  }

  private void pump() {
    if (isUp()) {
      for (var body = outbox.next(); body != null; body = outbox.next()) {
        transmit(body);
      }
    }
  }

  private void transmit(Outbox.Body body) {
    int flags = body.wantsAcknowledgement() ? Header.ACKNOWLEDGE : 0;
    var pieces = new ArrayList<ByteBuffer>(1 + body.pieces().size());
    pieces.add(header(Kind.DATA, flags, body.sequence(), 0));
    pieces.addAll(body.pieces());
    effects.transmit(pieces);
  }

  private void beat() {
    int missing = inbox.missing();
    askedAgainFrom = missing > 0 ? inbox.received() : -1;
    effects.transmit(List.of(header(Kind.BEAT, 0, outbox.sent(), missing)));
  }

  /** Asks for a session, if one is wanted and there is none. */
  void greet() {
    if (!isUp() && wanted()) {
      signal(Kind.HELLO, 0, name(), 0);
    }
  }

  private ByteBuffer header(Kind kind, int flags, long sequence, int missing) {
    int all = flags | (wanted() ? Header.WANTED : 0);
    var cluster = effects.cluster();
    return new Header(kind, all, cluster, name(), peersName, sequence, inbox.received(), missing)
        .toBytes();
  }

  private void signal(Kind kind, int flags, long from, long to) {
    effects.transmit(List.of(Header.of(kind, flags, effects.cluster(), from, to).toBytes()));
  }

  private long name() {
    return life + session;
  }
}
