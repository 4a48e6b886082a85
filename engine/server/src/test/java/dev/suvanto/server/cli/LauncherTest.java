package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/suvanto} in a fresh copy of the project, through a link and in the C locale. */
@Tag("integration")
class LauncherTest {
  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void stopProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void buildsOnceRunsAndBuildsAgainAfterAChange() throws Exception {
    Path project = copyProject(folder.resolve("a project (2)"));
    Files.createSymbolicLink(
        folder.resolve("link"), folder.relativize(project.resolve("bin/suvanto")));

    Process first = start("echo id,n > in.csv; echo é,1 >> in.csv; ./link topic create t --data d");
    Process second = start("./link --help");
    var created = finish(first);
    var helped = finish(second);
    assertThat(created.lines()).singleElement().asString().startsWith("Created");
    assertThat(helped.lines()).first().asString().startsWith("Usage: suvanto");
    assertThat(created.err() + helped.err()).containsOnlyOnce("building");

    assertThat(finish(start("./link produce t <(cat in.csv) --key id --data d")).lines())
        .hasSize(1);
    assertThat(finish(start("./link table t é --data d")))
        .isEqualTo(new Shell.Ran(0, "{\"key\":\"é\",\"value\":{\"id\":\"é\",\"n\":\"1\"}}\n", ""));
    assertThat(finish(start("./link nonsense")).status()).isEqualTo(2);
    assertThat(finish(start("JAVA_OPTS='-Da=b -Xbogus' ./link --help")).err()).contains("-Xbogus");
    assertThat(finish(start("JAVA_HOME=none ./link --help")).failure()).contains("none/bin/java");

    Process follower = start("exec ./link consume t --group g --follow --data d");
    assertThat(follower.inputReader(UTF_8).readLine()).contains("é");
    follower.toHandle().destroy();
    assertThat(finish(follower)).isEqualTo(new Shell.Ran(0, "", ""));
    assertThat(finish(start("./link consume t --group g --data d")).lines()).isEmpty();

    Process server = start("exec ./link server --data d --http 127.0.0.1:0");
    assertThat(server.inputReader(UTF_8).readLine()).isEqualTo("ready");
    String log = Files.readString(errorFile(started.indexOf(server)).toPath());
    String url = log.replaceAll("(?s).*listens at (\\S+).*", "$1");
    assertThat(finish(start("./link table t é --server " + url)).lines()).hasSize(1);
    server.toHandle().destroy();
    assertThat(finish(server).lines()).isEmpty();

    Files.writeString(project.resolve("persistence/src/main/java/Broken.java"), "class {");
    var broken = finish(start("./link --help"));
    assertThat(broken.status()).isEqualTo(1);
    assertThat(broken.out()).isEmpty();
    assertThat(broken.err()).contains("Broken.java", "the build of engine/server failed");
  }

  /** The script goes in on standard input, so that this JVM's locale cannot change it. */
  private Process start(String script) throws IOException {
    var builder = new ProcessBuilder("bash").directory(folder.toFile());
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.redirectError(errorFile(started.size())).start();
    started.add(process);
    try (var in = process.outputWriter(UTF_8)) {
      in.write(script + "\n");
    }
    return process;
  }

  private Shell.Ran finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.waitFor();
    return new Shell.Ran(
        status, out, Files.readString(errorFile(started.indexOf(process)).toPath()));
  }

  private File errorFile(int index) {
    return folder.resolve("err" + index).toFile();
  }

  private static Path copyProject(Path copy) throws IOException {
    Path root = Path.of("../..").toRealPath();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes unused)
              throws IOException {
            if (Set.of("target", ".git").contains(directory.getFileName().toString())) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            Files.createDirectories(copy.resolve(root.relativize(directory)));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes unused)
              throws IOException {
            Files.copy(
                file, copy.resolve(root.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            return FileVisitResult.CONTINUE;
          }
        });
    return copy;
  }
}
