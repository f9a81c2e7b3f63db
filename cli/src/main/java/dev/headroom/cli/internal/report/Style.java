package dev.headroom.cli.internal.report;

/**
 * How a page may be drawn.
 *
 * @param all whether to show every row, however many there are
 */
public record Style(boolean colour, boolean unicode, boolean all, Money money) {}
