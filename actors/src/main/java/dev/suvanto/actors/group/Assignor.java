package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides who should own each partition: as evenly as the subscriptions allow, moving few.
 *
 * <p>Topics with the same readers form a <i>pool</i>, whose partitions are interchangeable, so the
 * work is done on counts. Everyone starts with what they hold, and the free partitions go to the
 * least loaded readers. Then load is passed along <i>chains</i>: A gives B a partition of a pool
 * that both read, B gives C one of another pool, and so on, which leaves those in between as they
 * were. When no chain leads from any member to one with at least two fewer, no assignment is more
 * even. Each time the chain is chosen that takes the fewest partitions from their holders.
 *
 * <p>Preferences cost neither balance nor stickiness. They decide who among equals gets one more,
 * and which partitions move to whom, the first preference before the second.
 *
 * <p>A search costs one pass over the pairs of pool and reader, which is one pass over the members
 * if all read the same topics, and there is about one search for each partition that moves.
 */
final class Assignor {
  private static final int UNREACHED = Integer.MAX_VALUE;
  private static final Comparator<PartitionId> BY_TOPIC =
      Comparator.comparing(PartitionId::topic).thenComparingInt(PartitionId::index);

  private static final class Member {
    final MemberId id;
    final List<Share> shares = new ArrayList<>();
    int load;

    /** No chain through this member can even things out any further. */
    boolean settled;

    int cost;
    @Nullable Share receives;

    Member(MemberId id) {
      this.id = id;
    }
  }

  private static final class Pool {
    final Map<MemberId, Share> shares = new LinkedHashMap<>();
    final List<PartitionId> free = new ArrayList<>();

    int cost;
    boolean searched;
    @Nullable Share gives;
  }

  /** One member's part of one pool. */
  private static final class Share {
    final Member member;
    final Pool pool;
    final int order;
    final List<PartitionId> held = new ArrayList<>();
    int count;

    /** For each preference, how many of the pool's free partitions would rather be here. */
    final int[] wishes;

    Share(Member member, Pool pool, int order, int preferences) {
      wishes = new int[preferences];
      this.member = member;
      this.pool = pool;
      this.order = order;
    }

    /** The first preference that one more free partition would meet here. */
    int nextWish() {
      int rank = 0;
      while (rank < wishes.length && wishes[rank] <= count - held.size()) {
        rank++;
      }
      return rank;
    }

    int lacks() {
      return count - held.size();
    }

    void add(int partitions) {
      count += partitions;
      member.load += partitions;
    }
  }

  private final List<Member> members = new ArrayList<>();
  private final List<Pool> pools = new ArrayList<>();

  private final List<Map<PartitionId, List<MemberId>>> preferences;

  private Assignor(List<Map<PartitionId, List<MemberId>>> preferences) {
    this.preferences = preferences;
  }

  /**
   * Gives an owner to every partition that someone reads.
   *
   * @param subscriptions each member's topics
   * @param topics the partitions of each topic that exists
   * @param holders who would have to give a partition up if it moved
   * @param preferences where partitions would rather be, the strongest wish first
   */
  static Map<PartitionId, MemberId> assign(
      Map<MemberId, List<String>> subscriptions,
      Map<String, List<PartitionId>> topics,
      Map<PartitionId, MemberId> holders,
      List<Map<PartitionId, List<MemberId>>> preferences) {
    var assignor = new Assignor(preferences);
    assignor.formPools(subscriptions, topics, holders);
    assignor.pools.sort(Comparator.comparingInt(pool -> pool.shares.size()));
    assignor.pools.forEach(assignor::spreadFree);
    assignor.balance();
    var owners = new LinkedHashMap<PartitionId, MemberId>();
    assignor.pools.forEach(pool -> assignor.deal(pool, owners));
    return owners;
  }

  private void formPools(
      Map<MemberId, List<String>> subscriptions,
      Map<String, List<PartitionId>> topics,
      Map<PartitionId, MemberId> holders) {
    var readers = new LinkedHashMap<String, BitSet>();
    subscriptions.forEach(
        (id, names) -> {
          for (var name : names) {
            readers.computeIfAbsent(name, first -> new BitSet()).set(members.size());
          }
          members.add(new Member(id));
        });
    var byReaders = new HashMap<BitSet, Pool>();
    readers.forEach(
        (name, indexes) -> {
          var pool = byReaders.computeIfAbsent(indexes, this::newPool);
          for (var partition : topics.getOrDefault(name, List.of())) {
            var share = pool.shares.get(holders.get(partition));
            if (share == null) {
              pool.free.add(partition);
            } else {
              share.held.add(partition);
              share.add(1);
            }
          }
        });
  }

  private Pool newPool(BitSet readers) {
    var pool = new Pool();
    readers.stream()
        .forEach(
            index -> {
              var share = new Share(members.get(index), pool, index, preferences.size());
              pool.shares.put(share.member.id, share);
              share.member.shares.add(share);
            });
    pools.add(pool);
    return pool;
  }

  private Stream<Share> preferred(Pool pool, PartitionId partition, int rank) {
    return preferences.get(rank).getOrDefault(partition, List.of()).stream()
        .map(pool.shares::get)
        .filter(Objects::nonNull);
  }

  private void spreadFree(Pool pool) {
    for (int rank = 0; rank < preferences.size(); rank++) {
      for (var partition : pool.free) {
        for (var share : preferred(pool, partition, rank).toList()) {
          share.wishes[rank]++;
        }
      }
    }
    var lightest =
        new PriorityQueue<>(
            Comparator.<Share>comparingInt(share -> share.member.load)
                .thenComparingInt(Share::nextWish)
                .thenComparingInt(share -> share.order));
    lightest.addAll(pool.shares.values());
    for (int left = pool.free.size(); left > 0; left--) {
      var share = lightest.remove();
      share.add(1);
      lightest.add(share);
    }
  }

  private void balance() {
    for (int top = topLoad(); top > 1; top = topLoad()) {
      search(top);
      Member end = null;
      for (var member : members) {
        if (member.cost != UNREACHED && member.load <= top - 2 && isBetter(member, end)) {
          end = member;
        }
      }
      if (end == null) {
        members.forEach(member -> member.settled |= member.cost != UNREACHED);
      } else {
        passAlong(end);
      }
    }
  }

  private int topLoad() {
    int top = 0;
    for (var member : members) {
      top = member.settled ? top : Math.max(top, member.load);
    }
    return top;
  }

  private static boolean isBetter(Member member, @Nullable Member best) {
    return best == null
        || member.cost < best.cost
        || (member.cost == best.cost && member.load < best.load);
  }

  /** Finds the cheapest chain to each member from any with the top load, by a 0-1 search. */
  private void search(int top) {
    for (var pool : pools) {
      pool.cost = UNREACHED;
      pool.searched = false;
    }
    var next = new ArrayDeque<Pool>();
    for (var member : members) {
      member.cost = UNREACHED;
      if (!member.settled && member.load == top) {
        reach(member, null, 0, next);
      }
    }
    for (var pool = next.poll(); pool != null; pool = next.poll()) {
      if (!pool.searched) {
        pool.searched = true;
        for (var share : pool.shares.values()) {
          if (!share.member.settled && share.member.cost == UNREACHED) {
            reach(share.member, share, pool.cost, next);
          }
        }
      }
    }
  }

  private static void reach(Member member, @Nullable Share receives, int cost, Deque<Pool> next) {
    member.cost = cost;
    member.receives = receives;
    for (var share : member.shares) {
      boolean takesHeld = share.count <= share.held.size();
      int poolCost = takesHeld ? cost + 1 : cost;
      if (share.count > 0 && poolCost < share.pool.cost) {
        share.pool.cost = poolCost;
        share.pool.gives = share;
        if (takesHeld) {
          next.addLast(share.pool);
        } else {
          next.addFirst(share.pool);
        }
      }
    }
  }

  private static void passAlong(Member end) {
    for (var receives = end.receives; receives != null; ) {
      var gives = Objects.requireNonNull(receives.pool.gives);
      receives.add(1);
      gives.add(-1);
      receives = gives.member.receives;
    }
  }

  /** Of the partitions that move anyway, sends those that can be where they would rather be. */
  private void meetWishes(Pool pool, int rank) {
    var left = new ArrayList<PartitionId>();
    for (var partition : pool.free) {
      if (!send(pool, partition, rank, null)) {
        left.add(partition);
      }
    }
    pool.free.clear();
    pool.free.addAll(left);
    for (var share : pool.shares.values()) {
      if (share.lacks() < 0) {
        var held = new ArrayList<>(share.held);
        held.sort(
            Comparator.<PartitionId>comparingInt(partition -> rankOf(share, partition))
                .thenComparingInt(PartitionId::index)
                .reversed());
        int surplus = -share.lacks();
        share.held.clear();
        for (var partition : held) {
          if (surplus > 0 && send(pool, partition, rank, share)) {
            surplus--;
          } else {
            share.held.add(partition);
          }
        }
      }
    }
  }

  private boolean send(Pool pool, PartitionId partition, int rank, @Nullable Share from) {
    var to =
        preferred(pool, partition, rank)
            .filter(share -> !share.equals(from) && share.lacks() > 0)
            .max(Comparator.comparingInt(Share::lacks));
    to.ifPresent(share -> share.held.add(partition));
    return to.isPresent();
  }

  /** The first preference of the partition that this share meets. */
  private int rankOf(Share share, PartitionId partition) {
    int rank = 0;
    while (rank < preferences.size()
        && !preferences.get(rank).getOrDefault(partition, List.of()).contains(share.member.id)) {
      rank++;
    }
    return rank;
  }

  /** Turns counts into partitions, spreading each topic of the pool over its readers. */
  private void deal(Pool pool, Map<PartitionId, MemberId> owners) {
    pool.free.sort(BY_TOPIC);
    for (int rank = 0; rank < preferences.size(); rank++) {
      meetWishes(pool, rank);
    }
    var wanting = new ArrayDeque<Share>();
    for (var share : pool.shares.values()) {
      if (share.count < share.held.size()) {
        share.held.sort(
            Comparator.<PartitionId>comparingInt(partition -> rankOf(share, partition))
                .thenComparingInt(PartitionId::index));
        var surplus = share.held.subList(share.count, share.held.size());
        pool.free.addAll(surplus);
        surplus.clear();
      } else if (share.count > share.held.size()) {
        wanting.add(share);
      }
      share.held.forEach(partition -> owners.put(partition, share.member.id));
    }
    pool.free.sort(BY_TOPIC);
    for (var partition : pool.free) {
      var share = wanting.remove();
      owners.put(partition, share.member.id);
      share.held.add(partition);
      if (share.count > share.held.size()) {
        wanting.add(share);
      }
    }
  }
}
