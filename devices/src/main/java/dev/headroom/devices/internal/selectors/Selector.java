package dev.headroom.devices.internal.selectors;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.MapMaker;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelListsExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelStandardFunctions;
import dev.cel.runtime.RuntimeEquality;
import dev.cel.runtime.RuntimeHelpers;
import dev.headroom.core.Device;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compiled CEL selector, which remembers its verdict on each device that is still about. Mirrors
 * {@code dynamic-resource-allocation/cel/compile.go}. Thread-safe.
 */
public final class Selector {
  /** The API server's limit. */
  private static final int MAX_LENGTH = 10 * 1024;

  private static final int MAX_NESTING = 64;
  private static final int MAX_QUOTED = 160;
  private static final int MAX_KEPT = 512;
  private static final String CANNOT_COMPILE = "Headroom cannot compile it: ";
  private static final String TOO_COSTLY = "it passes Headroom's cost limit of " + CostMeter.LIMIT;
  private static final Set<String> TAKE_PATTERNS = Set.of("matches", "find", "findAll");
  private static final Cel CEL = environment();
  private static final LoadingCache<String, Selector> KEPT =
      CacheBuilder.newBuilder().maximumSize(MAX_KEPT).build(CacheLoader.from(Selector::new));

  /**
   * What a selector makes of a device.
   *
   * @param fault why it has no answer, or null
   */
  public record Verdict(String driver, boolean matches, @Nullable String fault) {}

  private final String expression;
  private final Set<Long> patternIds = new HashSet<>();
  private final Map<Device, Verdict> verdicts = new MapMaker().weakKeys().makeMap();
  private CelRuntime.@Nullable Program program;
  private String compileFault = "";

  private Selector(String expression) {
    this.expression = expression;
    try {
      CelAbstractSyntaxTree tree = CEL.compile(expression).getAst();
      List<CelExpr> patterns =
          CelNavigableAst.fromAst(tree)
              .getRoot()
              .allNodes()
              .map(node -> node.expr().callOrDefault())
              .filter(call -> TAKE_PATTERNS.contains(call.function()))
              .flatMap(call -> call.args().stream())
              .toList();
      patterns.forEach(pattern -> patternIds.add(pattern.id()));
      // A pattern that is a constant is compiled with the program, before any meter runs.
      if (patterns.stream()
              .map(CelExpr::constantOrDefault)
              .filter(each -> each.getKind() == CelConstant.Kind.STRING_VALUE)
              .mapToLong(each -> CostMeter.ofPattern(each.stringValue()))
              .sum()
          > CostMeter.LIMIT) {
        compileFault = TOO_COSTLY;
      } else {
        program = CEL.createProgram(tree);
      }
    } catch (CelValidationException e) {
      compileFault = CANNOT_COMPILE + e.getErrors().get(0).getMessage();
    } catch (CelEvaluationException e) {
      compileFault = CANNOT_COMPILE + e.getMessage();
    }
  }

  public static Selector of(String expression) {
    return KEPT.getUnchecked(expression);
  }

  private static Cel environment() {
    CelOptions options =
        CelOptions.current()
            .maxExpressionCodePointSize(MAX_LENGTH)
            .maxParseRecursionDepth(MAX_NESTING)
            .enableHeterogeneousNumericComparisons(true)
            .build();
    // A range is built in one step, whatever its size.
    CelListsExtensions lists =
        CelExtensions.lists(EnumSet.complementOf(EnumSet.of(CelListsExtensions.Function.RANGE)));
    return KubernetesLibrary.addTo(CelFactory.plannerCelBuilder())
        .setOptions(options)
        .setStandardFunctions(
            CelStandardFunctions.newBuilder()
                .excludeFunctions(CelStandardFunctions.StandardFunction.IN)
                .build())
        .addFunctionBindings(membership(options))
        .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
        .addVar("device", MapType.create(SimpleType.STRING, SimpleType.DYN))
        .addCompilerLibraries(
            CelExtensions.bindings(),
            CelExtensions.optional(),
            CelExtensions.strings(),
            CelExtensions.sets(),
            CelExtensions.comprehensions(),
            lists)
        .addRuntimeLibraries(
            CelExtensions.optional(),
            CelExtensions.strings(),
            CelExtensions.sets(),
            CelExtensions.comprehensions(),
            lists)
        .build();
  }

  /** The library's own {@code in} would find every domain, as each has a default. */
  private static Set<CelFunctionBinding> membership(CelOptions options) {
    RuntimeEquality equality = RuntimeEquality.create(RuntimeHelpers.create(), options);
    return CelFunctionBinding.fromOverloads(
        "@in",
        CelFunctionBinding.from(
            "in_list",
            Object.class,
            List.class,
            (item, list) ->
                equality.inList(Collections.<Object>unmodifiableList((List<?>) list), item)),
        CelFunctionBinding.from(
            "in_map",
            Object.class,
            Map.class,
            (key, map) ->
                key instanceof String
                    ? map.containsKey(key)
                    : equality.inMap(
                        Collections.<Object, Object>unmodifiableMap((Map<?, ?>) map), key)));
  }

  public Verdict test(String driver, Device device) {
    Verdict known = verdicts.get(device);
    if (known == null || !known.driver().equals(driver)) {
      known = evaluate(driver, device);
      verdicts.put(device, known);
    }
    return known;
  }

  private Verdict evaluate(String driver, Device device) {
    if (program == null) {
      return fault(driver, compileFault);
    }
    CostMeter meter = new CostMeter(patternIds);
    Verdict verdict;
    try {
      verdict =
          program.trace(Map.of("device", DeviceVariable.of(driver, device)), meter)
                  instanceof Boolean matches
              ? new Verdict(driver, matches, null)
              : fault(driver, "it gives no bool");
    } catch (CelEvaluationException | RuntimeException e) {
      verdict =
          fault(
              driver,
              String.valueOf(e.getMessage())
                  .replaceFirst("^evaluation error[^ ]*( at \\S+)? ", ""));
    }
    return meter.isSpent() ? fault(driver, TOO_COSTLY) : verdict;
  }

  private Verdict fault(String driver, String why) {
    return new Verdict(
        driver,
        false,
        "selector `" + clipped(expression) + "` fails: " + clipped(why.replaceFirst("\\.$", "")));
  }

  private static String clipped(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return line.length() <= MAX_QUOTED ? line : line.substring(0, MAX_QUOTED) + "...";
  }
}
