// Loops over arrays of arrays of doubles: a matrix product.
package kernels;

import java.util.Random;
import java.util.function.LongSupplier;

public final class Matrices implements LongSupplier {
    private final double[][] left = randomMatrix(120, 1);
    private final double[][] right = randomMatrix(120, 2);

    static double[][] randomMatrix(int size, long seed) {
        Random random = new Random(seed);
        double[][] matrix = new double[size][];
        for (int row = 0; row < size; row++) matrix[row] = random.doubles(size).toArray();
        return matrix;
    }

    @Override
    public long getAsLong() {
        int size = left.length;
        double[][] product = new double[size][size];
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double sum = 0;
                for (int k = 0; k < size; k++) sum += left[i][k] * right[k][j];
                product[i][j] = sum;
            }
        }
        long checksum = 0;
        for (double[] row : product) {
            for (double value : row) checksum = checksum * 31 + Double.doubleToLongBits(value);
        }
        return checksum;
    }
}
