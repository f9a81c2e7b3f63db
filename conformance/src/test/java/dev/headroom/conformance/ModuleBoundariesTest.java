package dev.headroom.conformance;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
          .importPackages("dev.headroom");

  /** Each module may use only those before it. */
  private static final List<String> MODULES =
      List.of(
          "core", "snapshot", "predicates", "estimator", "solver", "kubernetes", "service", "cli");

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
    String[] allowed = packagesOf(sharing ? ENGINE : List.of(module));
    noClasses()
        .that()
        .resideInAPackage(packageOf(module))
        .should()
        .dependOnClassesThat(resideInAPackage(INTERNAL).and(resideInAnyPackage(allowed).negate()))
        .check(PRODUCT);
  }

  @Test
  void theEngineUsesOnlyItsFourLibraries() {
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
            "org.slf4j",
            "org.jspecify..")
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
