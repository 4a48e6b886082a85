package dev.suvanto.persistence.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.directory.DataDirectory;
import dev.suvanto.persistence.directory.DirectorySettings;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the simulated disk and the real one must agree on. */
class StorageContractTest {
  @Nested
  class InMemory extends Contract {
    @Override
    Storage create(Path directory) {
      return new MemoryStorage(new Random(1));
    }
  }

  @Nested
  class OnDisk extends Contract {
    @Override
    Storage create(Path directory) throws IOException {
      return DataDirectory.open(directory, DirectorySettings.DEFAULT);
    }
  }

  abstract static class Contract {
    private Storage storage;
    private Folder folder;

    abstract Storage create(Path directory) throws IOException;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
      storage = create(directory);
      folder = storage.folder("f");
    }

    @AfterEach
    void stop() throws IOException {
      storage.close();
    }

    @Test
    void aFolderExistsFromItsFirstWriteUntilItIsDeleted() throws IOException {
      assertThat(folder.read("x")).isEmpty();
      assertThat(folder.list()).isEmpty();
      folder.delete("x");
      assertThat(storage.folders()).isEmpty();

      folder.replace("x", new byte[] {1});
      storage.folder("a").createSegment("s").close();
      assertThat(storage.folders()).containsExactly("a", "f");

      storage.delete("a");
      storage.delete("never");
      assertThat(storage.folders()).containsExactly("f");
      assertThat(storage.folder("a").list()).isEmpty();
    }

    @Test
    void replaceLeavesOnlyTheNewBytes() throws IOException {
      folder.replace("x", new byte[] {1, 2, 3});
      folder.replaceIfRoom("x", new byte[] {4});

      assertThat(folder.read("x").orElseThrow()).containsExactly(4);
      assertThat(folder.list()).containsExactly("x");
    }

    @Test
    void aPlainFileGrowsAndRefusesReadsPastItsEnd() throws IOException {
      var large = new byte[700_000];
      new Random(2).nextBytes(large);
      try (var file = folder.file("x")) {
        file.write(2, large);
        file.force();
      }
      try (var file = folder.file("x")) {
        assertThat(file.sizeBytes()).isEqualTo(700_002);
        assertThat(file.read(0, 2)).containsExactly(0, 0);
        assertThat(file.read(2, large.length)).isEqualTo(large);
        assertThatThrownBy(() -> file.read(700_000, 3)).isInstanceOf(IOException.class);
      }
    }

    @Test
    void excerptsLieWhereTheInterfaceSays() throws IOException {
      try (var writer = folder.createSegment("s");
          var reader = folder.openSegment("s")) {
        writer.append(new byte[] {7}, new byte[] {0, 1, 2, 3, 4, 5}, 1, 4);
        writer.write(SegmentFile.MARKS_POSITION, new byte[] {9});
        writer.append(new byte[] {8}, new byte[] {6, 6, 6}, 0, 3);

        assertThat(reader.read(SegmentFile.FIRST_EXCERPT_POSITION, 20))
            .containsExactly(5, 0, 0, 0, 7, 1, 2, 3, 4, 0, 0, 0, 4, 0, 0, 0, 8, 6, 6, 6);
        assertThat(reader.read(SegmentFile.MARKS_POSITION, 2)).containsExactly(9, 0);

        writer.endAppends();
        writer.truncate(SegmentFile.FIRST_EXCERPT_POSITION + 12);
        writer.force();
        writer.forceName();
        assertThat(reader.sizeBytes()).isEqualTo(SegmentFile.FIRST_EXCERPT_POSITION + 12);
      }
    }

    @Test
    void aSegmentIsCreatedOnceAndGoesWhenDeleted() throws IOException {
      folder.createSegment("s").close();
      assertThatThrownBy(() -> folder.createSegment("s")).isInstanceOf(IOException.class);
      assertThat(folder.list()).containsExactly("s");

      folder.delete("s");
      assertThat(folder.list()).isEmpty();
      assertThatThrownBy(() -> folder.openSegment("s")).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void aClosedSegmentRefusesAppends() throws IOException {
      var writer = folder.createSegment("s");
      writer.close();

      assertThatThrownBy(() -> writer.append(new byte[1], new byte[1], 0, 1))
          .isInstanceOf(IOException.class);
    }
  }
}
