// A method that takes a new path each time that it has been compiled. It must settle all the same.
public class Fickle {
    static int choose(int phase, int value) {
        return switch (phase) {
            case 0 -> value + 1;
            case 1 -> value * 3;
            case 2 -> value ^ 5;
            case 3 -> value - 7;
            case 4 -> value << 1;
            case 5 -> value >> 1;
            case 6 -> value | 8;
            case 7 -> value & 77;
            case 8 -> value / 3;
            case 9 -> value % 11;
            case 10 -> -value;
            case 11 -> ~value;
            default -> value;
        };
    }

    public static void main(String[] args) {
        int value = 0;
        for (int phase = 0; phase < 13; phase++) {
            for (int i = 0; i < 5000; i++) value = choose(phase, value + i);
        }
        System.out.println("settled");
    }
}
