package dev.headroom.core;

/** The kind and name of a controller, in its pod's namespace. */
public record Owner(String kind, String name) {
  @Override
  public String toString() {
    return kind + "/" + name;
  }
}
