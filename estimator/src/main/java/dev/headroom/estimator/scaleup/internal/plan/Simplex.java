package dev.headroom.estimator.scaleup.internal.plan;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Maximises {@code c·x} subject to {@code Ax ≤ b} and {@code x ≥ 0}, where {@code b ≥ 0}, on a
 * dense condensed tableau. It is for a few hundred rows, and spares the engine a library that takes
 * longer to load than a plan does to make. Callers must not trust the result to be optimal.
 */
public final class Simplex {
  private static final double ZERO = 1e-9;

  private Simplex() {}

  /**
   * Returns {@code x}.
   *
   * @param rows each a row of {@code A} followed by its {@code b}; they are used up
   */
  public static double[] maximise(double[] objective, List<double[]> rows) {
    int width = objective.length;
    double[] gains = Arrays.copyOf(objective, width + 1);
    // The variable of each column and row; the slack of a row is -1.
    int[] inColumn = IntStream.range(0, width).toArray();
    int[] inRow = new int[rows.size()];
    Arrays.fill(inRow, -1);
    for (int left = 4 * (width + rows.size()); left > 0; left--) {
      int column = steepest(gains, width);
      int row = column < 0 ? -1 : tightest(rows, column, width);
      if (row < 0) {
        break;
      }
      double[] pivot = rows.get(row);
      double scale = 1 / pivot[column];
      pivot[column] = 1;
      Arrays.setAll(pivot, i -> pivot[i] * scale);
      // Most of a row is zeros.
      int[] filled = IntStream.range(0, pivot.length).filter(i -> pivot[i] != 0).toArray();
      for (int other = 0; other < inRow.length; other++) {
        if (other != row) {
          eliminate(rows.get(other), pivot, filled, column);
        }
      }
      eliminate(gains, pivot, filled, column);
      int entering = inColumn[column];
      inColumn[column] = inRow[row];
      inRow[row] = entering;
    }
    double[] x = new double[width];
    for (int row = 0; row < inRow.length; row++) {
      if (inRow[row] >= 0) {
        x[inRow[row]] = Math.max(0, rows.get(row)[width]);
      }
    }
    return x;
  }

  private static int steepest(double[] gains, int width) {
    int best = -1;
    for (int column = 0; column < width; column++) {
      best = gains[column] > (best < 0 ? ZERO : gains[best]) ? column : best;
    }
    return best;
  }

  private static int tightest(List<double[]> rows, int column, int width) {
    int best = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int row = 0; row < rows.size(); row++) {
      double[] entries = rows.get(row);
      if (entries[column] > ZERO && entries[width] / entries[column] < least) {
        least = entries[width] / entries[column];
        best = row;
      }
    }
    return best;
  }

  private static void eliminate(double[] row, double[] pivot, int[] filled, int column) {
    double factor = row[column];
    if (factor != 0) {
      row[column] = 0;
      for (int i : filled) {
        row[i] -= factor * pivot[i];
      }
    }
  }
}
