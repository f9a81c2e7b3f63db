package dev.headroom.core;

import java.util.Arrays;
import java.util.List;

/**
 * The images that a pod runs, each as its {@linkplain Image#idOfWanted digest}. They are apart from
 * its spec, since no filter reads them.
 *
 * @param containers one for each container and init container
 * @param volumes one for each image volume
 */
public record PodImages(List<Long> containers, List<Long> volumes) {
  /** For a pod whose images are unknown. */
  public static final PodImages NONE = new PodImages(List.of(), List.of());

  /** Copies the lists. */
  public PodImages {
    containers = List.copyOf(containers);
    volumes = List.copyOf(volumes);
  }

  /** Returns the images of containers, by their names. */
  public static PodImages of(String... names) {
    return new PodImages(Arrays.stream(names).map(Image::idOfWanted).toList(), List.of());
  }
}
