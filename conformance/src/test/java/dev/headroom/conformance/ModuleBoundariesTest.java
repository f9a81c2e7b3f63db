package dev.headroom.conformance;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysFalse;
import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.headroom.estimator.Headroom;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Kept;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules of docs/architecture.md on what may use what. */
class ModuleBoundariesTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/dev/headroom/testkit/"))
          .withImportOption(location -> !location.contains("/dev/headroom/reference/"))
          .withImportOption(location -> !location.contains("/dev/headroom/fixtures/"))
          .withImportOption(location -> !location.contains("/dev/headroom/examples/"))
          .importPackages("dev.headroom");

  /** Each module may use only those before it. */
  private static final List<String> MODULES =
      List.of(
          "core",
          "snapshot",
          "predicates",
          "estimator",
          "solver",
          "devices",
          "kubernetes",
          "service",
          "cli");

  private static final List<String> ENGINE = MODULES.subList(0, 4);
  private static final String INTERNAL = "dev.headroom..internal..";

  static List<String> modules() {
    return MODULES;
  }

  private static String[] packagesOf(List<String> modules) {
    return modules.stream().map(ModuleBoundariesTest::packageOf).toArray(String[]::new);
  }

  private static String packageOf(String module) {
    return "dev.headroom." + module + "..";
  }

  @Test
  void everyClassBelongsToAModule() {
    classes().should().resideInAnyPackage(packagesOf(MODULES)).check(PRODUCT);
  }

  @ParameterizedTest
  @MethodSource("modules")
  void aModuleUsesOnlyThoseBeneathIt(String module) {
    String[] allowed = packagesOf(MODULES.subList(0, MODULES.indexOf(module) + 1));
    noClasses()
        .that()
        .resideInAPackage(packageOf(module))
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.headroom..").and(resideInAnyPackage(allowed).negate()))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @MethodSource("modules")
  void internalsAreSharedOnlyWithinTheEngine(String module) {
    boolean sharing = module.equals("predicates") || module.equals("estimator");
    // The devices module is a plugin, so it is written against the plugin contract.
    String[] allowed =
        packagesOf(
            sharing
                ? ENGINE
                : module.equals("devices")
                    ? List.of("snapshot", "predicates", module)
                    : List.of(module));
    // The reader asks a checker what its plugins want kept, which is not worth public API.
    DescribedPredicate<JavaClass> forTheReader =
        module.equals("kubernetes") ? belongToAnyOf(Kept.class, Profile.class) : alwaysFalse();
    noClasses()
        .that()
        .resideInAPackage(packageOf(module))
        .should()
        .dependOnClassesThat(
            resideInAPackage(INTERNAL)
                .and(resideInAnyPackage(allowed).negate())
                .and(forTheReader.negate()))
        .check(PRODUCT);
  }

  @Test
  void theEngineUsesOnlyItsFiveLibraries() {
    classes()
        .that()
        .resideInAnyPackage(packagesOf(ENGINE))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..",
            "dev.headroom..",
            "org.eclipse.collections..",
            "it.unimi.dsi.fastutil..",
            "com.fasterxml.jackson.core..",
            "org.slf4j",
            "org.jspecify..")
        .check(PRODUCT);
  }

  /**
   * A released class cannot move, so one that leads into its module, as PredicateChecker does,
   * shares a package with the types that the module is written in. Those first steps are left out.
   */
  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("dev.headroom.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(resideInAPackage(INTERNAL).negate(), resideInAPackage(INTERNAL))
        .ignoreDependency(equivalentTo(Headroom.class), alwaysTrue())
        .check(PRODUCT);
  }

  @Test
  void pluginsUseOnlyTheContractAndTheIndexes() {
    noClasses()
        .that()
        .resideInAPackage("..predicates.internal.plugins..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..predicates.internal.framework..")
        .check(PRODUCT);
    // Only the optional shortcuts see the columns: bulk counting, its indexes and a score's
    // cohorts.
    noClasses()
        .that(
            resideInAPackage("..predicates.internal.plugins..")
                .and(assignableTo(BulkCounting.class).negate())
                .and(assignableTo(ClusterIndex.class).negate()))
        .should()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "the snapshot's state is used outside cohorts",
                access ->
                    resideInAPackage("..snapshot.internal.state..").test(access.getTargetOwner())
                        && !access.getOrigin().getName().equals("cohorts")))
        .check(PRODUCT);
  }

  @Test
  void theEngineKnowsNoPluginsClass() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.headroom.estimator..", "..predicates.internal.contract..")
        .or()
        .haveNameMatching(".*framework.(PodCheck|PreFilterRun|Profile|ProfileBuilder|Likeness)")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..predicates.internal.plugins..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheSchedulerAndTheCountersAddSimulatedPods() {
    methods()
        .that()
        .haveName("addSimulated")
        .should()
        .onlyBeCalled()
        .byClassesThat(resideInAnyPackage("..internal.scheduling", "..internal.counting"))
        .check(PRODUCT);
  }

  @Test
  void theCommandLinePlacesNoPods() {
    noClasses()
        .that()
        .resideInAPackage(packageOf("cli"))
        .should()
        .dependOnClassesThat()
        .areAssignableTo(Fork.class)
        .orShould()
        .callMethodWhere(target(nameMatching("forceAddPod|updateNode")))
        .check(PRODUCT);
  }

  @Test
  void theEngineReadsNoFilesOrSockets() {
    noClasses()
        .that()
        .resideInAnyPackage(packagesOf(ENGINE))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.net..")
        .check(PRODUCT);
  }

  @Test
  void noPublicSignatureExposesAnInternalType() {
    assertThat(
            exposures(MODULES, resideInAPackage(INTERNAL).and(resideInAPackage("dev.headroom.."))))
        .isEmpty();
  }

  @Test
  void theEnginesPublicSignaturesUseOnlyJdkAndProjectTypes() {
    assertThat(exposures(ENGINE, resideInAnyPackage("java..", "dev.headroom..").negate()))
        .isEmpty();
  }

  /** Lists the places where the modules' API names a forbidden type, type arguments included. */
  private static List<String> exposures(List<String> modules, Predicate<JavaClass> forbidden) {
    List<JavaClass> api =
        PRODUCT.that(resideInAnyPackage(packagesOf(modules))).stream()
            .filter(ModuleBoundariesTest::isApi)
            .toList();
    assertThat(api).isNotEmpty();
    List<String> found = new ArrayList<>();
    BiConsumer<String, Collection<JavaClass>> check =
        (place, types) ->
            types.stream()
                .filter(forbidden)
                .forEach(type -> found.add(place + " exposes " + type.getName()));
    for (JavaClass type : api) {
      Stream.<JavaType>concat(type.getSuperclass().stream(), type.getInterfaces().stream())
          .forEach(parent -> check.accept(type.getName(), parent.getAllInvolvedRawTypes()));
      type.getMembers().stream()
          .filter(ModuleBoundariesTest::isVisible)
          .forEach(member -> check.accept(member.getFullName(), member.getAllInvolvedRawTypes()));
    }
    return found;
  }

  private static boolean isApi(JavaClass type) {
    return isVisible(type)
        && !resideInAPackage(INTERNAL).test(type)
        && type.getEnclosingClass().map(ModuleBoundariesTest::isApi).orElse(true);
  }

  private static boolean isVisible(HasModifiers element) {
    return !Collections.disjoint(
        element.getModifiers(), Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED));
  }
}
