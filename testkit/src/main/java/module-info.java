/** Property tests with jqwik. */
module dev.headroom.testkit {
  requires transitive dev.headroom.estimator;
  requires transitive net.jqwik.api;
  requires dev.headroom.kubernetes;
  requires org.yaml.snakeyaml;

  exports dev.headroom.testkit;

  // jqwik calls the contract's providers by reflection.
  opens dev.headroom.testkit;

  provides net.jqwik.api.SampleReportingFormat with
      dev.headroom.testkit.internal.YamlReports;
  provides net.jqwik.api.providers.ArbitraryProvider with
      dev.headroom.testkit.internal.ModelProvider;
}
