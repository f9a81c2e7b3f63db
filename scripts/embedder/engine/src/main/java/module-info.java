module example {
  requires dev.headroom.estimator;
}
