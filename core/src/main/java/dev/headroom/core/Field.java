package dev.headroom.core;

import java.util.List;

/**
 * A value in a manifest, which knows its file, line and path: a custom object, a plugin's
 * arguments, or any part of them. A method that meets the wrong type throws an exception that says
 * where. It is valid only during the call that it is given to. Not for others to implement.
 */
public interface Field {
  /** Returns whether it is there, and not null. */
  boolean isPresent();

  /** Returns a field of this mapping, which may be absent, as may this. O(keys). */
  Field get(String key);

  /** Returns this, or throws if it is absent. */
  Field required();

  /** Returns the keys of this mapping in their order; none if it is absent. */
  List<String> keys();

  /** Returns the elements of this list; none if it is absent. */
  List<Field> list();

  /** Returns a single value as it was written, or the fallback if it is absent. */
  String text(String fallback);

  /** Returns a whole number, or the fallback if it is absent. */
  int integer(int fallback);

  /** Returns true or false; false if it is absent. */
  boolean bool();

  /** Returns an exception to throw, whose message starts with this value's place. */
  RuntimeException error(String message);
}
