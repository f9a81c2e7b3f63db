package dev.headroom.devices.internal.selectors;

import static dev.cel.common.types.SimpleType.BOOL;
import static dev.cel.common.types.SimpleType.DOUBLE;
import static dev.cel.common.types.SimpleType.DYN;
import static dev.cel.common.types.SimpleType.INT;
import static dev.cel.common.types.SimpleType.STRING;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.OpaqueType;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import dev.headroom.core.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The functions for quantities, versions, lists and patterns in {@code apiserver/pkg/cel/library}.
 */
final class KubernetesLibrary {
  /** A quantity. As a bare number it would equal an int, which it does not in Kubernetes. */
  record Amount(BigDecimal value) implements Comparable<Amount> {
    Amount {
      value = value.stripTrailingZeros();
    }

    static Amount parse(String text) {
      return new Amount(Quantity.parse(text).decimal());
    }

    @Override
    public int compareTo(Amount other) {
      return value.compareTo(other.value);
    }
  }

  private static final Map<Class<?>, CelType> TYPES =
      Map.of(
          String.class,
          STRING,
          Long.class,
          INT,
          Boolean.class,
          BOOL,
          Double.class,
          DOUBLE,
          Object.class,
          DYN,
          List.class,
          ListType.create(DYN),
          Amount.class,
          OpaqueType.create("kubernetes.Quantity"),
          Semver.class,
          OpaqueType.create("kubernetes.Semver"));

  private final CelBuilder cel;
  private int overloads;

  private KubernetesLibrary(CelBuilder cel) {
    this.cel = cel;
  }

  static CelBuilder addTo(CelBuilder cel) {
    KubernetesLibrary library = new KubernetesLibrary(cel);
    library.addQuantities();
    library.addVersions();
    library.addLists();
    library.addPatterns();
    return cel;
  }

  private void addQuantities() {
    global("quantity", Amount.class, args -> Amount.parse((String) args[0]), String.class);
    global(
        "isQuantity",
        Boolean.class,
        args -> succeeds(() -> Amount.parse((String) args[0])),
        String.class);
    global("sign", Long.class, args -> (long) ((Amount) args[0]).value().signum(), Amount.class);
    method("asInteger", Long.class, Amount.class, amount -> amount.value().longValueExact());
    method(
        "isInteger",
        Boolean.class,
        Amount.class,
        amount -> succeeds(amount.value()::longValueExact));
    method(
        "asApproximateFloat", Double.class, Amount.class, amount -> amount.value().doubleValue());
    method(
        "add",
        Amount.class,
        Amount.class,
        Amount.class,
        (a, b) -> new Amount(a.value().add(b.value())));
    method(
        "sub",
        Amount.class,
        Amount.class,
        Amount.class,
        (a, b) -> new Amount(a.value().subtract(b.value())));
    method(
        "add",
        Amount.class,
        Amount.class,
        Long.class,
        (a, b) -> new Amount(a.value().add(BigDecimal.valueOf(b))));
    method(
        "sub",
        Amount.class,
        Amount.class,
        Long.class,
        (a, b) -> new Amount(a.value().subtract(BigDecimal.valueOf(b))));
    addOrder(Amount.class);
  }

  private void addVersions() {
    global("semver", Semver.class, args -> Semver.parse((String) args[0]), String.class);
    global(
        "semver",
        Semver.class,
        args -> Semver.parse((String) args[0], (Boolean) args[1]),
        String.class,
        Boolean.class);
    global(
        "isSemver",
        Boolean.class,
        args -> succeeds(() -> Semver.parse((String) args[0])),
        String.class);
    global(
        "isSemver",
        Boolean.class,
        args -> succeeds(() -> Semver.parse((String) args[0], (Boolean) args[1])),
        String.class,
        Boolean.class);
    method("major", Long.class, Semver.class, Semver::major);
    method("minor", Long.class, Semver.class, Semver::minor);
    method("patch", Long.class, Semver.class, Semver::patch);
    addOrder(Semver.class);
  }

  private <T extends Comparable<T>> void addOrder(Class<T> type) {
    method("compareTo", Long.class, type, type, (a, b) -> (long) Integer.signum(a.compareTo(b)));
    method("isGreaterThan", Boolean.class, type, type, (a, b) -> a.compareTo(b) > 0);
    method("isLessThan", Boolean.class, type, type, (a, b) -> a.compareTo(b) < 0);
  }

  private void addLists() {
    method("isSorted", Boolean.class, List.class, list -> sorted(list).equals(list));
    method("min", Object.class, List.class, list -> sorted(list).get(0));
    method("max", Object.class, List.class, list -> sorted(list).get(list.size() - 1));
    method("sum", Object.class, List.class, KubernetesLibrary::sum);
    method(
        "indexOf", Long.class, List.class, Object.class, (list, item) -> (long) list.indexOf(item));
    method(
        "lastIndexOf",
        Long.class,
        List.class,
        Object.class,
        (list, item) -> (long) list.lastIndexOf(item));
  }

  private static List<?> sorted(List<?> list) {
    return list.stream().sorted().toList();
  }

  private static Object sum(List<?> list) {
    if (!list.isEmpty() && list.get(0) instanceof Double) {
      return list.stream().map(Double.class::cast).reduce(0.0, Double::sum);
    }
    return list.stream().map(Long.class::cast).reduce(0L, Math::addExact);
  }

  private void addPatterns() {
    method(
        "find",
        String.class,
        String.class,
        String.class,
        (text, pattern) -> String.join("", findAll(text, pattern, 1)));
    method(
        "findAll",
        List.class,
        String.class,
        String.class,
        (text, pattern) -> findAll(text, pattern, -1));
    add(
        "findAll",
        true,
        List.class,
        args -> findAll((String) args[0], (String) args[1], (Long) args[2]),
        String.class,
        String.class,
        Long.class);
  }

  private static List<String> findAll(String text, String pattern, long most) {
    List<String> found = new ArrayList<>();
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    while (found.size() != most && matcher.find()) {
      found.add(matcher.group());
    }
    return found;
  }

  private static boolean succeeds(Runnable conversion) {
    try {
      conversion.run();
      return true;
    } catch (IllegalArgumentException | ArithmeticException refused) {
      return false;
    }
  }

  private void global(
      String name, Class<?> result, CelFunctionOverload body, Class<?>... parameters) {
    add(name, false, result, body, parameters);
  }

  private <T> void method(
      String name, Class<?> result, Class<T> self, CelFunctionOverload.Unary<T> body) {
    add(name, true, result, args -> body.apply(self.cast(args[0])), self);
  }

  private <T, U> void method(
      String name,
      Class<?> result,
      Class<T> self,
      Class<U> other,
      CelFunctionOverload.Binary<T, U> body) {
    add(
        name,
        true,
        result,
        args -> body.apply(self.cast(args[0]), other.cast(args[1])),
        self,
        other);
  }

  private void add(
      String name,
      boolean member,
      Class<?> result,
      CelFunctionOverload body,
      Class<?>... parameters) {
    String id = "kubernetes_" + name + "_" + overloads++;
    CelOverloadDecl overload =
        CelOverloadDecl.newBuilder()
            .setOverloadId(id)
            .setIsInstanceFunction(member)
            .setResultType(TYPES.get(result))
            .addParameterTypes(Stream.of(parameters).map(TYPES::get).toList())
            .build();
    cel.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(name, overload));
    cel.addFunctionBindings(CelFunctionBinding.from(id, List.of(parameters), body));
  }
}
