/** Column generation for tight packing. */
module dev.headroom.solver {
  requires transitive dev.headroom.estimator;
  requires it.unimi.dsi.fastutil.core;
  requires ojalgo;

  exports dev.headroom.solver;

  provides dev.headroom.estimator.scaleup.PackingSolver with
      dev.headroom.solver.ColumnGeneration;
}
