package dev.headroom.devices;

import dev.headroom.core.Device;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClaim.Alternative;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceSlice;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds the objects that these tests are about. */
final class Gpus {
  static final String DRIVER = "gpu.example.com";
  static final DeviceClass CLASS =
      new DeviceClass("gpu", List.of("device.driver == '" + DRIVER + "'"), "example.com/gpu", null);
  static final Features NEWER = new Features(36, Map.of());

  private Gpus() {}

  static Node node(String name) {
    return Node.builder(name).allocatable("cpu", "64").label("pool", "gpu").build();
  }

  static List<Device> devices(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> Device.of("gpu-" + i, Map.of("index", (long) i), Map.of()))
        .toList();
  }

  static ResourceSlice slice(String node, int count) {
    return ResourceSlice.local(node, DRIVER, devices(count));
  }

  static ResourceClaimTemplate template(DeviceClaim spec) {
    return new ResourceClaimTemplate("default", "t", spec);
  }

  /** Returns a pod with a claim from the template. */
  static Pod pod(String name) {
    return Pod.builder(name)
        .requests("cpu", "1")
        .editSpec(spec -> spec.trait(PodResourceClaims.fromTemplates("t")))
        .build();
  }

  static Alternative exactly(int count, String... selectors) {
    return new Alternative("", "gpu", List.of(selectors), count, false, List.of(), Map.of());
  }
}
