/** What a command has to say, and the writers that say it as text, JSON, YAML or HTML. */
@NullMarked
package dev.headroom.cli.internal.report;

import org.jspecify.annotations.NullMarked;
