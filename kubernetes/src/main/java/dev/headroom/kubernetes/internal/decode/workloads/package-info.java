/** Decodes controllers, and makes the pods of their templates. */
@NullMarked
package dev.headroom.kubernetes.internal.decode.workloads;

import org.jspecify.annotations.NullMarked;
