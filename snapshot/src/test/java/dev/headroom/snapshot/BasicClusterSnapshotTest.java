package dev.headroom.snapshot;

class BasicClusterSnapshotTest extends SnapshotContract {
  @Override
  ClusterSnapshot empty() {
    return new BasicClusterSnapshot();
  }
}
