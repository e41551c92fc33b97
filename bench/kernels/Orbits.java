// Floating-point arithmetic on fields, through small immutable vectors: bodies under gravity.
package kernels;

import java.util.function.LongSupplier;

public final class Orbits implements LongSupplier {
    record Vector(double x, double y) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor);
        }

        double length() {
            return Math.sqrt(x * x + y * y);
        }
    }

    static final class Body {
        Vector position;
        Vector velocity;

        Body(int radius) {
            position = new Vector(radius, 0);
            velocity = new Vector(0, radius % 2 == 0 ? 1 : -1);
        }
    }

    @Override
    public long getAsLong() {
        Body[] bodies = new Body[8];
        for (int i = 0; i < bodies.length; i++) bodies[i] = new Body(i);
        for (int step = 0; step < 800; step++) advance(bodies, 0.01);
        return Double.doubleToLongBits(bodies[0].position.length());
    }

    static void advance(Body[] bodies, double time) {
        for (Body body : bodies) {
            for (Body other : bodies) {
                if (other == body) continue;
                Vector offset = other.position.plus(body.position.times(-1));
                double distance = offset.length() + 0.01;
                body.velocity = body.velocity.plus(offset.times(time / (distance * distance * distance)));
            }
        }
        for (Body body : bodies) body.position = body.position.plus(body.velocity.times(time));
    }
}
