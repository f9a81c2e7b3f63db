module example {
  requires dev.headroom.kubernetes;
  requires static org.jspecify;

  uses dev.headroom.predicates.PluginFactory;

  provides dev.headroom.predicates.PluginFactory with
      dev.headroom.examples.racks.TenantRacks.Factory;
}
