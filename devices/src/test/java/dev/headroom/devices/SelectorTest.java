package dev.headroom.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Device;
import dev.headroom.devices.internal.selectors.Selector;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
  private static final Device DEVICE =
      Device.of(
          "d",
          Map.of(
              "model",
              "A100",
              "other.example.com/index",
              3L,
              "ecc",
              true,
              "firmware",
              new Device.Version("1.10.0-rc.2+b7")),
          Map.of("memory", Device.Capacity.of("40Gi")));

  private static Selector.Verdict test(String expression) {
    return Selector.of(
            expression
                .replace("ATTR", "device.attributes['gpu.example.com']")
                .replace("MEMORY", "device.capacity['gpu.example.com'].memory"))
        .test(Gpus.DRIVER, DEVICE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ATTR.ecc && device.attributes['other.example.com'].index > 2.5",
        "!has(device.attributes['none'].x) && !('none' in device.attributes) && ATTR.?x.orValue(1) == 1",
        "ATTR.missing || true",
        "!device.allowMultipleAllocations",
        "MEMORY == quantity('40960Mi') && MEMORY != quantity('40G') && MEMORY.asInteger() == 42949672960",
        "MEMORY.add(1).sub(quantity('1')).compareTo(MEMORY) == 0 && sign(MEMORY) == 1",
        "!quantity('1500m').isInteger() && quantity('1500m').asApproximateFloat() == 1.5 && !isQuantity('1GB')",
        "ATTR.firmware == semver('1.10.0-rc.2') && ATTR.firmware.minor() == 10",
        "ATTR.firmware.isLessThan(semver('1.10.0-rc.10')) && ATTR.firmware.isLessThan(semver('1.10.0'))",
        "ATTR.firmware.isGreaterThan(semver('1.10.0-rc')) && ATTR.firmware.isGreaterThan(semver('1.10.0-9'))",
        "semver('v01.2', true) == semver('1.2.0') && !isSemver('v1.2.0') && !isSemver('1.2.0-01')",
        "ATTR.model.lowerAscii().matches('^a[0-9]{3}$') && ATTR.model.find('[0-9]+') == '100'",
        "ATTR.model.findAll('[0-9]') == ['1', '0', '0'] && ATTR.model.indexOf('1') == 1",
        "[1, 2].isSorted() && [3, 1].min() == 1 && [3, 1].max() == 3 && [3, 1].sum() == 4 && [3, 1].indexOf(1) == 1",
        "sets.contains([1, 2], [2]) && ATTR.exists(name, value, name == 'ecc') && [2, 1].sort() == [1, 2]",
        "cel.bind(gpu, ATTR, ['A100', 'H100'].exists(each, each == gpu.model))"
      })
  void holds(String expression) {
    assertThat(test(expression)).isEqualTo(new Selector.Verdict(Gpus.DRIVER, true, null));
    assertThat(test("!(" + expression + ")"))
        .isEqualTo(new Selector.Verdict(Gpus.DRIVER, false, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ATTR.missing == 1",
        "ATTR.model",
        "ATTR.model > 1",
        "quantity('x') == MEMORY",
        "device.driver ==",
        "ip('10.0.0.1').family() == 4",
        "lists.range(2000000000).size() > 0",
        "[].min() == 1"
      })
  void hasNoAnswer(String expression) {
    assertThat(test(expression).matches()).isFalse();
    assertThat(test(expression).fault()).startsWith("selector `");
  }

  static Stream<String> costly() {
    return Stream.of(
        "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(12) + "true" + ")".repeat(12),
        "cel.bind(s, 'ab', "
            + "cel.bind(s, s + s + s + s, ".repeat(20)
            + "s != ''"
            + ")".repeat(21),
        "cel.bind(s, dyn(1), "
            + "cel.bind(s, dyn([s, s, s, s]), ".repeat(20)
            + "s == s"
            + ")".repeat(21),
        "'a'.matches('((a{1000}){1000}){1000}')",
        "'a'.matches('((a{1000}){1000})' + '{1000}')",
        "'a'.find('(a{1000}){1000}' + '') == ''");
  }

  @ParameterizedTest
  @MethodSource("costly")
  void stopsAtTheCostLimitWhateverElseDecides(String expression) {
    assertThat(test(expression + " || true").fault())
        .endsWith("it passes Headroom's cost limit of 10000");
  }
}
