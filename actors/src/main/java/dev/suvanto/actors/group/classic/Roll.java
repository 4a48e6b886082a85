package dev.suvanto.actors.group.classic;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.util.ByteString;

/** All that is stored about a group's Kafka members. Only events change it. */
public final class Roll {
  private final Map<String, ClassicMember> members = new LinkedHashMap<>();
  private final Map<String, String> idsByInstance = new HashMap<>();
  private final Map<String, ByteString> assignments = new LinkedHashMap<>();
  private Phase phase = Phase.EMPTY;
  private int generation;
  private String protocolType = "";
  private String protocol = "";
  private String leader = "";

  public void apply(ClassicEvent event) {
    if (event instanceof ClassicEvent.Enrolled enrolled) {
      enrol(enrolled.member());
    } else if (event instanceof ClassicEvent.Withdrawn withdrawn) {
      var member = members.remove(withdrawn.memberId());
      requireNonNull(member).identity().instanceId().ifPresent(idsByInstance::remove);
      assignments.remove(withdrawn.memberId());
    } else if (event instanceof ClassicEvent.Formed formed) {
      phase = members.isEmpty() ? Phase.EMPTY : Phase.COMPLETING_REBALANCE;
      generation = formed.generation();
      protocolType = formed.protocolType();
      protocol = formed.protocol();
      leader = formed.leader();
      assignments.clear();
    } else if (event instanceof ClassicEvent.Assigned assigned) {
      phase = Phase.STABLE;
      assignments.putAll(assigned.assignments());
    } else {
      phase = Phase.PREPARING_REBALANCE;
    }
  }

  /** The events that rebuild this roll. */
  public List<ClassicEvent> summary() {
    var events = new ArrayList<ClassicEvent>();
    if (wasUsed()) {
      members.values().forEach(member -> events.add(new ClassicEvent.Enrolled(member)));
      events.add(new ClassicEvent.Formed(generation, protocolType, protocol, leader));
    }
    if (phase == Phase.STABLE || phase == Phase.PREPARING_REBALANCE) {
      events.add(new ClassicEvent.Assigned(new LinkedHashMap<>(assignments)));
    }
    if (phase == Phase.PREPARING_REBALANCE) {
      events.add(new ClassicEvent.Unsettled());
    }
    return events;
  }

  public boolean wasUsed() {
    return generation > 0 || !members.isEmpty();
  }

  public Phase phase() {
    return phase;
  }

  /** That of the present or the last members, and empty if there never were any. */
  public String protocolType() {
    return protocolType;
  }

  /** In the order in which they joined. */
  public Collection<ClassicMember> members() {
    return Collections.unmodifiableCollection(members.values());
  }

  public ByteString assignmentOf(String memberId) {
    return assignments.getOrDefault(memberId, ByteString.emptyByteString());
  }

  /** Whether the sender is a member of the present generation. */
  public ClassicError check(Identity identity, int ofGeneration) {
    var error = check(identity);
    return error == ClassicError.NONE && ofGeneration != generation
        ? ClassicError.ILLEGAL_GENERATION
        : error;
  }

  public ClassicAnswer.Described describe() {
    var shown = phase == Phase.STABLE ? protocol : "";
    var none = ByteString.emptyByteString();
    var seats =
        members.values().stream()
            .map(
                member ->
                    phase == Phase.STABLE
                        ? seatOf(member, assignmentOf(member.id()))
                        : new ClassicAnswer.Seat(
                            member.identity(), member.clientId(), member.host(), none, none));
    return new ClassicAnswer.Described(phase, protocolType, shown, seats.toList());
  }

  ClassicError check(Identity identity) {
    if (identity.instanceId().isPresent()) {
      var holder = holderOf(identity.instanceId());
      if (holder.isEmpty()) {
        return ClassicError.UNKNOWN_MEMBER_ID;
      } else if (!holder.get().id().equals(identity.memberId())) {
        return ClassicError.FENCED_INSTANCE_ID;
      }
    }
    return members.containsKey(identity.memberId())
        ? ClassicError.NONE
        : ClassicError.UNKNOWN_MEMBER_ID;
  }

  Optional<ClassicMember> find(String memberId) {
    return Optional.ofNullable(members.get(memberId));
  }

  Optional<ClassicMember> holderOf(Optional<String> instanceId) {
    return instanceId.map(idsByInstance::get).flatMap(this::find);
  }

  int generation() {
    return generation;
  }

  String protocol() {
    return protocol;
  }

  String leader() {
    return leader;
  }

  /** Whether the group would still have a protocol that all its members speak. */
  boolean suits(ClassicMember member) {
    return members.isEmpty()
        || (member.protocolType().equals(protocolType)
            && member.offers().stream().anyMatch(offer -> spokenByAll(offer.protocol())));
  }

  /** Each member votes for the first of its protocols that all speak. The earliest wins a tie. */
  String vote() {
    var common = new HashMap<String, Boolean>();
    var votes = new LinkedHashMap<String, Integer>();
    for (var member : members.values()) {
      member.offers().stream()
          .map(ClassicMember.Offer::protocol)
          .filter(name -> common.computeIfAbsent(name, this::spokenByAll))
          .findFirst()
          .ifPresent(name -> votes.merge(name, 1, Integer::sum));
    }
    return votes.isEmpty()
        ? ""
        : Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** The present generation, as told to a member who is to believe in this leader. */
  ClassicAnswer.Joined welcome(String memberId, String toldLeader, boolean skipAssignment) {
    List<ClassicAnswer.Seat> seats =
        memberId.equals(toldLeader)
            ? members.values().stream()
                .map(member -> seatOf(member, ByteString.emptyByteString()))
                .toList()
            : List.of();
    return new ClassicAnswer.Joined(
        generation, protocolType, protocol, toldLeader, memberId, skipAssignment, seats);
  }

  private ClassicAnswer.Seat seatOf(ClassicMember member, ByteString assignment) {
    return new ClassicAnswer.Seat(
        member.identity(),
        member.clientId(),
        member.host(),
        member.metadata(protocol).orElseThrow(),
        assignment);
  }

  private boolean spokenByAll(String name) {
    return members.values().stream().allMatch(member -> member.metadata(name).isPresent());
  }

  private void enrol(ClassicMember member) {
    var before =
        member.identity().instanceId().map(instance -> idsByInstance.put(instance, member.id()));
    if (before.isPresent() && !before.get().equals(member.id())) {
      members.remove(before.get());
      var assignment = assignments.remove(before.get());
      if (assignment != null) {
        assignments.put(member.id(), assignment);
      }
      leader = leader.equals(before.get()) ? member.id() : leader;
    }
    members.put(member.id(), member);
    protocolType = member.protocolType();
  }
}
