package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.group.classic.ClassicLimits;
import dev.suvanto.actors.journal.Rules;
import dev.suvanto.actors.stage.Clock;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/** The group coordinator, as a journal needs to know it. */
record GroupRules(Supplier<CatalogState> catalog, Clock clock, ClassicLimits limits)
    implements Rules<GroupCommand, GroupEvent, List<Notice>> {

  @Override
  public GroupMachine newMachine() {
    return new GroupMachine(this);
  }

  /** Whether the process that the member lived in is known to have ended. */
  static boolean restarted(MemberId member, CatalogState catalog) {
    return catalog.hasOutlived(member.session());
  }

  @Override
  public boolean onlyReads(GroupCommand command) {
    return command instanceof GroupCommand.Survey
        || (command instanceof GroupCommand.Request request && request.petition().onlyReads())
        || (command instanceof GroupCommand.Call call && call.petition().onlyReads());
  }

  @Override
  public void write(GroupEvent event, DataOutput out) throws IOException {
    GroupEventCodec.write(event, out);
  }

  @Override
  public GroupEvent read(DataInput in) throws IOException {
    return GroupEventCodec.read(in);
  }
}
