package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.core.Image;
import dev.headroom.core.PodImages;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;

/** Decodes the images that a pod runs. */
public final class Images {
  private Images() {}

  /** Drops a spec's images, so that what is left is shared more widely. */
  static void dropFrom(Value spec) {
    for (String list : List.of("initContainers", "containers", "volumes")) {
      spec.get(list).list().forEach(each -> each.remove("image"));
    }
  }

  public static PodImages of(Value spec) {
    List<Long> containers = new ArrayList<>(2);
    boolean anyNamed = false;
    for (String list : List.of("initContainers", "containers")) {
      for (Value container : spec.get(list).list()) {
        String name = name(container.get("image"));
        anyNamed |= !name.isEmpty();
        containers.add(Image.idOfWanted(name));
      }
    }
    List<Long> volumes = new ArrayList<>(0);
    for (Value volume : spec.get("volumes").list()) {
      if (volume.has("image")) {
        volumes.add(Image.idOfWanted(name(volume.get("image").get("reference"))));
      }
    }
    return anyNamed || !volumes.isEmpty()
        ? spec.intern(new PodImages(containers, volumes))
        : PodImages.NONE;
  }

  /** Some operators take a repository and a tag here, and make the name themselves. */
  private static String name(Value image) {
    return image.isMapping() || image.isList() ? "" : image.text();
  }
}
