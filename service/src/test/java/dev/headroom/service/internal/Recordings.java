package dev.headroom.service.internal;

import com.google.protobuf.ByteString;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;

/** Requests as Karmada's own Go code serialized them, and what they mean. */
public final class Recordings {
  /** From the code of 1.17 and before: Kubernetes types inline, and empty strings written out. */
  public static final ByteString INLINE_REPLICAS =
      hex(
          "0a026d31126e0a400a140a120a100a047a6f6e6512054e6f74496e1a0163120b0a026f7312056c696e7578",
          "1a1b0a0367707512064578697374731a00220a4e6f5363686564756c65120d0a0363707512060a043530306d",
          "120f0a066d656d6f727912050a033147691a0473686f70220468696768");

  public static final ByteString INLINE_NO_REQUIREMENTS = hex("0a026d3112041a002200");

  public static final ByteString INLINE_SETS =
      hex(
          "0a026d3112710a0377656212680a400a140a120a100a047a6f6e6512054e6f74496e1a0163120b0a026f7312",
          "056c696e75781a1b0a0367707512064578697374731a00220a4e6f5363686564756c65120d0a0363707512060a",
          "043530306d120f0a066d656d6f727912050a033147691a0468696768180212160a026462120e120a0a0363707512",
          "030a01321a0018011a0473686f70");

  /** From the code of 1.19: Kubernetes types serialized into bytes fields. One db is assumed. */
  public static final ByteString BYTES_REPLICAS =
      hex(
          "0a026d31126e0a40120b0a026f7312056c696e757822140a120a100a047a6f6e6512054e6f74496e1a0163",
          "2a1b0a0367707512064578697374731a00220a4e6f5363686564756c651a0473686f702204686967682a0d0a03",
          "63707512060a043530306d2a0f0a066d656d6f727912050a033147691a1c0a0473686f7012140a026462120c22",
          "0a0a0363707512030a01321801");

  public static final ByteString BYTES_NO_REQUIREMENTS = hex("0a026d31");

  public static final ByteString BYTES_SETS =
      hex(
          "0a026d3112710a0377656212680a40120b0a026f7312056c696e757822140a120a100a047a6f6e6512054e6f",
          "74496e1a01632a1b0a0367707512064578697374731a00220a4e6f5363686564756c651a0468696768220d0a03",
          "63707512060a043530306d220f0a066d656d6f727912050a03314769180212140a026462120c220a0a03637075",
          "12030a013218011a0473686f70");

  /** The same in every release: Deployment shop/web, five minutes. */
  public static final ByteString UNSCHEDULABLE =
      hex(
          "0a026d3112200a07617070732f7631120a4465706c6f796d656e741a0473686f7022037765621880f092cbdd08");

  public static final Pod WEB =
      pod("web", "cpu", "500m", "memory", "1Gi").toBuilder()
          .editSpec(
              spec ->
                  spec.priorityClassName("high")
                      .onNodesWith("os", "linux")
                      .nodeAffinity(NodeSelector.of(Requirement.notIn("zone", "c")))
                      .tolerate(new Toleration("gpu", null, Taint.Effect.NO_SCHEDULE)))
          .build();

  public static final Pod DB = pod("db", "cpu", "2");

  private Recordings() {}

  private static Pod pod(String name, String... requests) {
    return Pod.builder(name).namespace("shop").requests(requests).build();
  }

  public static ByteString hex(String... parts) {
    return ByteString.fromHex(String.join("", parts));
  }
}
