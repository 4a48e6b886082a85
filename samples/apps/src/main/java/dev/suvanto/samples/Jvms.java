package dev.suvanto.samples;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What samples need to run several nodes on this machine. */
public final class Jvms {
  private Jvms() {}

  /** A JVM on this one's class path. */
  public static ProcessBuilder running(Class<?> main, List<String> arguments) {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  public static List<String> freeAddresses(int count) throws IOException {
    if (count == 0) {
      return new ArrayList<>();
    }
    try (var held = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var addresses = freeAddresses(count - 1);
      addresses.add("127.0.0.1:" + held.getLocalPort());
      return addresses;
    }
  }
}
