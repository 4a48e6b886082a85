package dev.suvanto.tests;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.suvanto.Launchable;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.engine.metrics.Meters;
import java.time.Instant;
import java.util.ArrayList;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports point one way, and the rules stay free of what a simulation cannot replay. */
class LayeringTest {
  private static final String PERSISTENCE = "dev.suvanto.persistence..";
  private static final String ACTORS = "dev.suvanto.actors..";
  private static final String ENGINE = "dev.suvanto.engine..";
  private static final String KAFKA = "dev.suvanto.kafka..";
  private static final String LISTENER = "dev.suvanto.kafka";
  private static final String EMBEDDING = "dev.suvanto.server.embedded";
  private static final String PROTOCOL = "dev.suvanto.kafka.*..";
  private static final String SQL = "dev.suvanto.sql";
  private static final String MIRROR = "dev.suvanto.mirror";
  private static final String TESTKIT = "dev.suvanto.testkit..";
  private static final String[] API = {
    "dev.suvanto",
    "dev.suvanto.codec",
    "dev.suvanto.admin",
    "dev.suvanto.access",
    "dev.suvanto.metrics"
  };
  private static final String STREAMS = "dev.suvanto.streams..";
  private static final String[] PIPELINES = {
    "dev.suvanto.streams",
    "dev.suvanto.streams.diagram",
    "dev.suvanto.streams.job",
    "dev.suvanto.streams.processor",
    "dev.suvanto.streams.query",
    "dev.suvanto.streams.state",
    "dev.suvanto.streams.window"
  };
  private static final DescribedPredicate<JavaClass> TASKS =
      resideInAPackage(STREAMS).and(not(resideInAnyPackage(PIPELINES)));
  private static final String[] ABOVE_CORE = {
    "dev.suvanto.server..", "dev.suvanto.samples..", "dev.suvanto.bench.."
  };

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/dev/suvanto/shaded/"))
          .importPackages("dev.suvanto");

  @Test
  void importsPointDown() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("persistence")
        .definedBy(PERSISTENCE)
        .layer("actors")
        .definedBy(ACTORS)
        .layer("engine")
        .definedBy(ENGINE, "dev.suvanto.codec.*..")
        .layer("api")
        .definedBy(API)
        .layer("listener")
        .definedBy(LISTENER)
        .layer("embedding")
        .definedBy(EMBEDDING + "..")
        .layer("protocol")
        .definedBy(PROTOCOL)
        .layer("pipelines")
        .definedBy(PIPELINES)
        .layer("tasks")
        .definedBy(TASKS)
        .layer("testkit")
        .definedBy(TESTKIT)
        .layer("users")
        .definedBy(resideInAnyPackage(ABOVE_CORE).and(not(resideInAPackage(EMBEDDING + ".."))))
        .whereLayer("persistence")
        .mayNotAccessAnyLayer()
        .whereLayer("actors")
        .mayOnlyAccessLayers("persistence")
        .whereLayer("engine")
        .mayOnlyAccessLayers("api", "actors", "persistence")
        .whereLayer("api")
        .mayOnlyAccessLayers("engine")
        .whereLayer("listener")
        .mayOnlyAccessLayers("protocol", "api", "engine", "actors")
        .whereLayer("protocol")
        .mayOnlyAccessLayers("listener", "api", "engine", "actors", "persistence")
        .whereLayer("pipelines")
        .mayOnlyAccessLayers("tasks", "api", "engine", "actors")
        .whereLayer("tasks")
        .mayOnlyAccessLayers("pipelines", "api", "engine", "actors", "persistence")
        .whereLayer("testkit")
        .mayOnlyAccessLayers("api", "listener", "pipelines", "engine", "actors", "persistence")
        .whereLayer("embedding")
        .mayOnlyAccessLayers("users", "api", "engine", "actors")
        .whereLayer("users")
        .mayOnlyAccessLayers("api", "embedding", "listener", "pipelines")
        // The server shares these with the other listeners and exporters. Users have no use for
        // them.
        .ignoreDependency(
            resideInAPackage("dev.suvanto.server.."),
            belongToAnyOf(ListenerSecurity.class, Meters.class))
        .check(CODE);
  }

  @ParameterizedTest
  @ValueSource(strings = {SQL, MIRROR})
  void connectorsRestOnCoreAndAreUsedThroughTheirApi(String api) {
    var inside = api + ".*..";
    noClasses()
        .that()
        .resideInAnyPackage(api, inside)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(KAFKA, TESTKIT, "dev.suvanto.streams..", "dev.suvanto.server..")
        .check(CODE);
    noClasses()
        .that()
        .resideOutsideOfPackages(api, inside)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(inside)
        .check(CODE);
  }

  @Test
  void theLowerModulesHaveNoCycles() {
    slices().matching("dev.suvanto.persistence.(*)..").should().beFreeOfCycles().check(CODE);
    slices().matching("dev.suvanto.actors.(*)..").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void eachLibraryStaysInItsPlace() {
    noClasses()
        .that()
        .resideInAPackage(PERSISTENCE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.pekko..", "scala..")
        .check(CODE);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.suvanto.persistence.chronicle")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("net.openhft..")
        .check(CODE);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.suvanto.actors.catalog..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.microraft..")
        .check(CODE);
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.suvanto.bench..", KAFKA, "dev.suvanto.mirror.copy")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.kafka..")
        .check(CODE);
  }

  @Test
  void publicSignaturesShowNothingFromBelow() {
    var hidden =
        resideInAnyPackage(
                PERSISTENCE,
                ACTORS,
                ENGINE,
                PROTOCOL,
                "dev.suvanto.codec.*..",
                SQL + ".*..",
                MIRROR + ".*..",
                "net.openhft..",
                "io.microraft..",
                "org.rocksdb..")
            .or(TASKS);
    var api =
        CODE
            .that(
                resideInAnyPackage(API)
                    .or(resideInAnyPackage(LISTENER, EMBEDDING, TESTKIT, SQL, MIRROR))
                    .or(resideInAnyPackage(PIPELINES)))
            .stream()
            .filter(LayeringTest::isVisible)
            .toList();
    var leaks = new ArrayList<String>();
    for (var type : api) {
      type.getAllRawInterfaces().stream().filter(hidden).forEach(i -> leaks.add(type + " is " + i));
      type.getRawSuperclass().filter(hidden).ifPresent(parent -> leaks.add(type + " is " + parent));
      type.getMembers().stream()
          .filter(LayeringTest::isVisible)
          .filter(member -> member.getAllInvolvedRawTypes().stream().anyMatch(hidden))
          .forEach(member -> leaks.add(member.getFullName()));
    }
    assertThat(api).isNotEmpty();
    assertThat(leaks).isEmpty();
  }

  @Test
  void whatUsersRunLiesInAnApiPackage() {
    classes()
        .that()
        .implement(Launchable.class)
        .and()
        .arePublic()
        .should()
        .resideInAnyPackage(SQL, MIRROR, "dev.suvanto.streams")
        .check(CODE);
  }

  @Test
  void timeAndChanceComeFromTheStage() {
    noClasses()
        .that(
            resideInAnyPackage(PERSISTENCE, ACTORS, ENGINE, STREAMS)
                .and(not(resideInAPackage("dev.suvanto.actors.stage")))
                // It names a real directory, once, before there is a stage. No simulation runs it.
                .and(not(JavaClass.Predicates.simpleName("ColdAttachment"))))
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(UUID.class, "randomUUID")
        .orShould()
        .callMethod(ThreadLocalRandom.class, "current")
        .orShould()
        .callMethod(Thread.class, "sleep", long.class)
        .check(CODE);
  }

  private static boolean isVisible(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(LayeringTest::isVisible).orElse(true);
  }

  private static boolean isVisible(JavaMember member) {
    return member.getModifiers().contains(JavaModifier.PUBLIC)
        || member.getModifiers().contains(JavaModifier.PROTECTED);
  }
}
