/** The wire format and the server's parts. Not for use outside this module. */
@NullMarked
package dev.headroom.service.internal;

import org.jspecify.annotations.NullMarked;
