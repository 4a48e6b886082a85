package dev.suvanto.actors.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The simplest of coordinators: it stores each command, and answers with all that it has. */
final class Notebook implements Rules<String, String, List<String>> {
  static final String READ = "?";
  static final String THROW = "!";

  @Override
  public Machine<String, String, List<String>> newMachine() {
    var notes = new ArrayList<String>();
    return new Machine<>() {
      @Override
      public List<String> decide(List<String> commands, Consumer<String> record) {
        commands.stream().filter(command -> !onlyReads(command)).forEach(record);
        return summary();
      }

      @Override
      public void apply(String note) {
        if (note.equals(THROW)) {
          throw new IllegalStateException("a fault in the rules");
        }
        notes.add(note);
      }

      @Override
      public List<String> summary() {
        return List.copyOf(notes);
      }
    };
  }

  @Override
  public boolean onlyReads(String command) {
    return command.equals(READ);
  }

  @Override
  public void write(String note, DataOutput out) throws IOException {
    byte[] bytes = note.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  @Override
  public String read(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }
}
