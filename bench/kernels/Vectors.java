// Small immutable objects and iterators that never leave a method.
package kernels;

import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

public final class Vectors implements LongSupplier {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    private final List<Vector> lights = IntStream.range(0, 5).mapToObj(i -> new Vector(i, 1, -i)).toList();

    @Override
    public long getAsLong() {
        double total = 0;
        for (int i = 0; i < 10_000; i++) total += brightness(new Vector(i, i % 7, 2));
        return (long) total;
    }

    private double brightness(Vector point) {
        double sum = 0;
        for (Vector light : lights) sum += Math.abs(light.plus(point.times(-1)).times(0.5).dot(light));
        return sum;
    }
}
