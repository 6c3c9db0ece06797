#include "readers/Registry.h"
#include "readers/formats/tensorflow/events/EventTail.h"
#include "support/EventWriter.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

namespace tensorscope::testing {
namespace {

LogContents wholeLog(const QString& path)
{
    tf::EventTail tail(Location(path), {});
    tail.readMore(1 << 30, {});
    return tail.contents();
}

} // namespace

class EventValuesTest : public QObject {
    Q_OBJECT

private slots:
    void imagesKeepTheirChannels()
    {
        const auto images = wholeLog(fixture("tensorflow/media.tfevents")).logged.at("grey_alpha")->load(0);
        QCOMPARE(images.size(), 2);
        QCOMPARE(images[1].shape(), Shape({2, 3, 2}));
        QCOMPARE(images[1].readAll<float>(),
                 std::vector<float>({12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23}));
    }

    void typedFieldsAreReadAsEitherFrameworkFillsThem_data()
    {
        using events::varint;
        QTest::addColumn<int>("type");
        QTest::addColumn<int>("number");
        QTest::addColumn<QByteArray>("pair");
        QTest::addColumn<std::vector<float>>("expected");
        using Values = std::vector<float>;
        QTest::newRow("half") << 19 << 13 << varint(0xc000) + varint(1) << Values{-2, 0x1p-24F};
        QTest::newRow("torch half") << 19 << 13 << varint(std::int32_t(0xc0000000)) + varint(0x33800000)
                                    << Values{-2, 0x1p-24F};
        QTest::newRow("torch bfloat16") << 14 << 13 << varint(0) + varint(0x3fc00000) << Values{0, 1.5};
        QTest::newRow("torch uint8") << 4 << 16 << varint(7) + varint(200) << Values{7, 200};
        QTest::newRow("int4") << 29 << 7 << varint(-8) + varint(7) << Values{-8, 7};
        QTest::newRow("float8_e4m3fnuz") << 26 << 18 << QByteArray("\x40\xff") << Values{1, -240};
    }

    void typedFieldsAreReadAsEitherFrameworkFillsThem()
    {
        QFETCH(int, type);
        QFETCH(int, number);
        QFETCH(QByteArray, pair);
        using namespace events;
        const Scratch scratch;
        const QByteArray small = tensorMessage(type, {2}, field(number, pair));
        const LogContents log = wholeLog(scratch.write("events", summary("t", 0, field(8, small))));
        QTEST(log.logged.at("t")->load(0).at(0).readAll<float>(), "expected");

        // A long field stays in the file, and is decoded by other code.
        const QByteArray large = tensorMessage(type, {2000}, field(number, pair.repeated(1000)));
        const Tensor tensor = scanFile(scratch.write("tensor", large)).tensors.at(0).tensor;
        QTEST(tensor.readValues<float>({{1998, 2}}), "expected");
    }

    void eachClipIsASoundFile()
    {
        const auto clips = wholeLog(fixture("tensorflow/media.tfevents")).logged.at("clips")->load(0);
        QCOMPARE(clips.size(), 2);
        QVERIFY(clips[1].readStrings().at(0).startsWith("RIFF"));
    }

    void bothFormsOfHistogramLoadAsEdgesAndCounts()
    {
        const std::vector<double> expected{1, 3, 3, 3, 5, 1};
        const LogContents second = wholeLog(fixture("tensorflow/media.tfevents"));
        QCOMPARE(second.logged.at("spread")->load(0).at(0).readAll<double>(), expected);

        using namespace events;
        const QByteArray buckets = field(6, packed<double>({0.5, 3, 7, std::numeric_limits<double>::max()}))
                                 + field(7, packed<double>({0, 3, 1, 0}));
        const Scratch scratch;
        const LogContents first = wholeLog(scratch.write(
            "events", summary("spread", 0, field(5, doubleField(1, 1) + doubleField(2, 5) + buckets))));
        QCOMPARE(first.logged.at("spread")->load(0).at(0).readAll<double>(), expected);
    }

    void anUnknownPluginsValuesAreTensors()
    {
        using namespace events;
        const Scratch scratch;
        const QByteArray value =
            field(8, tensorMessage(1, {1000, 1000, 1000}, field(5, packed<float>({1, 2}))));
        const LogContents log =
            wholeLog(scratch.write("events", summary("odd", 0, value + plugin("beholder"))));
        QCOMPARE(log.logged.at("odd")->kind, SeriesKind::Tensor);

        const Tensor tensor = log.logged.at("odd")->load(0).at(0);
        QCOMPARE(tensor.textAt({0, 0, 0}), "1");
        QCOMPARE(tensor.textAt({999, 999, 999}), "2");
    }

    void aTagOfTwoKindsLosesNeither()
    {
        const Scratch scratch;
        const LogContents log = wholeLog(
            scratch.write("events", events::scalar("w", 0, 1) + events::histogram("w", 0, {0, 1}, {2})));
        QVERIFY(log.scalars.contains("w"));
        QVERIFY(log.logged.contains("w (histogram)"));
    }

    void aValueFromARewrittenFileIsRefused()
    {
        const Scratch scratch;
        const LogContents log = wholeLog(scratch.write("events", events::tensor("t", 1, {2}, {1, 2})));
        scratch.write("events", events::tensor("t", 7, {2}, {3, 4}));
        const auto loaded = attempt([&] { return log.logged.at("t")->load(0); });
        QVERIFY(!loaded);
        QCOMPARE(loaded.error().kind(), Error::Kind::Changed);
    }
};

TENSORSCOPE_SUITE(EventValuesTest);

} // namespace tensorscope::testing

#include "EventValuesTest.moc"
