/**
 * Values to the model. Each kind is a {@link dev.headroom.kubernetes.internal.decode.Kind}, listed
 * in {@link dev.headroom.kubernetes.internal.decode.Kinds}; files, live clusters, fabric8 objects
 * and dumps all go by that one list.
 */
@NullMarked
package dev.headroom.kubernetes.internal.decode;

import org.jspecify.annotations.NullMarked;
