import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** Transfers and reports over JDBC. The arguments are a database's URL and the number of days to simulate. */
public class Bank {
    private static final int ACCOUNTS = 500;
    private static final int TRANSFERS_PER_DAY = 200;

    private final Connection database;
    private final Random random = new Random(3);
    private long refused;

    private Bank(Connection database) {
        this.database = database;
    }

    public static void main(String[] args) throws SQLException {
        try (Connection database = DriverManager.getConnection(args[0])) {
            Bank bank = new Bank(database);
            bank.open();
            int checksum = 0;
            for (int day = 0; day < Integer.parseInt(args[1]); day++) {
                bank.trade(day);
                checksum = checksum * 31 + bank.query("""
                        select a.town, count(*), sum(t.cents), max(t.note) from transfer t
                        join account a on a.id = t.payee where t.booked = %d and t.note like '%%7%%'
                        group by a.town order by a.town""".formatted(day)).hashCode();
            }
            System.out.println(bank.refused + " refused, reports " + checksum);
            System.out.print(bank.query("""
                    select town, sum(cents), rank() over (order by sum(cents) desc) from account
                    where id in (select payer from transfer) group by town order by town"""));
        }
    }

    private void open() throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute("create table account(id int primary key, town varchar(20), cents int check (cents >= 0))");
            statement.execute("create table transfer(booked int, payer int, payee int, cents int, note varchar(40))");
            statement.execute("create index by_day on transfer(booked)");
        }
        database.setAutoCommit(false);
        try (PreparedStatement insert = database.prepareStatement("insert into account values (?, ?, 20000)")) {
            for (int id = 0; id < ACCOUNTS; id++) {
                bind(insert, id, "Tōwn " + random.nextInt(8)).addBatch();
            }
            insert.executeBatch();
        }
        database.commit();
    }

    private void trade(int day) throws SQLException {
        try (PreparedStatement change = database.prepareStatement("update account set cents = cents + ? where id = ?");
                PreparedStatement log = database.prepareStatement("insert into transfer values (?, ?, ?, ?, ?)")) {
            for (int count = 0; count < TRANSFERS_PER_DAY; count++) {
                int payer = random.nextInt(ACCOUNTS);
                int payee = random.nextInt(ACCOUNTS);
                int cents = random.nextInt(count % 50 == 0 ? 100_000 : 1000);
                try {
                    bind(change, cents, payee).executeUpdate();
                    bind(change, -cents, payer).executeUpdate();
                    bind(log, day, payer, payee, cents, "invoice " + random.nextInt(10_000)).executeUpdate();
                    database.commit();
                } catch (SQLException overdrawn) {
                    database.rollback();
                    refused++;
                }
            }
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int index = 0; index < values.length; index++) statement.setObject(index + 1, values[index]);
        return statement;
    }

    private String query(String sql) throws SQLException {
        StringBuilder text = new StringBuilder();
        try (Statement statement = database.createStatement(); ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    text.append(rows.getString(column)).append(' ');
                }
                text.append('\n');
            }
        }
        return text.toString();
    }
}
