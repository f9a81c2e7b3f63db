package dev.headroom.conformance.plane;

import java.util.concurrent.Callable;

/** A running kube-controller-manager, with only its workload and volume controllers. */
public final class Controllers implements AutoCloseable {
  private final Program program;

  Controllers(ControlPlane plane) {
    program =
        plane.run(
            "kube-controller-manager",
            "--kubeconfig=" + plane.kubeconfig(),
            "--controllers=deployment,replicaset,statefulset,ephemeral-volume,persistentvolume-binder",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=1000",
            "--kube-api-burst=1000");
  }

  /** Waits for something that the controllers should bring about. */
  public void await(String what, Callable<Boolean> condition) {
    program.await(what, condition);
  }

  @Override
  public void close() {
    program.close();
  }
}
