/**
 * Bytes to values. JSON and YAML become one stream of tokens, from which one object at a time is
 * built, with only the fields that its kind reads.
 */
@NullMarked
package dev.headroom.kubernetes.internal.syntax;

import org.jspecify.annotations.NullMarked;
