#include "readers/formats/tensorflow/events/EventTail.h"

#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <random>

namespace tensorscope::testing {
namespace {

using namespace events;

LogContents readToEnd(LogTail& tail, std::int64_t budget = 1 << 30)
{
    while (tail.readMore(budget, {})) { }
    return tail.contents();
}

LogContents eventsIn(const QByteArray& bytes, const tf::EventReading& reading = {},
                     std::int64_t budget = 1 << 30)
{
    const Scratch scratch;
    tf::EventTail tail(Location(scratch.write("events", bytes)), reading);
    return readToEnd(tail, budget);
}

QList<double> curveOf(const LogContents& log, const QString& tag = "loss")
{
    QList<double> values;
    if (const auto found = log.scalars.find(tag); found != log.scalars.end()) {
        for (std::size_t position = 0; position < found->second.size(); ++position)
            values << found->second.valueAt(position);
    }
    return values;
}

/// Everything that was read, to compare one way of reading with another.
QStringList transcriptOf(const LogContents& log)
{
    QStringList lines;
    for (const auto& [tag, series] : log.scalars) {
        for (std::size_t position = 0; position < series.size(); ++position) {
            lines << QString("%1 %2 %3 %4")
                         .arg(tag, series.valueTextAt(position))
                         .arg(series.stepAt(position))
                         .arg(series.wallTimeAt(position), 0, 'g', 17);
        }
        lines << QString::number(series.segments().size());
    }
    for (const auto& [tag, series] : log.logged) {
        for (const LoggedPoint& point : series->points)
            lines
                << QString("%1 %2 %3 %4").arg(tag, kindName(series->kind)).arg(point.offset).arg(point.item);
    }
    for (const auto& [name, value] : log.hparams)
        lines << name + propertyText(value);
    for (const Error& problem : log.problems)
        lines << problem.cause();
    return lines;
}

QByteArray randomValue(std::mt19937& random)
{
    const auto number = float(random() % 5) / 4;
    const QByteArray tag = field(1, QByteArray("tag") + char('a' + random() % 3));
    const QByteArray metadata = random() % 4 == 0 ? plugin(random() % 8 == 0 ? "mesh" : "scalars") : "";
    switch (random() % 8) {
    case 0:
        return tag + field(8, tensorMessage(1, {}, field(4, raw(number)))) + metadata;
    case 1:
        return tag + field(8, tensorMessage(2, {}, field(6, raw<double>(number)))) + metadata;
    case 2:
        return tag + metadata + field(8, tensorMessage(9, {}, field(4, raw<std::int64_t>(random() % 3))));
    case 3:
        return tag + floatField(2, number) + floatField(2, float(random() % 2));
    case 4:
        return tag + field(4, field(4, scalar("nested", 1, number)));
    default:
        return tag + floatField(2, number);
    }
}

/// Events in usual and unusual forms. Some are corrupted under a good checksum, and some records after it.
QByteArray randomEvents(std::mt19937& random, int count)
{
    const auto corrupt = [&random](QByteArray bytes) {
        if (random() % 25 == 0)
            bytes[random() % bytes.size()] = char(random());
        return bytes;
    };
    QByteArray file = fileHeader();
    for (int index = 0; index < count; ++index) {
        QByteArray values = field(1, randomValue(random));
        while (random() % 4 == 0)
            values += field(1, randomValue(random));
        QByteArrayList fields{doubleField(1, index), integerField(2, random() % 9 == 0 ? -index : index * 99),
                              field(5, values)};
        if (random() % 9 == 0)
            std::ranges::shuffle(fields, random);
        file += corrupt(record(corrupt(fields.join())));
    }
    return file;
}

} // namespace

class EventTailTest : public QObject {
    Q_OBJECT

private slots:
    void bothChecksumsAgreeWithTheStandard()
    {
        QCOMPARE(tf::crc32c("123456789"), 0xe3069283U);
        std::mt19937 random(1);
        std::string bytes;
        for (int length = 0; length < 70; ++length, bytes += char(random())) {
            QCOMPARE(tf::portableCrc32c(bytes, 7), tf::crc32c(bytes, 7));
            QCOMPARE(raw(tf::masked(tf::crc32c(bytes))), maskedCrc(QByteArray::fromStdString(bytes)));
        }
    }

    void aHalfWrittenRecordAppearsOnceFinished()
    {
        const QByteArray last = scalar("loss", 2, 0.25);
        const Scratch scratch;
        for (qsizetype cut = 1; cut < last.size(); ++cut) {
            const QString name = QString::number(cut);
            tf::EventTail tail(Location(scratch.write(name, scalar("loss", 1, 0.5) + last.first(cut))), {});
            QCOMPARE(curveOf(readToEnd(tail)), QList<double>{0.5});
            QVERIFY(tail.contents().problems.empty());

            scratch.append(name, last.sliced(cut));
            QCOMPARE(curveOf(readToEnd(tail)), QList<double>({0.5, 0.25}));
        }
    }

    void aFlippedBitCostsOneRecordAndWarns()
    {
        const QByteArray middle = scalar("loss", 2, 2);
        for (qsizetype position = 0; position < middle.size(); ++position) {
            QByteArray damaged = middle;
            damaged[position] = char(damaged[position] ^ 0x10);
            const LogContents log = eventsIn(scalar("loss", 1, 1) + damaged + scalar("loss", 3, 3));
            QCOMPARE(curveOf(log), QList<double>({1, 3}));
            QCOMPARE(log.problems.size(), 1);
            VERIFY_CONTAINS(log.problems.front().message(), "checksum");
        }
    }

    void recordsAppendedAfterACutOneAreFound()
    {
        const QByteArray cut = text("notes", 1, QByteArray(60, 'x')).first(30);
        const LogContents log =
            eventsIn(cut + scalar("loss", 1, 1) + scalar("loss", 2, 2) + scalar("loss", 3, 3));
        QCOMPARE(curveOf(log), QList<double>({1, 2, 3}));
        QCOMPARE(log.problems.size(), 1);
    }

    void zerosAtTheEndAreNoDamageButRubbishIs()
    {
        QVERIFY(eventsIn(scalar("loss", 1, 1) + QByteArray(300'000, '\0')).problems.empty());
        QCOMPARE(eventsIn(scalar("loss", 1, 1) + QByteArray(40, 'x')).problems.size(), 1);
    }

    void aRecordThatClaimsAPetabyteNamesTheLimit()
    {
        const QByteArray length = raw<std::uint64_t>(1ULL << 50);
        const LogContents log = eventsIn(length + maskedCrc(length) + scalar("loss", 1, 1));
        QCOMPARE(curveOf(log), QList<double>{1});
        VERIFY_CONTAINS(log.problems.at(0).message(), "limit");
    }

    void aRewrittenFileIsReadAgainWithNothingTwice()
    {
        const Scratch scratch;
        tf::EventTail tail(Location(scratch.write("events", scalar("loss", 1, 1) + scalar("loss", 2, 2))),
                           {});
        QCOMPARE(curveOf(readToEnd(tail)), QList<double>({1, 2}));

        scratch.write("events", scalar("loss", 1, 5));
        QCOMPARE(curveOf(readToEnd(tail)), QList<double>{5});
        scratch.write("events", scalar("loss", 1, 6) + scalar("loss", 2, 7) + scalar("loss", 3, 8));
        QCOMPARE(curveOf(readToEnd(tail)), QList<double>({6, 7, 8}));
    }

    void cancellingKeepsWhatWasRead()
    {
        const Scratch scratch;
        tf::EventTail tail(Location(scratch.write("events", scalar("loss", 1, 1) + scalar("loss", 2, 2))),
                           {});
        QVERIFY(tail.readMore(1, {}));
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Error, tail.readMore(1000, Task(stop.get_token())));
        QCOMPARE(curveOf(tail.contents()), QList<double>{1});
        QCOMPARE(curveOf(readToEnd(tail)), QList<double>({1, 2}));
    }

    void earlierContentsStayAsTheyWere()
    {
        const Scratch scratch;
        tf::EventTail tail(Location(scratch.write("events", scalar("loss", 1, 1) + text("notes", 1, "a"))),
                           {});
        const LogContents before = readToEnd(tail);
        scratch.append("events", scalar("loss", 2, 2) + text("notes", 2, "b"));
        const LogContents after = readToEnd(tail);

        QCOMPARE(curveOf(before), QList<double>{1});
        QCOMPARE(before.logged.at("notes")->points.size(), 1);
        QCOMPARE(after.scalars.at("loss").chunks().size(), 1);
        QCOMPARE(after.logged.at("notes")->load(1).at(0).readStrings(), QByteArrayList{"b"});
    }

    void kerasEpochTagsCountEpochs()
    {
        const LogContents log = eventsIn(tensorScalar("epoch_loss", 0, 1) + tensorScalar("batch_loss", 0, 1)
                                         + histogram("dense/bias/histogram", 0, {0, 1}, {4}));
        QCOMPARE(log.scalars.at("epoch_loss").unit(), StepUnit::Epochs);
        QCOMPARE(log.scalars.at("batch_loss").unit(), StepUnit::Iterations);
        QCOMPARE(log.logged.at("dense/bias/histogram")->unit, StepUnit::Epochs);
    }

    void theDirectPathEqualsProtobuf()
    {
        std::mt19937 random(2);
        for (int round = 0; round < 60; ++round) {
            const QByteArray file = randomEvents(random, 80);
            const QStringList expected =
                transcriptOf(eventsIn(file, {.route = tf::EventDecoder::Route::ProtobufOnly}));
            QVERIFY(expected.size() > 50);
            QCOMPARE(transcriptOf(eventsIn(file)), expected);
        }
    }

    void aLoopsRecordsEqualProtobufWhicheverBitDiffers()
    {
        const auto payloadAt = [](Step step) {
            return tensorScalar("loss", step, float(step)).mid(tf::recordHeaderBytes).chopped(4);
        };
        const qsizetype bits = 8 * payloadAt(1 << 14).size();
        for (qsizetype bit = 0; bit < bits; ++bit) {
            const Step step = (1 << 14) + bit;
            QByteArray odd = payloadAt(step);
            odd[bit / 8] = char(odd[bit / 8] ^ (1 << bit % 8));
            const QByteArray file =
                record(payloadAt(step)).repeated(3) + record(odd) + record(payloadAt(step + 1));
            QCOMPARE(transcriptOf(eventsIn(file)),
                     transcriptOf(eventsIn(file, {.route = tf::EventDecoder::Route::ProtobufOnly})));
        }
    }

    void slicesAndBudgetsChangeNothing()
    {
        std::mt19937 random(3);
        for (int round = 0; round < 40; ++round) {
            const QByteArray file = randomEvents(random, 80);
            const QStringList expected = transcriptOf(eventsIn(file));
            const tf::EventReading sliced{
                .slicesAtOnce = 4, .shortestSlice = 20, .longestSlice = 20 + round * 17};
            QCOMPARE(transcriptOf(eventsIn(file, sliced)), expected);
            QCOMPARE(transcriptOf(eventsIn(file, sliced, 1 + round * 31)), expected);
        }
    }
};

TENSORSCOPE_SUITE(EventTailTest);

} // namespace tensorscope::testing

#include "EventTailTest.moc"
