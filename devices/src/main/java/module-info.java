/**
 * Dynamic resource allocation, which the engine finds as a service. CEL's jars share packages, so
 * they stay on the class path.
 */
module dev.headroom.devices {
  requires com.google.common;
  requires dev.headroom.predicates;
  requires org.threeten.extra;
  requires re2j;

  provides dev.headroom.predicates.internal.contract.DeviceSupport with
      dev.headroom.devices.internal.DynamicResourceAllocation;
  provides dev.headroom.snapshot.internal.index.DeviceReserver with
      dev.headroom.devices.internal.DynamicResourceAllocation;
}
