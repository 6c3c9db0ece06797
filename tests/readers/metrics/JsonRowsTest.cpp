#include "readers/containers/json/JsonItems.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/PlainRows.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {

class JsonRowsTest : public QObject {
    Q_OBJECT

    static QByteArray randomObject(std::mt19937& random, int depth)
    {
        static const QByteArrayList keys{"step", "loss",    " loss", "a/b", "a",         "b",
                                         "date", "\\u00e9", "mode",  "",    "py/object", "value"};
        static const QByteArrayList values{
            "1",    "-0.25",          "1e-320",        "0.1",     "18446744073709551615", "9007199254740993",
            "true", "null",           "NaN",           "\"0.5\"", "\"tensor(2.)\"",       "\"[1, 2]\"",
            "[3]",  "\"2024-03-01\"", "\"],\\\"\\\\\""};
        QByteArrayList members;
        for (auto count = random() % 4; count > 0; --count) {
            const bool nests = depth < 2 && random() % 6 == 0;
            members << '"' + keys[qsizetype(random() % keys.size())] + "\": "
                           + (nests ? randomObject(random, depth + 1)
                                    : values[qsizetype(random() % values.size())]);
        }
        return '{' + members.join(", ") + '}';
    }

    static QStringList cellsOf(const JsonRow& row)
    {
        QStringList cells = row.dates;
        for (const auto& [name, number] : row.numbers)
            cells << name + '=' + exactText(number);
        for (const auto& [name, list] : row.lists)
            cells << name + QString(" has %1").arg(list.values.size());
        cells.sort();
        return cells;
    }

private slots:
    void theQuickReaderAgreesWithTheGeneralOne()
    {
        std::mt19937 random(3);
        PlainRows plain;
        int quick = 0;
        for (int trial = 0; trial < 5000; ++trial) {
            const QByteArray text = randomObject(random, 0);
            // The second time, its keys are known.
            for (int time = 0; time < 2; ++time) {
                if (const JsonRow* const row = plain.read(viewOf(text))) {
                    QVERIFY2(cellsOf(*row) == cellsOf(JsonRow::of(parseJson(text))), text.constData());
                    ++quick;
                }
            }
        }
        QVERIFY(quick > 4000);
    }

    void itemsAreFoundAcrossThePiecesOfAFile()
    {
        std::mt19937 random(4);
        QByteArrayList rows;
        for (int row = 0; row < 30'000; ++row)
            rows << randomObject(random, 0);
        const QByteArray before =
            "{\"a\": [1, 2], \"b\": {\"log_history\": [3]}, \"c\": \"log_history\", \"log_history\" : [";
        QByteArrayList taken;
        const QByteArray rest =
            takeJsonItems(ByteRange(before + rows.join(',') + "], \"d\": [4]}"), "log_history", {},
                          [&](std::string_view item) { taken << QByteArrayView(item).toByteArray(); });
        QCOMPARE(taken, rows);
        QCOMPARE(rest, before + "], \"d\": [4]}");
    }

    void aDamagedRowIsNamed()
    {
        const Scratch scratch;
        const auto failureOf = [&](const QByteArray& rows) {
            return opened(scratch.write("trainer_state.json",
                                        "{\"log_history\": [{\"step\": 1, \"loss\": 2}," + rows))
                ->failure.value()
                .message();
        };
        VERIFY_CONTAINS(failureOf("{\"step\": 2 \"loss\": 1}]}"), "in row 2, the JSON is damaged");
        VERIFY_CONTAINS(failureOf("{\"step\": 2, \"lo"), "truncated");
    }
};

TENSORSCOPE_SUITE(JsonRowsTest);

} // namespace tensorscope::testing

#include "JsonRowsTest.moc"
