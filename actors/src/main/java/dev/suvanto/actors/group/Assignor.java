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
 * <p>A search costs one pass over the pairs of pool and reader, which is one pass over the members
 * if all read the same topics, and there is about one search for each partition that moves.
 */
final class Assignor {
  private static final int UNREACHED = Integer.MAX_VALUE;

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

    Share(Member member, Pool pool, int order) {
      this.member = member;
      this.pool = pool;
      this.order = order;
    }

    void add(int partitions) {
      count += partitions;
      member.load += partitions;
    }
  }

  private final List<Member> members = new ArrayList<>();
  private final List<Pool> pools = new ArrayList<>();

  private Assignor() {}

  /**
   * Gives an owner to every partition that someone reads.
   *
   * @param subscriptions each member's topics
   * @param topics the partitions of each topic that exists
   * @param holders who would have to give a partition up if it moved
   */
  static Map<PartitionId, MemberId> assign(
      Map<MemberId, List<String>> subscriptions,
      Map<String, List<PartitionId>> topics,
      Map<PartitionId, MemberId> holders) {
    var assignor = new Assignor();
    assignor.formPools(subscriptions, topics, holders);
    assignor.pools.sort(Comparator.comparingInt(pool -> pool.shares.size()));
    assignor.pools.forEach(Assignor::spreadFree);
    assignor.balance();
    var owners = new LinkedHashMap<PartitionId, MemberId>();
    assignor.pools.forEach(pool -> deal(pool, owners));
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
              var share = new Share(members.get(index), pool, index);
              pool.shares.put(share.member.id, share);
              share.member.shares.add(share);
            });
    pools.add(pool);
    return pool;
  }

  private static void spreadFree(Pool pool) {
    var lightest =
        new PriorityQueue<>(
            Comparator.<Share>comparingInt(share -> share.member.load)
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

  /** Turns counts into partitions, spreading each topic of the pool over its readers. */
  private static void deal(Pool pool, Map<PartitionId, MemberId> owners) {
    var wanting = new ArrayDeque<Share>();
    for (var share : pool.shares.values()) {
      if (share.count < share.held.size()) {
        share.held.sort(Comparator.comparingInt(PartitionId::index));
        var surplus = share.held.subList(share.count, share.held.size());
        pool.free.addAll(surplus);
        surplus.clear();
      } else if (share.count > share.held.size()) {
        wanting.add(share);
      }
      share.held.forEach(partition -> owners.put(partition, share.member.id));
    }
    pool.free.sort(Comparator.comparing(PartitionId::topic).thenComparingInt(PartitionId::index));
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
